import { readBaseline } from "./baseline.ts";
import { buildReport } from "./buildReport.ts";
import { checkLive } from "./checkLive.ts";
import type { CheckOptions } from "./CheckOptions.ts";
import type { Recording } from "./gate/recording.ts";
import type { RecordingFile } from "./gate/RecordingFile.ts";
import { Harness } from "./Harness.ts";
import type { Part } from "./Part.ts";
import { prepare, type Prepared } from "./prepare.ts";
import type { Report } from "./Report.ts";
import { selectTypes } from "./selectTypes.ts";
import { typesToCheck } from "./typesToCheck.ts";

// What only recordings need is loaded when there is one, since a single case is mostly start-up.
const open = async (side: Recording, options: CheckOptions): Promise<RecordingFile> =>
  (await import("./gate/openRecording.ts")).openRecording(side, options);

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
  const started = performance.now();
  const { options, candidate, wholeProvider } = prepared;
  const baseline = options.baseline === undefined ? undefined : await readBaseline(options.baseline);
  const sides = [options.provider].flat();
  return Harness.run(options, async (harness) => {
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
              await import("./gate/checkRecording.ts")
            ).checkRecording(harness, own, side.name, await open(side, options))
          : await checkLive(harness, own, side);
      for (const one of candidate ? [...part.findings, ...part.releaseFindings, ...part.resources] : [])
        one.release = side.name;
      parts.push(part);
    }
    // Given cases show too little of a type to call its entries stale.
    const report = buildReport(harness, parts, {
      seed: options.seed,
      started,
      baseline,
      validateOnly: options.validateOnly,
      alsoChecked: wholeProvider ? ["provider"] : [],
    });
    return options.cases ? { ...report, staleBaseline: [] } : report;
  });
}

/** The types to check for each real side. A type that the user names need not be in every release. */
export async function typesBySide(harness: Harness, prepared: Prepared): Promise<string[][]> {
  const { options, providerConfig, env } = prepared;
  const bySide: string[][] = [];
  for (const side of [options.provider].flat()) {
    if (side.kind === "recording") bySide.push(Object.keys((await open(side, options)).types));
    else {
      const all = { ...prepared, options: { ...options, resources: options.resources && ["*"] } };
      bySide.push(typesToCheck(all, side.name, (await harness.setUp(side, providerConfig, env)).schema));
    }
  }
  const selected = selectTypes([...new Set(bySide.flat())], options.resources ?? ["*"]);
  return bySide.map((types) => types.filter((type) => selected.includes(type)));
}
