import { fault, type Fault } from "../rules/Fault.ts";
import type { Twinned } from "../shadow/Pair.ts";

const CALLS: Record<string, string> = { diff: "plan" };

/** One fault for each method and field. `describe` is given the first of its places. */
function grouped<T extends { method: string; field: string }>(
  found: T[],
  describe: (first: T, places: T[]) => Fault,
): Fault[] {
  const groups = new Map<string, T[]>();
  for (const one of found)
    if (!groups.get(one.method + one.field)?.push(one)) groups.set(one.method + one.field, [one]);
  return [...groups.values()].map((places) => describe(places[0] as T, places));
}

/** The shadow errors and mutations of a pair or factory that has been closed, as faults. */
export function twinFaults(twinned: Pick<Twinned<unknown>, "errors" | "mutations">): Fault[] {
  // Once the sides have parted, all that follows differs too.
  const errors = twinned.errors().filter(({ method }, _, [first]) => method === first?.method);
  return [
    ...grouped(errors, ({ method, field, message }, places) =>
      fault("shadow-mismatch", `The real side and its twin disagree: ${message}`, {
        cause: `${CALLS[method] ?? method} ${field}`,
        violations: places.map(({ path, expected, actual }) => ({ path, message: "differs", expected, actual })),
        sides: ["real", "shadow"],
      }),
    ),
    ...grouped(twinned.mutations(), ({ method, field, when }, places) => {
      const what = field === "result" ? `what it had returned from ${method}` : `the ${field} argument of ${method}`;
      return fault(
        "argument-mutation",
        `The provider changed ${what}${when === "later" ? ", after the call had ended" : ""}`,
        {
          cause: `${method} ${field}`,
          violations: places.map(({ path, expected, actual }) => ({ path, message: "was changed", expected, actual })),
          sides: ["before", "after"],
        },
      );
    }),
  ];
}
