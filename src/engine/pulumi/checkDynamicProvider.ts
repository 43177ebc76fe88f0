import type { NamedCase } from "../../config/readCases.ts";
import { focusCase, toStoredCase } from "../../config/storedCase.ts";
import { checkShape } from "../../files/checkShape.ts";
import { Harness } from "../../runtime/Harness.ts";
import { UsageError } from "../../values/UsageError.ts";
import { CaseLoop } from "../CaseLoop.ts";
import { inTurns } from "../inTurns.ts";
import { neverCreated } from "../neverCreated.ts";
import { casesOf, randomSeed } from "../prepare.ts";
import type { Finding, Part, Report } from "../Report.ts";
import { reportOn } from "../reportOn.ts";
import { Tally } from "../Tally.ts";
import { testbedOf, UNDER_TEST } from "../Testbed.ts";
import { toFindings } from "../toFindings.ts";
import { dynamicOptionsShape, type DynamicOptions, type Settled } from "./DynamicOptions.ts";
import { dynamicSides } from "./dynamicSides.ts";

const DEFAULT_RUNS = 100;

/**
 * Checks a Pulumi dynamic provider under Pulumi's own call order and diff rules, as `checkProvider` checks a Terraform
 * provider. It rejects, with a `UsageError`, only if the check could not be made.
 *
 * @example
 * const report = await checkDynamicProvider({ provider, inputs: fc.record({ name: fc.string(), size: fc.nat() }) });
 */
export async function checkDynamicProvider<Inputs extends object>(given: DynamicOptions<Inputs>): Promise<Report> {
  checkShape(dynamicOptionsShape, given, "options");
  const options = { ...given, name: given.name ?? "dynamic", seed: given.seed ?? randomSeed() } as unknown as Settled;
  const cases = ownCases(await casesOf(options), options);
  return reportOn({ ...options, partial: options.cases !== undefined }, async (harness) => [
    await check(harness, options, cases),
  ]);
}

function ownCases(all: NamedCase[], { cases, name }: Settled): NamedCase[] {
  const resourceOf = ({ sequence }: NamedCase): string => focusCase(sequence).resource;
  const own = all.filter((one) => resourceOf(one) === name && toStoredCase(one.sequence).format === 1);
  if (cases && own.length === 0) {
    const names = [...new Set(all.map((one) => `"${resourceOf(one)}"`))].join(", ");
    throw new UsageError(`there is no case for "${name}"; set the name option to one of ${names}`);
  }
  for (const { name: file, sequence } of own) {
    const index = sequence.steps.findIndex(({ op }) => !["apply", "refresh", "destroy"].includes(op));
    if (index >= 0)
      throw new UsageError(`${file}: steps[${index}].op: a dynamic provider takes apply, refresh and destroy`);
  }
  return own;
}

async function check(harness: Harness, options: Settled, cases: NamedCase[]): Promise<Part> {
  const { name, timeBudget } = options;
  // These load fast-check, which is slow, and most users of the package do not need them.
  const [{ dynamicDriver }, { inputsSource }] = await Promise.all([
    import("./dynamicDriver.ts"),
    import("../../generate/inputsSource.ts"),
  ]);
  const sides = await dynamicSides(harness, options.provider, options.config);
  const testbed = testbedOf(harness, dynamicDriver(harness, options), new Map([[UNDER_TEST, sides]]), {});
  const tally = new Tally([name]);
  const sightings = await inTurns(testbed, [name], timeBudget, async (turn) => {
    const loop = new CaseLoop(testbed, tally, name, turn);
    await loop.runCases(cases, options.cases ? (options.runs ?? 1) : 1);
    if (!options.cases) await loop.run(inputsSource(options), { runs: options.runs ?? DEFAULT_RUNS, window: () => 1 });
    return loop.sightings;
  }).finally(() => testbed.workers.close());
  const { findings } = toFindings(testbed, sightings.flat());
  // The doubtful form of a fault adds nothing to the certain one.
  const isCovered = ({ rule, severity, paths }: Finding): boolean =>
    severity === "warning" &&
    paths.length > 0 &&
    paths.every((path) =>
      findings.some((one) => one.severity === "error" && one.rule === rule && one.paths.includes(path)),
    );
  const never = options.cases
    ? []
    : neverCreated(tally.of(name), testbed, "Narrow the inputs to what the provider takes");
  return {
    twin: sides.twin,
    providers: [],
    findings: [...never, ...findings.filter((one) => !isCovered(one))],
    releaseFindings: [],
    resources: tally.reports,
    notChecked: [
      "Serialization of the provider's closure: it ran in this process.",
      ...(sides.shadow ? [] : ["Answers that depend on what an instance remembers: give the provider as a function."]),
      ...(options.unknowns?.length ? [] : ["Previews with unknown inputs: the unknowns option names none."]),
      ...(options.remote ? [] : ["destroy-incomplete: the remote option is not set."]),
    ],
  };
}
