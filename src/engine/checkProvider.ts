import { nodesOf } from "../config/Case.ts";
import { nameOf } from "../config/NodeName.ts";
import type { Recording } from "../gate/recording.ts";
import type { RecordingFile } from "../gate/RecordingFile.ts";
import { Harness } from "../runtime/Harness.ts";
import { typeNames } from "../values/Schema.ts";
import { checkLive } from "./checkLive.ts";
import type { CheckOptions } from "./CheckOptions.ts";
import { prepare, type Prepared } from "./prepare.ts";
import type { Part, Report } from "./Report.ts";
import { reportOn } from "./reportOn.ts";
import { selectTypes } from "./selectTypes.ts";
import { setUpSides } from "./setUpSides.ts";
import { typesToCheck } from "./typesToCheck.ts";

// What only recordings need is loaded when there is one, since a single case is mostly start-up.
const open = async (side: Recording, options: CheckOptions): Promise<RecordingFile> =>
  (await import("./recordings/openRecording.ts")).openRecording(side, options);

/**
 * Generates sequences for a provider, runs them through it and its twin, and shrinks what goes wrong. Findings are in
 * the report; this rejects, with a `UsageError`, only if the check could not be made.
 *
 * @example
 * const report = await checkProvider({ provider: plugin("./terraform-provider-example") });
 * console.log(formatReport(report));
 */
export async function checkProvider(options: CheckOptions): Promise<Report> {
  return checkPrepared(await prepare(options));
}

export async function checkPrepared(prepared: Prepared): Promise<Report> {
  const { options, candidate, wholeProvider } = prepared;
  const sides = [options.provider].flat();
  return reportOn({ ...options, wholeProvider, partial: options.cases !== undefined }, async (harness) => {
    const parts: Part[] = [];
    const types = sides.length > 1 ? await typesBySide(harness, prepared) : undefined;
    for (const [index, side] of sides.entries()) {
      const resources = types?.[index] ?? options.resources;
      if (resources?.length === 0) continue;
      const own = {
        ...prepared,
        options: { ...options, resources, timeBudget: options.timeBudget && options.timeBudget / sides.length },
      };
      const part =
        side.kind === "recording"
          ? await (
              await import("./recordings/checkRecording.ts")
            ).checkRecording(harness, own, side.name, await open(side, options))
          : await checkLive(harness, own, side);
      for (const one of candidate ? [...part.findings, ...part.releaseFindings, ...part.resources] : [])
        one.release = side.name;
      parts.push(part);
    }
    return parts;
  });
}

/** The types to check for each real side. A type that the user names need not be in every release. */
export async function typesBySide(harness: Harness, prepared: Prepared): Promise<string[][]> {
  const { options, providerConfig: config } = prepared;
  const bySide: string[][] = [];
  for (const side of [options.provider].flat()) {
    if (side.kind === "recording") bySide.push(Object.keys((await open(side, options)).types));
    else {
      const all = { ...prepared, options: { ...options, resources: options.resources && ["*"] } };
      const { real } = await setUpSides(harness, { source: side.detached ?? side, config, env: options.env });
      const ofCases = prepared.cases
        .flatMap(({ sequence }) => nodesOf(sequence))
        .map(([address]) => nameOf(address).type);
      const types = typesToCheck(all, side.name, real.schema);
      // Any type of a case can select it.
      bySide.push(
        options.cases && options.resources ? typeNames(real.schema).filter((type) => ofCases.includes(type)) : types,
      );
    }
  }
  const selected = selectTypes([...new Set(bySide.flat())], options.resources ?? ["*"]);
  return bySide.map((types) => types.filter((type) => selected.includes(type)));
}
