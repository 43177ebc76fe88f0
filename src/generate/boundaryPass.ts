import { ABOVE_DOUBLES, INT64_MAX, shifted } from "../constraints/Bounds.ts";
import { Memory } from "../constraints/Facts.ts";
import { alwaysFails, mostlyFails } from "../constraints/failures.ts";
import { isViable } from "../constraints/leafValues.ts";
import { isOpen, ordinaryCollection, otherValue, sizeRange } from "../constraints/ordinaryValue.ts";
import type { Relations } from "../constraints/Relations.ts";
import { roleOf } from "../constraints/roleOf.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { Input } from "../values/Input.ts";
import { assign, change, removeElement, set, unset, type ConfigEdit, type EditScript } from "./ConfigEdit.ts";
import { edgeValues } from "./edgeValues.ts";
import { reachPass } from "./reachPass.ts";
import type { Transitions } from "./Transitions.ts";

/** Ranges that start beyond a double, end below zero, end at the limit of an int64, and start at zero. */
const SPAN = 2;
const TOGETHER = [ABOVE_DOUBLES, -1 - SPAN, shifted(INT64_MAX, -SPAN), 0];
/** Up to this many attributes, a run without a backend has the time to take them one by one. */
const FEW_FIELDS = 30;
const MAX_TURNS = 5;

const unknown = (edit: ConfigEdit): ConfigEdit => ({ ...edit, unknown: "whole" });
const exactly = (part: SchemaPart, value: Input): ConfigEdit => ({ ...assign(part, value), exact: true });
const ordinary = (part: SchemaPart): ConfigEdit => ({ part, to: () => otherValue(part, undefined) });
const isMain = (part: SchemaPart): boolean => part.isOutermost && isRequired(part);
const leafOf = (part: SchemaPart): SchemaPart => (part.isCollection ? part.element : part);
const isPromising = (part: SchemaPart): boolean => isOpen(part) && !alwaysFails(part);

function siblingGroups(parts: SchemaPart[]): SchemaPart[][] {
  const parents = [...new Set(parts.map(({ parent }) => parent))];
  return parents.map((one) => parts.filter(({ parent }) => parent === one)).filter(({ length }) => length > 1);
}

/** Faults that need several attributes at an extreme at once: every flag off, or both ends of a range far out. */
function* together(fields: SchemaPart[]): Iterable<EditScript> {
  const free = fields.filter((part) => isOpen(part) && !part.isPinned);
  const all = (parts: SchemaPart[], value: (part: SchemaPart) => Input): ConfigEdit[] =>
    parts.filter((part) => isViable(part, value(part))).map((part) => assign(part, value(part)));
  for (const flags of siblingGroups(free.filter(({ kind }) => kind === "bool"))) {
    for (const flag of [false, true]) yield [all(flags, () => flag), all(flags, () => !flag)];
  }
  for (const numbers of siblingGroups(free.filter((part) => part.kind === "number" && !roleOf(part).size))) {
    for (const low of TOGETHER) yield [all(numbers, (part) => (roleOf(part).upper ? shifted(low, SPAN) : low))];
  }
}

/** Updates that each set one of the attributes which have given the least trouble, in place of the one before. */
function inTurn(parts: SchemaPart[]): EditScript {
  const proven = parts.filter(({ isLeaf, kind, facts }) => isLeaf && kind !== "bool" && facts.applied.size > 0);
  const trouble = ({ facts }: SchemaPart): number => facts.failed.size + (facts.faulty ? 10 : 0);
  const chosen = proven.sort((a, b) => trouble(a) - trouble(b)).slice(0, MAX_TURNS);
  return chosen.map((part, index) => [...chosen.slice(Math.max(0, index - 1), index).map(unset), set(part)]);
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

/** Each thing once, in the order in which they are likely to find a fault: ordinary values first. */
function* oneByOne(fields: SchemaPart[]): Generator<EditScript> {
  const [optional, main] = [fields.filter((part) => !isRequired(part)), fields.filter(isMain)];
  const tried = new Map(fields.map((part) => [part, new Memory()]));
  const created: [SchemaPart, Input][] = [];

  function* each(script: (part: SchemaPart) => EditScript, parts = fields): Iterable<EditScript> {
    for (const part of parts) if (isPromising(part)) yield script(part);
  }

  /** The next edge of each part. Lists are read afresh each time, since edges are learnt on the way. */
  function* edgeRound(): Iterable<EditScript> {
    // What is required is what a resource is about, so it has three turns.
    for (const part of [...main, ...fields, ...main]) {
      const edges = tried.get(part) as Memory;
      if (!isOpen(part) || edges.full || leafOf(part).facts.refers || (mostlyFails(part) && edges.size >= 4)) continue;
      const edge = edgeValues(part).find((value) => !edges.has(value));
      if (edge === undefined) continue;
      edges.add(edge);
      created.push([part, edge]);
      const away = edges.size % 2 === 1 && !isRequired(part) ? unset(part) : ordinary(part);
      yield [[exactly(part, edge)], [away], ...(isMain(part) ? [[exactly(part, edge)]] : [])];
    }
  }

  yield* each((part) => [[set(part)], [change(part)], [unknown(change(part))], [unset(part)]]);
  yield* edgeRound();
  yield* each((part) => [[unset(part)], [unknown(set(part))]], optional);
  yield* together(fields);
  // A switch often decides how an update is made, whether of what is required or of the rest.
  const outer = optional.filter(({ isOutermost }) => isOutermost);
  yield* each(
    (part) => [[set(part)], ...inTurn(outer), ...main.slice(0, 1).map((one) => [change(one)])],
    outer.filter(({ kind }) => kind === "bool"),
  );
  yield* edgeRound();
  for (const part of fields) if (part.isCollection && isPromising(part)) yield* resizes(part);
  yield* edgeRound();
  yield* each((part) => [[unknown(set(part))], [unknown(set(part))]]);
  yield* each((part) => [[unset(part)], [set(part)]], optional);
  yield* edgeRound();
  yield* edgeRound();
  // One attribute often decides what a change of another means.
  for (const one of main.slice(0, 4))
    yield* each((part) => [[set(part), change(one)], [unknown(change(one))], [change(one)]], outer);
  while (created.length > 0) {
    for (const [part, edge] of created.splice(0)) {
      const { refused, failed } = part.facts;
      if (!refused.has(edge) && !failed.has(edge) && !alwaysFails(part)) yield [[set(part)], [exactly(part, edge)]];
    }
    yield* edgeRound();
  }
}

/** The scripts that try each transition and each edge of the fields. */
export function boundaryPass(
  fields: SchemaPart[],
  transitions: Transitions,
  relations: Relations,
): Iterator<EditScript> {
  const { backend, validateOnly } = fields[0]?.context ?? {};
  const isShort = backend || (!validateOnly && fields.length > FEW_FIELDS);
  return isShort ? reachPass(fields, transitions, relations, oneByOne(fields)) : oneByOne(fields);
}
