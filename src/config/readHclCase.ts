import { basename, dirname } from "node:path";
import { checkShape } from "../files/checkShape.ts";
import { readText } from "../files/readText.ts";
import { equal } from "../values/equal.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Case, Outcome, Step } from "./Case.ts";
import { expectErrorShape, MAX_STEPS } from "./caseShapes.ts";
import type { ProviderDeclaration } from "./Configuration.ts";
import type { HclModule } from "./hcl/read/readHcl.ts";
import { mergeProviders } from "./mergeProviders.ts";
import { mistake, refuseMistakes } from "./mistake.ts";
import { nameOf, providerNameOf } from "./NodeName.ts";
import { notePlaces } from "./placeOf.ts";

export function isHclFile(source: unknown): source is string {
  return typeof source === "string" && /\.tf$/i.test(source);
}

export function isStepFile(file: string): boolean {
  return /^\d+\.tf$/i.test(basename(file));
}

/** The files `1.tf`, `2.tf` and so on in their order, each the whole of one step. Throws if they are not just those. */
export function stepFiles(files: string[]): string[][] {
  const numberOf = (file: string): number => Number.parseInt(basename(file), 10);
  const other = files.find((file) => !isStepFile(file));
  if (other)
    throw new UsageError(
      `${other} stands beside numbered steps; each of those is a whole configuration, so move it into them`,
    );
  const sorted = files.toSorted((a, b) => numberOf(a) - numberOf(b));
  const wrong = sorted.findIndex((file, index) => numberOf(file) !== index + 1);
  if (wrong >= 0)
    throw new UsageError(`${sorted[wrong]}: steps are numbered from 1 with no gap, so this should be ${wrong + 1}.tf`);
  if (sorted.length > MAX_STEPS)
    throw new UsageError(`${dirname(sorted[0]!)}: a case may have at most ${MAX_STEPS} steps`);
  return sorted.map((file) => [file]);
}

/** What a comment of its own, such as `# expectError: is taken`, says of a step. */
function outcomeOf(files: { name: string; text: string }[]): Outcome {
  const found = files.flatMap(({ name, text }) =>
    text.split(/\r\n?|\n/).flatMap((line, index) => {
      const pattern = /^\s*(?:#|\/\/)\s*expectError:(.*)/.exec(line)?.[1]?.trim();
      return pattern === undefined ? [] : [{ pattern, place: `${name}:${index + 1}: expectError` }];
    }),
  );
  if (found[1]) throw new UsageError(`${found[1].place}: a step has one at most; join the patterns with |`);
  return found[0] ? { expectError: checkShape(expectErrorShape, found[0].pattern, found[0].place) } : {};
}

type StepModule = HclModule & { outcome: Outcome };

async function readModule(names: string[], isDeclared: (address: string) => boolean): Promise<StepModule> {
  const { readHcl } = await import("./hcl/read/readHcl.ts");
  const files = await Promise.all(names.map(async (name) => ({ name, text: await readText(name) })));
  const module = await readHcl(files, { directory: dirname(names[0] as string) });
  const missing = module.unresolved.filter(({ reference }) => !isDeclared(reference));
  refuseMistakes(missing.map(({ reference, place }) => `${place}: missing reference: nothing declares ${reference}`));
  const ephemeral = Object.keys(module.configuration).filter((address) => address.startsWith("ephemeral."));
  refuseMistakes(
    ephemeral.map((address) => `${module.places(address)}: an ephemeral block is not supported in a case`),
  );
  notePlaces(module.configuration, (address, field = []) =>
    mistake(module.places(address, field), field[0] === "config" ? field.slice(1) : field, ""),
  );
  // A provider's default configuration needs no name.
  for (const [address, node] of Object.entries(module.configuration))
    if (node.provider === providerNameOf(nameOf(address).type)) delete node.provider;
  return { ...module, outcome: outcomeOf(files) };
}

/**
 * The case whose applies have these files as their whole configuration. They may refer to what `isDeclared` elsewhere.
 * Throws `UsageError` with the file and line.
 */
export async function readHclCase(files: string[][], isDeclared: (address: string) => boolean): Promise<Case> {
  const modules: StepModule[] = [];
  for (const names of files) modules.push(await readModule(names, isDeclared));
  const [{ configuration }] = modules as [StepModule];
  const providers: Record<string, ProviderDeclaration> = {};
  const steps = modules.map((module, index): Step => {
    mergeProviders(providers, module.providers, files[index]![0]!);
    const changed = Object.entries(module.configuration).filter(
      ([address, node]) => !equal(node, configuration[address]),
    );
    const remove = Object.keys(configuration).filter((address) => !Object.hasOwn(module.configuration, address));
    return {
      op: "apply",
      ...(changed.length > 0 && { nodes: Object.fromEntries(changed) }),
      ...(remove.length > 0 && { remove }),
      ...module.outcome,
    };
  });
  return { format: 2, ...(Object.keys(providers).length > 0 && { providers }), configuration, steps };
}
