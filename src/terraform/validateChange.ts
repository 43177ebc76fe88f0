import { fault, Halt } from "../rules/Fault.ts";
import { Refusal } from "../rules/Refusal.ts";
import { allKnown } from "../values/allKnown.ts";
import { toConfig } from "../values/toConfig.ts";
import { hasUnknown, type Value, type ValueObject } from "../values/Value.ts";
import type { Deployment } from "./Deployment.ts";
import type { Instance } from "./Instance.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import type { Scope } from "./Scope.ts";

/** A config as the plan sees it, and as the apply will. They are one object if it has no unknowns. */
export interface Configs {
  planned: ValueObject;
  /** Unset if it waits for a reference. */
  known?: ValueObject;
}

/** Runs `act` on a config with its unknowns. If that is refused though the known config is not, that is a fault. */
export async function withUnknowns<T>(
  { planned, known }: Configs,
  act: (config: ValueObject) => Promise<T>,
): Promise<T> {
  try {
    return await act(planned);
  } catch (error) {
    if (!(error instanceof Refusal && (error.ofConfig || error.isInternal)) || !known || planned === known) throw error;
    await act(known);
    const { stage: cause, violations, errors, message: detail } = error;
    const message = `A config that is accepted when known is refused at ${cause} while a value is unknown`;
    throw new Halt(fault("unknown-refused", message, { violations, cause, words: errors[0]?.summary, detail }));
  }
}

/** Works out an instance's config, and has its provider and any candidate validate it. */
export async function validateChange(
  deployment: Deployment,
  scope: Scope,
  change: InstanceChange,
  instance: Instance,
): Promise<Configs> {
  const { subject } = instance;
  const input = (change.input = scope.input(change));
  const planned = (change.config = toConfig(subject.block, input, "plan"));
  const waits = hasUnknown(planned) && hasUnknown(scope.input(change, allKnown) as Value);
  const configs = {
    planned,
    known: !hasUnknown(planned) ? planned : waits ? undefined : toConfig(subject.block, input, "apply"),
  };
  await instance.validate(configs.known ?? planned);
  if (!deployment.repeating) change.result = deployment.journal.accept(change);
  await withUnknowns(configs, (config) => instance.validate(config));
  if (!waits) await deployment.observe(change, (observer, provider) => observer.accepted?.(provider, subject, input));
  return configs;
}
