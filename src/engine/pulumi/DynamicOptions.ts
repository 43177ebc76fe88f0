import type { Arbitrary } from "fast-check";
import * as v from "valibot";
import { isArbitrary } from "../../constraints/UserArbitrary.ts";
import { isDynamicProvider, type DynamicFactory } from "../../pulumi/dynamicSource.ts";
import type { RunOptions } from "../../runtime/RunOptions.ts";
import type { CheckOptions } from "../CheckOptions.ts";
import { checkOptionsShape } from "../optionShapes.ts";

/** A fast-check arbitrary of any copy or version of that library. */
export interface InputsArbitrary<Inputs> {
  generate(...parameters: never[]): { readonly value: Inputs };
}

export interface DynamicOptions<Inputs extends object = object>
  extends Omit<RunOptions, "log">, Pick<CheckOptions, (typeof SHARED)[number]> {
  /** The provider, or a function that makes one. With a function, every answer is compared with a new instance's. */
  provider: DynamicFactory<Inputs>;
  /** The inputs that a program may give. Nothing is sent that this arbitrary could not have made. */
  inputs: InputsArbitrary<Inputs>;
  /** What to call the resource in findings, cases and the baseline. Default `"dynamic"`. */
  name?: string;
  /** What `configure` can read. Its values are secrets. */
  config?: Record<string, string | undefined>;
  /** Inputs that may come from other resources, and so are unknown in a preview. */
  unknowns?: string[];
  /** Inputs and outputs whose values must not be shown, besides those that are named like secrets. */
  secrets?: string[];
  /** The objects live in a backend, so after a delete `read` must find nothing. Default false. */
  remote?: boolean;
}

/** Options that have been checked. */
export type Settled = DynamicOptions & { name: string; seed: number; inputs: Arbitrary<unknown> };

const SHARED = ["cases", "regressions", "runs", "seed", "timeBudget", "baseline", "inventory"] as const;
const names = v.optional(v.array(v.string()));

export const dynamicOptionsShape = v.strictObject({
  ...v.pick(checkOptionsShape, [...SHARED, "timeout", "maxApplies", "rate", "ledger", "signal"]).entries,
  provider: v.custom(
    (given) => typeof given === "function" || isDynamicProvider(given),
    "expected an object with a create method, or a function that returns one",
  ),
  inputs: v.custom(isArbitrary, "expected a fast-check arbitrary, such as fc.record({ name: fc.string() })"),
  name: v.optional(v.string()),
  config: v.optional(v.record(v.string(), v.optional(v.string()))),
  unknowns: names,
  secrets: names,
  remote: v.optional(v.boolean()),
});
