import type { Case } from "../config/Case.ts";
import { outlineOf, type Outline } from "../gate/outline.ts";
import { schemaChanges } from "../gate/schemaChanges.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { RULES } from "../rules/RULES.ts";
import type { Harness } from "../runtime/Harness.ts";
import { Stopped } from "../runtime/Limits.ts";
import type { Secrets } from "../runtime/Secrets.ts";
import { localExec } from "../terraform/localExec.ts";
import type { TypeHooks } from "../terraform/TypeHooks.ts";
import { schemaOf, type ProviderSchema } from "../values/Schema.ts";
import { UsageError } from "../values/UsageError.ts";
import { CaseLoop } from "./CaseLoop.ts";
import { checkCase } from "./checkCase.ts";
import { checkTypes, type Check } from "./checkTypes.ts";
import { configMutations } from "./configMutations.ts";
import { Fixture, refuseHalted } from "./Fixture.ts";
import { addOtherProviders, declarationOf } from "./otherProviders.ts";
import type { Prepared } from "./prepare.ts";
import type { Finding, Part, ResourceReport } from "./Report.ts";
import { candidateOf, describeProviders, setUpSides, type ProviderRequest } from "./setUpSides.ts";
import { Tally } from "./Tally.ts";
import { terraformDriver, type TerraformOptions } from "./terraformDriver.ts";
import { testbedOf, UNDER_TEST, type Testbed } from "./Testbed.ts";
import { toFinding } from "./toFinding.ts";
import { toFindings } from "./toFindings.ts";
import { typeOptions } from "./typeOptions.ts";
import { typeOfCase, typesToCheck } from "./typesToCheck.ts";
import { withHookSteps } from "./withHookSteps.ts";

/** The findings for the changes from a release's schemas to its candidate's. */
export function schemaFindings(
  outlines: [type: string, Outline][],
  candidate: ProviderSchema,
  secrets: Secrets,
): Finding[] {
  return outlines.flatMap(([type, outline]) =>
    schemaChanges(type, outline, candidate).map((found) => ({ ...toFinding(found, type, secrets), details: [] })),
  );
}

/**
 * Applies the fixture. What it shows of its providers is confirmed while no other copy of it exists, and given back.
 * `ready` is false if such a fault keeps it from being applied.
 */
async function applyFixture(
  fixture: Fixture,
  testbed: Testbed,
  written: Case,
): Promise<{ sightings: CaseLoop["sightings"]; ready: boolean }> {
  const errors = await fixture.build();
  refuseHalted(errors.filter(({ rule }) => RULES[rule].ofConfiguration));
  if (errors.length === 0) return { sightings: [], ready: true };
  await fixture.release();
  const loop = new CaseLoop(testbed, new Tally([]), "");
  await loop.runCases([{ name: "the fixture", sequence: written }], 1).finally(() => testbed.workers.close());
  const sightings = loop.sightings.filter(({ severity }) => severity === "error");
  if (sightings.some(({ halts }) => halts)) return { sightings, ready: false };
  refuseHalted(await fixture.build());
  return { sightings, ready: true };
}

