import { alwaysFails, mostlyFails } from "../constraints/failures.ts";
import { isViable, shifted } from "../constraints/leafValues.ts";
import { isOpen, ordinaryCollection, ordinaryValue, otherValue, sizeRange } from "../constraints/ordinaryValue.ts";
import { entriesOf, setAt } from "../constraints/places.ts";
import { roleOf } from "../constraints/roleOf.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { Input } from "../values/Input.ts";
import { toNumber } from "../values/numbers.ts";
import type { ConfigEdit, EditScript } from "./applyEdits.ts";
import { edgeValues } from "./edgeValues.ts";

export const set = (part: SchemaPart): ConfigEdit => ({ part, to: (current) => current ?? ordinaryValue(part) });
export const change = (part: SchemaPart): ConfigEdit => ({ part, to: (current) => otherValue(part, current) });
export const unset = (part: SchemaPart): ConfigEdit => ({ part, to: () => (isRequired(part) ? undefined : null) });
const unknown = (edit: ConfigEdit): ConfigEdit => ({ ...edit, unknown: "whole" });
const exactly = (part: SchemaPart, value: Input): ConfigEdit => ({ part, to: () => value, exact: true });

/** Removes one element of a collection, counted from its start, or from its end if negative. */
export function removeElement(part: SchemaPart, position: number): ConfigEdit {
  const to = (current: Input = null): Input | undefined => {
    const keys = entriesOf(current).map(([key]) => key);
    if (keys.length <= sizeRange(part)[0] || keys.length === 0) return undefined;
    return keys.length === 1 && part.traits.block
      ? null
      : setAt(current, [keys.at(position % keys.length) as string | number], undefined);
  };
  return { part, to };
}

const TOGETHER = [toNumber(2n ** 53n + 1n), -3, toNumber(2n ** 63n - 3n), 0];

const isMain = (part: SchemaPart): boolean => !part.parent?.parent && isRequired(part);

function siblingGroups(parts: SchemaPart[]): SchemaPart[][] {
  const groups = new Map<SchemaPart | undefined, SchemaPart[]>();
  for (const part of parts) groups.set(part.parent, [...(groups.get(part.parent) ?? []), part]);
  return [...groups.values()].filter(({ length }) => length > 1);
}

/** Faults that need several attributes at an extreme at once: every flag off, or both ends of a range far out. */
function* together(fields: SchemaPart[]): Iterable<EditScript> {
  const free = fields.filter(({ isPinned }) => !isPinned);
  const all = (parts: SchemaPart[], value: (part: SchemaPart) => Input): ConfigEdit[] =>
    parts.filter((part) => isViable(part, value(part))).map((part) => ({ part, to: () => value(part) }));
  for (const flags of siblingGroups(free.filter(({ kind }) => kind === "bool"))) {
    for (const flag of [false, true]) yield [all(flags, () => flag), all(flags, () => !flag)];
  }
  for (const numbers of siblingGroups(free.filter((part) => part.kind === "number" && !roleOf(part).size))) {
    for (const low of TOGETHER) yield [all(numbers, (part) => (roleOf(part).upper ? shifted(low, 2) : low))];
  }
}

function* resizes(part: SchemaPart): Iterable<EditScript> {
  const [least, most] = sizeRange(part);
  const size = Math.max(2, least + 1);
  const several: ConfigEdit = { part, to: () => ordinaryCollection(part, Math.min(size, most)) };
  if (size <= most && !part.isPinned) {
    yield [[several], [removeElement(part, -1)], [several], [removeElement(part, 0)]];
    yield [[set(part)], [several]];
  }
  if (part.traits.block) return;
  yield [[set(part)], [{ ...several, unknown: "element" }]];
  yield [[{ ...set(part), unknown: "element" }], [{ ...change(part), unknown: "element" }]];
}

/** The next edge of each part. Lists are read afresh each time, since edges are learnt on the way. */
function* edgeRound(fields: SchemaPart[], used: [SchemaPart, Input][]): Iterable<EditScript> {
  // What is required is what a resource is about, so it has two turns.
  for (const part of [...fields, ...fields.filter(isMain)]) {
    const { probed } = part.facts;
    if (!isOpen(part) || probed.full || (mostlyFails(part) && probed.size >= 4)) continue;
    const edge = edgeValues(part).find((value) => !probed.has(value));
    if (edge === undefined) continue;
    probed.add(edge);
    used.push([part, edge]);
    const away = part.context.dice.chance(0.5) && !isRequired(part) ? unset(part) : change(part);
    yield [[exactly(part, edge)], [away], ...(isMain(part) ? [[exactly(part, edge)]] : [])];
  }
}

/** Tries each thing once, in the order in which they are likely to find a fault: ordinary ones first. */
export function* boundaryPass(fields: SchemaPart[]): Generator<EditScript> {
  function* each(script: (part: SchemaPart) => EditScript, parts = fields): Iterable<EditScript> {
    for (const part of parts) if (isOpen(part) && !alwaysFails(part)) yield script(part);
  }
  const optional = fields.filter((part) => !isRequired(part));
  const used: [SchemaPart, Input][] = [];
  const onUpdate = function* (): Iterable<EditScript> {
    for (const [part, edge] of used.splice(0)) {
      const { refused, failed } = part.facts;
      if (!refused.has(edge) && !failed.has(edge) && !alwaysFails(part)) yield [[set(part)], [exactly(part, edge)]];
    }
  };

  yield* each((part) => [[set(part)], [change(part)], [unset(part)]]);
  yield* edgeRound(fields, used);
  yield* together(fields.filter(isOpen));
  yield* edgeRound(fields, used);
  yield* each((part) => [[set(part)], [unknown(change(part))]]);
  yield* each((part) => [[unset(part)], [unknown(set(part))]], optional);
  for (const part of fields) if (part.isCollection && isOpen(part) && !alwaysFails(part)) yield* resizes(part);
  yield* edgeRound(fields, used);
  yield* each((part) => [[unknown(set(part))], [unknown(set(part))]]);
  yield* each((part) => [[unset(part)], [set(part)]], optional);
  yield* edgeRound(fields, used);
  yield* edgeRound(fields, used);
  // One attribute often decides what a change of another means.
  const [outer, required] = [optional.filter(({ parent }) => !parent?.parent), fields.filter(isMain)];
  for (const main of required.slice(0, 4))
    yield* each((part) => [[set(part), change(main)], [unknown(change(main))], [change(main)]], outer);
  while (used.length > 0) {
    yield* onUpdate();
    yield* edgeRound(fields, used);
  }
}
