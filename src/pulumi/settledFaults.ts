import { fault, type Fault } from "../rules/Fault.ts";
import { differences } from "../values/differences.ts";
import { equal } from "../values/equal.ts";
import { alike, changedInputs, isLoss } from "./compare.ts";
import type { DynamicReply } from "./DynamicCall.ts";
import type { DynamicPlan, DynamicResource } from "./DynamicDeployment.ts";

/** The fault of a plan that is not empty, though the program has not changed since `command`. */
export function unsettledProgram(
  { action, inputs, diff }: DynamicPlan,
  resource: DynamicResource,
  command: string,
): Fault {
  const checked = action === "replace" && diff.changes ? [] : changedInputs(resource.inputs, inputs);
  // A diff does not say what has changed, except for a replacement. So these are the likely places.
  const unlike = changedInputs(resource.outputs, resource.inputs).filter(({ path: [name] }) =>
    diff.replaces?.length ? diff.replaces.includes(String(name)) : String(name) in resource.inputs,
  );
  const named = (diff.replaces ?? []).map((name) => ({ path: [name] }));
  const places = [checked, unlike, named].find((some) => some.length > 0) ?? [];
  const message = places === checked ? "is checked to another value" : places === named ? "forces it" : "differs";
  return fault(
    "perpetual-diff",
    `After ${command}, the same program plans ${action === "update" ? "an" : "a"} ${action}`,
    {
      action,
      violations: places.map((place) => ({ ...place, message })),
      sides: ["stored", "input"],
    },
  );
}

/** Judges a refresh of an object that nobody has touched. `diff` is the provider's view of the refreshed outputs. */
export function refreshFaults(before: DynamicResource, after: DynamicResource, diff: DynamicReply): Fault[] {
  const found = differences(before.outputs, after.outputs);
  const dropped = found.filter((one) => one.path.length === 1 && isLoss(one));
  // A provider that has a diff says for itself what counts as a change.
  const drifted = found.filter((one) => {
    const name = String(one.path[0]);
    const echoed = name in before.inputs && equal(before.outputs[name], before.inputs[name]);
    return (
      diff.changes === undefined && echoed && name in after.outputs && !alike(before.outputs[name], after.outputs[name])
    );
  });
  const sides: Fault["sides"] = ["stored", "read"];
  return [
    fault("pulumi-dropped-output", "read leaves out stored outputs, so a refresh removes them", {
      severity: "warning",
      cause: "read",
      violations: dropped.map((one) => ({ ...one, message: "is gone" })),
      sides,
    }),
    fault("pulumi-drift", "read finds another value than the one that was deployed, though nothing has touched it", {
      violations: drifted.map((one) => ({ ...one, message: "differs" })),
      sides,
    }),
  ].filter(({ violations }) => violations.length > 0);
}