/** Checks one provider that can be started, beside its twin. With `record`, it has none, and each state is passed on. */
export async function checkLive(
  harness: Harness,
  prepared: Prepared,
  source: ProviderSource,
  record?: TerraformOptions["record"],
): Promise<Part> {
  const { options, providerConfig: config, wholeProvider, fixture: stack } = prepared;
  const { validateOnly, env, rereads, seed } = options;
  const shadow = prepared.candidate ?? (record || validateOnly ? "none" : options.shadow);
  const tested: ProviderRequest = { source, shadow, config, env, unconfigured: validateOnly };
  const sides = await setUpSides(harness, tested);
  const types = typesToCheck(prepared, source.name, sides.real.schema);
  const selected = new Set(types);
  const given = prepared.cases.filter(({ sequence }) => typeOfCase(sequence, selected));
  const providers = new Map([[UNDER_TEST, sides]]);
  const users = [
    ...(stack ? [{ sequence: stack.written, declared: stack.providers }] : []),
    ...given.map(({ sequence }) => ({ sequence, declared: sequence.providers ?? {} })),
  ];
  await addOtherProviders(harness, providers, tested, users, options.providerConfig !== undefined);

  const hooks = typeOptions(options.types, providers, harness.secrets);
  const provisioners = new Map([["local-exec", localExec()]]);
  const testbedWith = (own: Partial<TerraformOptions>): Check["testbed"] => ({
    ...testbedOf(harness, terraformDriver(providers, { hooks, rereads, ...own }), providers, options),
    provisioners,
  });
  const parentsTestbed = testbedWith({ mustApply: true });
  const fixture = stack && new Fixture(parentsTestbed, stack.written);
  const testbed = {
    ...testbedWith({ only: validateOnly ? "validate" : undefined, parents: fixture, record }),
    fixture,
  };
  // A recording takes each state once, and parents are repaired while no worker is busy.
  testbed.shares &&= !record && !fixture;
  const cases = given.map((one) =>
    one.isHcl && !validateOnly ? { ...one, sequence: withHookSteps(one.sequence, hooks) } : one,
  );
  const context = { harness, hooks, providerOf: testbed.driver.providerOf, provisioners: [...provisioners.keys()] };
  for (const one of [...(stack ? [{ name: "the fixture", sequence: stack.written }] : []), ...cases])
    checkCase(one, context);

  const tally = new Tally(types);
  const part = describeProviders(providers);
  const [sightings, findings]: [CaseLoop["sightings"], Finding[]] = [[], []];
  try {
    const parents =
      fixture && !validateOnly
        ? await applyFixture(fixture, parentsTestbed, stack.written)
        : { sightings: [], ready: true };
    const check = {
      testbed,
      options,
      seed,
      optionsFor: hooks,
      parents: fixture,
      recording: record !== undefined,
      tally,
      cases,
    };
    const own = parents.ready ? await checkTypes(check, types) : { sightings: [], findings: [] };
    if (!parents.ready) part.notChecked.unshift("Every type: a fault keeps the fixture from being applied.");
    sightings.push(
      ...parents.sightings.map((one) => ({ ...one, side: parents.ready ? one.side : undefined })),
      ...own.sightings,
    );
    findings.push(...own.findings);
  } catch (error) {
    throw error instanceof Stopped
      ? new UsageError("an interrupt or a limit came before the fixture was applied")
      : error;
  } finally {
    await testbed.workers.close().finally(() => fixture?.release());
  }

  const candidate = candidateOf(sides);
  const outlines = (options.cases ? [] : types).map((type): [string, Outline] => [
    type,
    outlineOf(schemaOf(sides.real.schema, type)!.block),
  ]);
  if (wholeProvider) outlines.unshift(["provider", outlineOf(sides.real.schema.provider)]);
  if (candidate) findings.unshift(...schemaFindings(outlines, candidate.schema, harness.secrets));
  else if (wholeProvider && !validateOnly) findings.unshift(...(await configMutations(harness, sides.real)));
  if (validateOnly) part.notChecked.unshift("Everything but validation: only that was asked for.");
  const declared = Object.keys(stack?.providers ?? {}).flatMap((name) =>
    providers.has(name) ? [[name, declarationOf(providers.get(name)!, sides)] as const] : [],
  );
  const lists = toFindings(testbed, sightings, { providers: Object.fromEntries(declared) });
  return {
    ...part,
    ...lists,
    findings: [...findings, ...lists.findings],
    resources: withImportIds(tally.reports, hooks),
  };
}

/** The reports with what a reproduction needs to know of each type's import ID. */
export function withImportIds(reports: ResourceReport[], hooks: (type: string) => TypeHooks): ResourceReport[] {
  return reports.map((report) => {
    const { importId } = hooks(report.type);
    return { ...report, importId: typeof importId === "function" || importId };
  });
}
