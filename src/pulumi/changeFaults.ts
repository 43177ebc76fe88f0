import { fault, type Fault, type Violation } from "../rules/Fault.ts";
import { differences, type Difference } from "../values/differences.ts";
import { equal } from "../values/equal.ts";
import { valueAt } from "../values/Path.ts";
import type { ValueObject } from "../values/Value.ts";
import { alike, changedInputs, isLoss } from "./compare.ts";
import type { DynamicPlan, DynamicResource } from "./DynamicDeployment.ts";

/** A step that kept an object while its inputs changed. */
export interface InputChange {
  plan: DynamicPlan;
  before: DynamicResource;
  after: DynamicResource;
  /** The provider has no `update`. */
  defaulted: boolean;
}

/**
 * The outputs of three objects, each created from scratch: with the new inputs, the old ones, and the new ones again.
 * There is no schema, so these say what the outputs should be. Whatever the first and last share and the middle one
 * lacks follows from the inputs, and not from a clock, a counter or chance.
 */
export type References = [first: ValueObject, old: ValueObject, last: ValueObject];

function placed(places: Difference[], message: string): Violation[] {
  return places.map((place) => ({ ...place, message }));
}

const nameOf = ({ path }: Difference): string => String(path[0]);

function missedChange({ plan, before, after }: InputChange, stale: Difference[]): Fault[] {
  const changed = changedInputs(before.inputs, after.inputs);
  const sides: Fault["sides"] = ["old input", "new input"];
  if (stale.length === 0) {
    const unseen = changed.filter((one) => !(nameOf(one) in after.outputs) && !alike(one.expected, one.actual));
    const message = "diff reports no change for an input that no output shows. If it matters, return it in the outputs";
    const violations = placed(unseen, "was changed");
    return unseen.length > 0 ? [fault("pulumi-ignored-input", message, { violations, sides })] : [];
  }
  const shown = changed.filter((one) => stale.some((other) => nameOf(other) === nameOf(one)));
  const blamed = shown.length > 0 ? shown : changed;
  const serious = blamed.filter((one) => !alike(before.inputs[nameOf(one)], after.inputs[nameOf(one)]));
  const outputs = [...new Set(stale.map(nameOf))].join(", ");
  const message = [
    `diff reports no change, though a create with the new inputs gives other outputs (${outputs})`,
    ...(plan.diff.replaces?.length ? ["Pulumi ignores replaces when changes is false"] : []),
    ...(serious.length === 0
      ? ["The inputs differ only in order, case, space or emptiness, so this may be meant"]
      : []),
  ].join(". ");
  const violations = placed(serious.length > 0 ? serious : blamed, "was changed");
  return [
    fault("pulumi-missed-change", message, { severity: serious.length > 0 ? "error" : "warning", violations, sides }),
  ];
}

/** Compares an object that was updated, or left alone, with one that was created with the same inputs. */
export function changeFaults(change: InputChange, [first, old, last]: References): Fault[] {
  const { plan, before, after, defaulted } = change;
  const found = differences(first, after.outputs);
  const stale = found.filter(
    ({ path, expected }) => equal(valueAt(last, path), expected) && !equal(valueAt(old, path), expected),
  );
  if (plan.action === "no-op") {
    // Outputs that follow the inputs and are right all the same: this step has undone a change that was missed.
    const follow = differences(first, old).some(({ path, expected }) => equal(valueAt(last, path), expected));
    return follow && stale.length === 0 ? [] : missedChange(change, stale);
  }

  const dropped = found.filter(
    (one) => isLoss(one) && [last, before.outputs].every((outputs) => !alike(valueAt(outputs, one.path), null)),
  );
  const wrong = stale.filter((one) => !dropped.includes(one) && !alike(first[nameOf(one)], after.outputs[nameOf(one)]));
  const echoes = wrong.filter((one) => equal(first[nameOf(one)], after.inputs[nameOf(one)]));
  // An output may well keep what was true at creation, so one that is no copy of an input only gets a warning.
  const derived = wrong.filter((one) => !echoes.includes(one) && equal(valueAt(before.outputs, one.path), one.actual));
  const sides: Fault["sides"] = ["after a create", "after the update"];
  const loss = defaulted
    ? "There is no update method, so a change empties the outputs. Add one, or have diff ask for a replacement"
    : "update leaves out outputs that create returns. Its outs replace all the stored outputs";
  return [
    fault("pulumi-dropped-output", loss, { violations: placed(dropped, "is gone"), cause: "update", sides }),
    fault("pulumi-stale-output", "update returns an output that does not follow its input", {
      violations: placed(defaulted ? [] : echoes, "differs"),
      sides,
    }),
    fault("pulumi-stale-output", "update keeps an output that create derives from a changed input", {
      severity: "warning",
      violations: placed(derived, "differs"),
      sides,
    }),
  ].filter(({ violations }) => violations.length > 0);
}
