import type { Instance } from "../../lifecycle/Instance.ts";
import type { ProviderCalls } from "../../provider/Provider.ts";
import type { Fault } from "../../rules/Fault.ts";
import type { InputObject } from "../../values/Input.ts";
import type { ProviderSchema } from "../../values/Schema.ts";
import type { TypeOptions } from "../CheckOptions.ts";
import type { Observation } from "../gate/Observation.ts";

export interface Side {
  provider: ProviderCalls;
  schema: ProviderSchema;
  /** Set where each command is to have a fresh process. */
  renew?: () => Promise<unknown>;
  /** Takes charge of the instance that this side drives. */
  hold?: (instance: Instance) => void;
}

/** What a walk runs in. */
export interface Setting {
  type: string;
  options: TypeOptions;
  validateOnly: boolean;
  rereads: number;
  real: Side;
  /** The side that a `handover` step passes to. */
  candidate?: Side;
  /** Runs what is no provider call, such as a user's hook. The replay walk gets the real walk's result in its place. */
  outside<T>(run: () => T | Promise<T>): Promise<T>;
  /** Holds the candidate to a config that the real side accepts. */
  onAccepted?: (config: InputObject) => Promise<Fault[]>;
  /** Holds the candidate to what the real side has just shown. */
  onObserved?: (observation: Observation) => Promise<Fault[]>;
}
