import type { Harness } from "../runtime/Harness.ts";
import type { ProvisionerSource } from "../runtime/provisionerHandler.ts";
import { localExec } from "../terraform/localExec.ts";
import type { Walk } from "../terraform/Walk.ts";
import type { CheckOptions, TypeOptions } from "./CheckOptions.ts";
import { terraformDriver, type TerraformDriver, type TerraformOptions } from "./terraformDriver.ts";
import { testbedOf, type Sides, type Testbed } from "./Testbed.ts";
import { typeOptions } from "./typeOptions.ts";

export interface TerraformTestbed extends Testbed<Walk, TerraformDriver> {
  optionsFor(type: string): TypeOptions;
  provisioners: Map<string, ProvisionerSource>;
}

/** The options of a check or a stack that say how its cases are run. */
export type TestbedOptions = Testbed["options"] &
  Pick<CheckOptions, "types" | "rereads" | "disposable"> & { provisioners?: Record<string, ProvisionerSource> };

export function terraformTestbed(
  harness: Harness,
  providers: Map<string, Sides>,
  options: TestbedOptions,
  own: Pick<TerraformOptions, "mustApply" | "parents" | "record">,
): TerraformTestbed {
  const { types, rereads, validateOnly, dryRun, disposable } = options;
  const optionsFor = typeOptions(types, providers, harness.secrets);
  const only = validateOnly ? "validate" : dryRun ? "plan" : undefined;
  const driver = terraformDriver(providers, { ...own, hooks: optionsFor, rereads, only, disposable });
  const provisioners = new Map(Object.entries({ "local-exec": localExec(), ...options.provisioners }));
  const testbed = { ...testbedOf(harness, driver, providers, options), optionsFor, provisioners };
  // A recording takes each state once, and parents are repaired while no worker is busy.
  testbed.shares &&= !own.record && !own.parents;
  return testbed;
}
