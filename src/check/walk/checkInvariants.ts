import { fault, type Fault } from "../../rules/Fault.ts";
import { copy } from "../../values/copy.ts";
import { messageOf } from "../../values/UsageError.ts";
import type { InvariantContext, TypeOptions } from "../CheckOptions.ts";

/** A fault for each of the user's invariants that returns false or throws. */
export async function checkInvariants({ invariants = {} }: TypeOptions, context: InvariantContext): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const [name, holds] of Object.entries(invariants)) {
    let detail: string | undefined;
    try {
      if ((await holds(copy(context))) !== false) continue;
    } catch (error) {
      detail = messageOf(error);
    }
    const violations = [{ path: [], message: "breaks the invariant", expected: context.config, actual: context.state }];
    faults.push(
      fault("invariant", `The invariant "${name}" does not hold`, {
        cause: name,
        detail,
        violations,
        sides: ["config", "state"],
      }),
    );
  }
  return faults;
}
