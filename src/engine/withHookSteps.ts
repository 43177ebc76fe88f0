import type { Case, Step } from "../config/Case.ts";
import { graphAt } from "../config/graphAt.ts";
import type { TypeHooks } from "../terraform/TypeHooks.ts";
import { groupBy } from "../values/groupBy.ts";

/** Each such step is a command on the whole state, and more objects of one type show little more. */
const MAX_PER_TYPE = 10;

/** The case, ending with each import and drift that the user's options say how to make. */
export function withHookSteps(sequence: Case, hooks: (type: string) => TypeHooks): Case {
  const last = sequence.steps.at(-1) as Step & { op: "apply" };
  const resources = graphAt(sequence.configuration, last).filter(
    ({ kind, count }) => kind === "resource" && count !== 0,
  );
  const steps = [...groupBy(resources, ({ type }) => type).values()]
    .flatMap((some) => some.slice(0, MAX_PER_TYPE))
    .flatMap(({ address, type }): Step[] => {
      const { importId, drift = {} } = hooks(type);
      return [
        ...(importId ? [{ op: "import", address } as const] : []),
        ...Object.keys(drift).map((hook): Step => ({ op: "drift", address, hook })),
      ];
    });
  return { ...sequence, steps: [...sequence.steps, ...steps] };
}
