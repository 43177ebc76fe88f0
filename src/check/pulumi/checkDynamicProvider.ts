import type { ResourceCase } from "../../config/ResourceCase.ts";
import { checkShape } from "../../files/checkShape.ts";
import { readCases, type NamedCase } from "../../generate/readCase.ts";
import { UsageError } from "../../values/UsageError.ts";
import { readBaseline } from "../baseline.ts";
import { buildReport } from "../buildReport.ts";
import { Harness } from "../Harness.ts";
import { Investigator, type Steering } from "../Investigator.ts";
import type { Part } from "../Part.ts";
import { randomSeed } from "../prepare.ts";
import { plainFinding, type Finding, type Report } from "../Report.ts";
import type { Trial } from "../Trials.ts";
import { dynamicOptionsShape, isDynamicProvider, type DynamicOptions, type Settled } from "./DynamicOptions.ts";
import { DynamicTally } from "./DynamicTally.ts";
import { DynamicTrials } from "./DynamicTrials.ts";

const DEFAULT_RUNS = 100;
/** Each sequence that hangs costs a whole timeout. */
const MAX_HANGS = 3;

/**
 * Checks a Pulumi dynamic provider under Pulumi's own call order and diff rules, as `checkProvider` checks a Terraform
 * provider. It rejects, with a `UsageError`, only if the check could not be made.
 *
 * @example
 * const report = await checkDynamicProvider({ provider, inputs: fc.record({ name: fc.string(), size: fc.nat() }) });
 */
export async function checkDynamicProvider<Inputs extends object>(given: DynamicOptions<Inputs>): Promise<Report> {
  const started = performance.now();
  checkShape(dynamicOptionsShape, given, "options");
  const options = { ...given, name: given.name ?? "dynamic", seed: given.seed ?? randomSeed() } as unknown as Settled;
  const baseline = options.baseline === undefined ? undefined : await readBaseline(options.baseline);
  const cases = await casesOf(options);
  return Harness.run(options, async (harness) => {
    const report = buildReport(harness, [await check(harness, options, cases)], {
      seed: options.seed,
      started,
      baseline,
    });
    return options.cases ? { ...report, staleBaseline: [] } : report;
  });
}

async function casesOf({ cases, regressions, name }: Settled): Promise<NamedCase[]> {
  const all = await readCases(cases ?? (regressions === undefined ? [] : [regressions]));
  const own = all.filter(({ sequence }) => sequence.resource === name);
  if (cases && own.length === 0) {
    const names = [...new Set(all.map(({ sequence }) => `"${sequence.resource}"`))].join(", ");
    throw new UsageError(`there is no case for "${name}"${names && `; set the name option to one of ${names}`}`);
  }
  for (const { name: file, sequence } of own) {
    const index = sequence.steps.findIndex(({ op }) => !["apply", "refresh", "destroy"].includes(op));
    if (index >= 0)
      throw new UsageError(`${file}: steps[${index}].op: a dynamic provider takes apply, refresh and destroy`);
  }
  return own;
}

async function check(harness: Harness, options: Settled, cases: NamedCase[]): Promise<Part> {
  const { name, provider, timeBudget = Infinity } = options;
  // These load fast-check, which is slow, and most users of the package do not need them.
  const [{ DynamicSecrets }, { DynamicSequences }] = await Promise.all([
    import("./DynamicSecrets.ts"),
    import("../../generate/DynamicSequences.ts"),
  ]);
  const hidden = new DynamicSecrets(harness.secrets, options);
  const trials = new DynamicTrials(harness, options, hidden);
  const tally = new DynamicTally(name);
  const { report } = tally;
  const deadline = performance.now() + timeBudget * 1000;
  const overtime = (): boolean => performance.now() > deadline;
  const investigator = new Investigator(trials, overtime);
  let hangs = 0;

  async function run(sequence: () => ResourceCase, generator?: Steering): Promise<Trial | undefined> {
    const reasons = {
      "it was interrupted": harness.limits.stopped === "interrupted",
      "the limit on applies was reached": harness.limits.stopped === "applies",
      "objects could not be deleted": trials.exhausted,
      "calls keep hanging": hangs >= MAX_HANGS,
      "the time budget ran out": report.sequences > 0 && overtime(),
    };
    const reason = Object.entries(reasons).find(([, holds]) => holds)?.[0];
    if (reason) return void (report.notes = [`Ended early: ${reason}.`]);
    const trial = await trials.run(sequence());
    if (trial.sightings.some(({ rule }) => rule === "timeout")) hangs++;
    tally.add(trial);
    await investigator.examine(trial, true, generator);
    return trial;
  }

  for (const { name: file, sequence } of cases) {
    for (let repeat = 0; repeat < (options.cases ? (options.runs ?? 1) : 1); repeat++) {
      const trial = await run(() => sequence);
      for (const { step, stage, errors } of repeat === 0 ? (trial?.results ?? []) : [])
        if (stage === "validate")
          report.staleCases.push(`${file}: step ${step + 1} is rejected by check: ${errors[0]?.summary}`);
    }
  }
  const findings: Finding[] = [];
  if (!options.cases) {
    const sequences = new DynamicSequences(options);
    // The user's arbitrary cannot be steered, so a finding that comes again is only counted.
    const generator = {
      shrink: (sequence: ResourceCase) => sequences.shrink(sequence),
      avoid() {},
      explains: () => true,
    };
    for (let left = options.runs ?? DEFAULT_RUNS; left > 0; left--)
      if (!(await run(() => sequences.next(), generator))) break;
    report.coverage = tally.coverage(options.unknowns ?? []);
    if (report.creates === 0 && harness.limits.stopped !== "interrupted") {
      const message = "No create succeeded, so nothing has been checked. Narrow the inputs to what the provider takes";
      findings.push(
        plainFinding("never-created", name, message, { output: report.refusals[0]?.message ?? tally.rejection }),
      );
    }
  }
  const errors = investigator.findings.filter(({ severity }) => severity === "error");
  for (const { ofCandidate: _, ...finding } of investigator.findings) {
    // The doubtful form of a fault adds nothing to the certain one.
    const isCovered = (path: string): boolean =>
      errors.some((one) => one.rule === finding.rule && one.paths.includes(path));
    if (finding.severity === "warning" && finding.paths.length > 0 && finding.paths.every(isCovered)) continue;
    findings.push({ ...finding, case: hidden.hide(finding.case) });
  }

  const shared = isDynamicProvider(provider);
  return {
    twin: shared ? "replay" : "live",
    providers: [],
    findings,
    releaseFindings: [],
    resources: [report],
    notChecked: [
      "Serialization of the provider's closure: it ran in this process.",
      ...(shared ? ["Answers that depend on what an instance remembers: give the provider as a function."] : []),
      ...(options.unknowns?.length ? [] : ["Previews with unknown inputs: the unknowns option names none."]),
      ...(options.remote ? [] : ["destroy-incomplete: the remote option is not set."]),
    ],
  };
}
