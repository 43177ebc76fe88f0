import type { Access, ReferenceTerm } from "./Term.ts";

const NAMES_AFTER: Record<string, number> = { self: 0, data: 2, ephemeral: 2 };

/** What a reference names, such as `data.TYPE.NAME` or `count.index`, and the steps after it. Undefined if too short. */
export function addressOf({ name, steps }: ReferenceTerm): [address: string, rest: Access[]] | undefined {
  const count = Object.hasOwn(NAMES_AFTER, name) ? NAMES_AFTER[name]! : 1;
  const names = steps.slice(0, count).flatMap((step) => (step.kind === "attribute" ? [step.name] : []));
  return names.length === count ? [[name, ...names].join("."), steps.slice(count)] : undefined;
}
