import { fault } from "../rules/Fault.ts";
import { copy } from "../values/copy.ts";
import { equal } from "../values/equal.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import type { ValueObject } from "../values/Value.ts";
import type { Deployment } from "./Deployment.ts";
import type { InstanceChange } from "./InstanceChange.ts";

/** Has one of the user's hooks change an object, which a refresh must then notice. False if it changed nothing. */
export async function checkDrift(deployment: Deployment, change: InstanceChange, name: string): Promise<boolean> {
  const { components, hooks, disown } = deployment.setting;
  const instance = deployment.instance(change);
  const { subject, value: before } = instance;
  if (before === null) return false;
  const drifted = await components.outside(subject, async () => {
    try {
      const snapshot = { config: change.config as ValueObject, state: before as ValueObject };
      return (await hooks(subject.type).drift?.[name]?.(copy(snapshot))) !== false;
    } catch (error) {
      throw new UsageError(`the drift hook "${name}" of ${subject.type} failed: ${messageOf(error)}`);
    }
  });
  if (!drifted) return false;
  await deployment.next();
  const after = await deployment.reread(
    instance,
    () => instance.refresh(),
    (state) => !equal(state, before),
  );
  if (after === null) disown(subject.owner);
  if (equal(after, before))
    deployment.report(change, fault("drift-missed", `A refresh did not notice the drift "${name}"`, { cause: name }));
  return true;
}
