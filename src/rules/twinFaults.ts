import type { Mutation, ShadowError } from "../shadow/ShadowError.ts";
import { groupBy } from "../values/groupBy.ts";
import { fault, type Fault } from "./Fault.ts";

function byField<T extends { method: string; field: string }>(found: T[]): [T, ...T[]][] {
  return [...groupBy(found, ({ method, field }) => `${method} ${field}`).values()] as [T, ...T[]][];
}

/** One fault for each field of the first method in which the sides disagree: all that follows differs too. */
export function shadowFaults(errors: ShadowError[]): Fault[] {
  return byField(errors.filter(({ method }) => method === errors[0]?.method)).map((places) => {
    const [{ method, field, message }] = places;
    return fault("shadow-mismatch", `The real side and its twin disagree: ${message}`, {
      cause: `${method === "diff" ? "plan" : method} ${field}`,
      violations: places.map(({ path, expected, actual }) => ({ path, message: "differs", expected, actual })),
      sides: ["real", "shadow"],
    });
  });
}

/** One fault for each method and argument. */
export function mutationFaults(mutations: Mutation[]): Fault[] {
  return byField(mutations).map((places) => {
    const [{ method, field, when }] = places;
    const what = field === "result" ? `what it had returned from ${method}` : `the ${field} argument of ${method}`;
    const later = when === "later" ? ", after the call had ended" : "";
    return fault("argument-mutation", `The provider changed ${what}${later}`, {
      cause: `${method} ${field}`,
      violations: places.map(({ path, expected, actual }) => ({ path, message: "was changed", expected, actual })),
      sides: ["before", "after"],
    });
  });
}
