import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { readText } from "../../../files/readText.ts";
import { addressOf } from "../../../hcl/syntax/addressOf.ts";
import { loadHclParser } from "../../../hcl/syntax/hclParser.ts";
import type { SourceBlock, SourceBody } from "../../../hcl/syntax/parseBody.ts";
import { referencesOf } from "../../../hcl/syntax/Term.ts";
import type { InputObject } from "../../../values/Input.ts";
import { UsageError } from "../../../values/UsageError.ts";
import { BodyReader } from "./module/BodyReader.ts";
import { inFile, isTopBlock, parseFile, toTopBlocks, type TopBlock } from "./module/declarationsOf.ts";
import { Names } from "./module/Names.ts";
import { providerName } from "./module/readProvider.ts";
import { isSetOutside, readVariable } from "./module/readVariable.ts";

function holdsValues({ type }: SourceBlock): boolean {
  return type === "variable" || type === "locals";
}

function valuesIn({ blocks }: SourceBody, file: string): TopBlock[] {
  return inFile(file, () => blocks.filter(holdsValues).flatMap((block) => toTopBlocks(block, file)));
}

async function valuesBeside(path: string): Promise<TopBlock[]> {
  const files = (await readdir(dirname(path))).filter((name) => /^[^.].*\.tf$/.test(name)).sort();
  const read = async (name: string): Promise<TopBlock[]> =>
    valuesIn(parseFile({ name, text: await readText(name) }), name);
  return (await Promise.all(files.map((name) => read(join(dirname(path), name))))).flat();
}

/** The variables and local values that a body refers to. */
function valuesUsedBy({ attributes, blocks }: SourceBody): string[] {
  const references = [...attributes.values()].flatMap(({ term }) => referencesOf(term));
  const own = references.flatMap((one) => (["var", "local"].includes(one.name) ? (addressOf(one)?.[0] ?? []) : []));
  return [...own, ...blocks.flatMap(valuesUsedBy)];
}

/** The `provider` block that is meant, or else all that stands bare in the file. */
function settingsIn(body: SourceBody, path: string, sources: string[]): SourceBody {
  const providers = body.blocks.filter(({ type }) => type === "provider");
  if (providers.length === 0) {
    if (body.attributes.size === 0 && body.blocks.length > 0 && body.blocks.every(isTopBlock))
      throw new UsageError(`${path}: it has no provider block; add one, or write the provider's arguments bare`);
    return { ...body, blocks: body.blocks.filter((block) => !holdsValues(block)) };
  }
  for (const [name, { line }] of body.attributes)
    throw new UsageError(`${path}:${line}: ${name} is set outside the provider block; move it in`);
  const typeNames = sources.map((source) => basename(source).replace(/^terraform-provider-|[@_.].*/g, ""));
  const prefer = (blocks: SourceBlock[], test: (block: SourceBlock) => boolean): SourceBlock[] =>
    blocks.some(test) ? blocks.filter(test) : blocks;
  const named = prefer(providers, ({ labels }) => typeNames.includes(labels[0]!));
  const chosen = prefer(named, ({ attributes }) => !attributes.has("alias"));
  if (chosen.length > 1)
    throw new UsageError(`${path}: it configures ${chosen.map(providerName).join(" and ")}; keep the one to check`);
  const { attributes, blocks } = chosen[0]!;
  return { attributes: new Map([...attributes].filter(([name]) => name !== "alias" && name !== "version")), blocks };
}

/**
 * Reads a provider config from HCL: a `provider` block, or the inside of one. Of several blocks, it takes the one that is
 * named as one of the `sources`. What depends on `TF_VAR_` stays an expression, for `resolveSettings`.
 */
export async function readProviderFile(path: string, sources: string[]): Promise<InputObject> {
  const [text] = await Promise.all([readText(path), loadHclParser()]);
  const body = parseFile({ name: path, text });
  const settings = settingsIn(body, path, sources);
  const names = new Names({ directory: dirname(path), confined: false });
  const readerOf = (file: string): BodyReader => new BodyReader(names, { file, declared: new Map() });
  const own = valuesIn(body, path);
  let beside: TopBlock[] | undefined;

  // Only what the settings use is read, so that the rest of a module can be anything.
  async function define(address: string, users: string[]): Promise<void> {
    if (names.values.has(address)) return;
    const isIt = (block: TopBlock): boolean => block.address === address;
    const block = own.find(isIt) ?? (beside ??= await valuesBeside(path)).find(isIt);
    if (!block) return;
    const { type, file, line, attributes } = block;
    if (users.includes(address)) throw new UsageError(`${file}:${line}: ${address} depends on itself`);
    for (const used of type === "local" ? valuesUsedBy(block) : []) await define(used, [...users, address]);
    const term = inFile(file, () =>
      type === "local"
        ? readerOf(file).resolve(attributes.get("value")!)
        : readVariable(block, readerOf(file), isSetOutside(block)),
    );
    names.values.set(address, term);
  }

  for (const address of valuesUsedBy(settings)) await define(address, []);
  const config = inFile(path, () => readerOf(path).config(settings, []));
  for (const { reference, place } of names.unresolved.values())
    throw new UsageError(
      /^(var|local)\./.test(reference)
        ? `${place}: ${reference} is no declared variable or local value; declare it`
        : // It may be a password that lacks its quotes, or a part of one.
          `${place}: a name here is no variable or local value; quote a string, and write $\${ for \${ in one`,
    );
  return config;
}
