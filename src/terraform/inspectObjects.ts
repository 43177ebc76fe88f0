import type { PlacedFault } from "../driver/Journal.ts";
import { perpetualDiff } from "../rules/perpetualDiff.ts";
import { equal } from "../values/equal.ts";
import type { Value, ValueObject } from "../values/Value.ts";
import type { Deployment } from "./Deployment.ts";
import type { InstanceChange } from "./InstanceChange.ts";

/** The errors of objects that had settled on these values, and that only others may have touched since. */
export async function inspectObjects(
  deployment: Deployment,
  settled: Map<InstanceChange, Value>,
): Promise<PlacedFault[]> {
  const inspect = async (change: InstanceChange): Promise<void> => {
    const instance = deployment.instance(change);
    const [{ stored }, isSame] = [instance, (value: Value): boolean => equal(value, settled.get(change))];
    const refresh = (again: boolean): Promise<Value> => (again && instance.restore(stored), instance.refresh());
    if (isSame(await deployment.reread(instance, refresh, isSame))) return;
    const refreshed = await instance.plan(change.config as ValueObject);
    const diff = perpetualDiff(instance.subject.block, { unrefreshed: { ...refreshed, action: "no-op" }, refreshed });
    if (diff) deployment.report(change, diff);
  };
  deployment.mustApply = false;
  await deployment.pass([...settled.keys()], inspect, { goOn: true });
  return deployment.journal.faults.splice(0).filter(({ severity }) => severity === "error");
}
