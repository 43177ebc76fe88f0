import { outlineOf } from "../gate/outline.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { takesConfig, type Harness } from "../runtime/Harness.ts";
import { Stopped } from "../runtime/Limits.ts";
import { isDataSource, schemaOf, typeNames } from "../values/Schema.ts";
import { addOtherProviders } from "./addOtherProviders.ts";
import type { CaseLoop } from "./CaseLoop.ts";
import { checkCase } from "./checkCase.ts";
import { checkTypes } from "./checkTypes.ts";
import { configMutations } from "./configMutations.ts";
import { Fixture } from "./Fixture.ts";
import { REMEDY } from "./neverCreated.ts";
import type { Portion } from "./Portion.ts";
import type { Part } from "./Report.ts";
import { candidateOf, setUpSides, type ProviderRequest } from "./setUpSides.ts";
import { Tally } from "./Tally.ts";
import type { TerraformOptions } from "./terraformDriver.ts";
import { schemaFindings, terraformPart } from "./terraformPart.ts";
import { terraformTestbed } from "./terraformTestbed.ts";
import { UNDER_TEST } from "./Testbed.ts";
import { parentTypes, typeOfCase, typesToCheck } from "./typesToCheck.ts";

/** Checks one provider that can be started, beside its twin. With `record`, it has none, and each state is passed on. */
export async function checkLive(
  harness: Harness,
  prepared: Portion,
  source: ProviderSource,
  record?: TerraformOptions["record"],
): Promise<Part> {
  const { options, providerConfig: config, wholeProvider, fixture: stack } = prepared;
  const { validateOnly, env } = options;
  const shadow = prepared.candidate ?? (record || validateOnly ? "none" : options.shadow);
  const tested: ProviderRequest = { source, shadow, config, env, unconfigured: validateOnly };
  const sides = await setUpSides(harness, tested);
  const { schema } = sides.real;
  const types = typesToCheck(prepared, source.name, typeNames(schema), takesConfig(schema));
  const selected = new Set(types);
  const allowed = new Set(prepared.allowed ?? parentTypes(options, typeNames(schema), types));
  const given = prepared.cases.filter(({ sequence }) => typeOfCase(sequence, selected));
  const providers = new Map([[UNDER_TEST, sides]]);
  const users = given.map(({ sequence }) => ({ sequence, declared: sequence.providers ?? {} }));
  if (stack) users.unshift({ sequence: stack.written, declared: stack.providers });
  await addOtherProviders(harness, providers, tested, users, options.providerConfig !== undefined);

  const fixture =
    stack &&
    new Fixture(terraformTestbed(harness, providers, options, { mustApply: stack.written.steps }), stack.written);
  const testbed = { ...terraformTestbed(harness, providers, options, { parents: fixture, record }), fixture };
  if (stack) checkCase({ name: "the fixture", sequence: stack.written }, testbed);
  const [tally, cases] = [new Tally(types), given.map((one) => checkCase(one, testbed))];
  const notChecked = validateOnly ? ["Everything but validation: only that was asked for."] : [];
  let sightings: CaseLoop["sightings"] = [];
  const blocks = (options.cases ? [] : types).map((type) => [type, schemaOf(schema, type)!.block] as const);
  if (wholeProvider) blocks.unshift(["provider", schema.provider]);
  const candidate = candidateOf(sides)?.schema;
  const findings = candidate
    ? blocks.flatMap(([type, block]) => schemaFindings(type, outlineOf(block), candidate))
    : [];
  const missAll = (reason: string): void => types.forEach((type) => tally.miss(type, reason));
  try {
    if (fixture && !validateOnly) sightings = await fixture.apply();
    if (sightings.some(({ halts }) => halts)) missAll("A fault keeps the fixture from being applied.");
    else {
      const own = await checkTypes(
        {
          testbed,
          options,
          manual: await prepared.manualFor?.(typeNames(schema)),
          allowed,
          parents: fixture,
          recording: record !== undefined,
          tally,
          cases,
        },
        types,
        prepared.among,
      );
      sightings.push(...own.sightings);
      findings.push(...own.findings);
      // Beside resources, and with no backend to be down, a data source reads what only its user has, such as a file.
      const isOptional = prepared.unnamed && !testbed.backend && !typeNames(schema).every(isDataSource);
      for (const { resource } of own.findings.filter(({ severity }) => severity === "warning")) {
        if (isOptional) notChecked.push(`${resource}: no read succeeded. Give it an example, and name it.`);
        else tally.miss(resource, `No read succeeded. ${REMEDY}`);
      }
    }
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    missAll("An interrupt or the limit on applies came before the fixture was applied.");
  } finally {
    await testbed.workers.close().finally(() => fixture?.release());
  }
  if (wholeProvider && !candidate && !validateOnly) findings.unshift(...(await configMutations(harness, sides.real)));
  const part = terraformPart(testbed, { tally, sightings, findings, declared: Object.keys(stack?.providers ?? {}) });
  return { ...part, notChecked: [...notChecked, ...part.notChecked] };
}
