import { checkProvider, plugin } from "tfshadow";
import { describe, test } from "vitest";
import { providerBinary } from "./support/binaries.ts";
import { knownFaults, serverFor } from "./support/knownFaults.ts";
import { runReproduction } from "./support/runReproduction.ts";

const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error");

/** Runs a fault's case with `version` in the faulty release's place, on a backend of its own. */
async function check(context, fault, version) {
  const binary = async (release) => plugin(await providerBinary(context, fault.provider, release));
  const { providerConfig } = await serverFor(context, fault.provider);
  const report = await checkProvider({
    provider: await binary(fault.shadow ? fault.real : version),
    shadow: fault.shadow && (await binary(version)),
    cases: [fault.case],
    providerConfig,
  });
  return report;
}

describe.concurrent.for(knownFaults.map((fault) => [fault.id, fault]))("%s", ([, fault]) => {
  test(`gives ${fault.rule}, and so does its reproduction under OpenTofu`, async (context) => {
    const { expect } = context;
    const report = await check(context, fault, fault.shadow ?? fault.real);
    const finding = errorsOf(report).find(({ rule }) => rule === fault.rule);
    expect(finding, JSON.stringify(report.findings)).toBeDefined();
    if (fault.action) expect(finding.action).toBe(fault.action);

    // A create that crashed may have left its object, so the CLI gets another backend.
    const { providerConfig } = await serverFor(context, fault.provider);
    const { seen, reproduced, output } = await runReproduction(context, report, finding, {
      providerConfig,
      given: fault.case,
    });
    expect(seen, output).toContainEqual({ step: finding.step, rule: fault.rule, note: fault.action });
    expect(reproduced).toBe(true);
  });

  if (!fault.fixedIn) return;
  test(`is ${fault.fixedAs} in ${fault.fixedIn}`, async (context) => {
    const report = await check(context, fault, fault.fixedIn);
    context.expect(errorsOf(report)).toEqual([]);
    context.expect(report.resources[0].staleCases.length > 0).toBe(fault.fixedAs === "rejected");
  });
});
