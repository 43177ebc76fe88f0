import { isOpen, ordinaryCollection, ordinaryValue, sizeRange } from "../constraints/ordinaryValue.ts";
import { alwaysFails } from "../constraints/failures.ts";
import { mayRefer } from "../constraints/literals.ts";
import { fieldsOf } from "../constraints/reading/followField.ts";
import type { Relations } from "../constraints/Relations.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { assign, change, set, unset, type ConfigEdit, type EditScript } from "./ConfigEdit.ts";
import type { Transitions } from "./Transitions.ts";

/** How many attributes go into one sequence, by how much they are under suspicion. */
const SIZES = [12, 6, 3, 1];
/** A type with hundreds of attributes has larger batches, so that this many hold them all. */
const BATCHES = 20;
const MAX_TRIES = 7;
/** If nothing is heard of a script while this many more are made, it has come to nothing. */
const PATIENCE = 10;
/** Of this many scripts, at least one is left to the rest of the boundary pass. */
const SHARE = 5;

/** A list or a set starts with two elements, which shows whether their order is kept. */
function first(part: SchemaPart): ConfigEdit {
  // A switch that cannot be turned off may yet be turned on.
  if (part.kind === "bool" && part.facts.immutable) return assign(part, false);
  const isPair = part.isCollection && part.kind !== "map" && !part.isPinned && sizeRange(part)[1] > 1;
  if (!isPair || part.element.facts.strikes > 0 || part.element.facts.refers) return set(part);
  return { part, to: (current) => current ?? ordinaryCollection(part, Math.max(2, sizeRange(part)[0])) };
}

/** Small single blocks side by side, deep in a schema, are usually alternatives. */
function likelyRivals(part: SchemaPart): SchemaPart[] {
  const depthOf = (one: SchemaPart, left = 3): number =>
    left === 0 ? 0 : Math.max(0, ...fieldsOf(one).map((field) => 1 + depthOf(field, left - 1)));
  const isChoice = (one: SchemaPart): boolean =>
    one.traits.maxItems === 1 && !one.required && one.path.split(".").length > 2 && depthOf(one) < 3;
  return part.chain
    .filter(isChoice)
    .flatMap((block) => fieldsOf(block.parent as SchemaPart).filter((one) => one !== block && isChoice(one)));
}

/** Text that no validator has listed is what a backend is likeliest to refuse. */
function isText(part: SchemaPart): boolean {
  const { kind, facts } = part.isCollection ? part.element : part;
  return kind !== "bool" && kind !== "number" && !facts.closed;
}

function scriptFor(batch: SchemaPart[]): EditScript {
  const changing = batch.filter((part) => batch.length === 1 || !part.chain.some(({ facts }) => facts.immutable));
  // A change that is refused stays in the later configs, so the safe ones go first.
  const changes = [changing.filter((part) => !isText(part)), changing.filter(isText)].map((some) => some.map(change));
  const steps = [...changes, batch.filter((part) => !isRequired(part)).map(unset)];
  return [batch.map(first), ...steps.filter(({ length }) => length > 0)];
}

/**
 * Sets and changes many attributes in each sequence, so that a short run gets to all of them. Those of a sequence that
 * does not get through are tried again in smaller numbers. The scripts of `rest` fill the gaps, and then follow.
 */
export function* reachPass(
  fields: SchemaPart[],
  transitions: Transitions,
  relations: Relations,
  rest: Iterator<EditScript>,
): Generator<EditScript> {
  const tries = new Map(fields.filter((part) => fieldsOf(part).length === 0).map((part) => [part, 0]));
  const underWay = new Map<SchemaPart, { made: number; sent: number }>();
  const isWanted = (part: SchemaPart): boolean =>
    (tries.get(part) as number) < MAX_TRIES &&
    !transitions.isReached(part) &&
    part.chain.every((one) => isOpen(one) && !alwaysFails(one)) &&
    ordinaryValue(part) !== undefined;
  /** What is likely to be refused, or to replace the object, would spoil the sequence for the others. */
  const level = (part: SchemaPart): number => {
    const { facts } = part.isCollection ? part.element : part;
    if (facts.refers || part.facts.faulty || part.facts.immutable || part.path === part.context.name)
      return SIZES.length - 1;
    const isReference = part.path.split(".").length <= 2 && part.kind !== "bool" && mayRefer(part);
    const doubt = Math.max(
      facts.strikes,
      ((tries.get(part) as number) + Number(isText(part))) >> 1,
      isReference ? 2 : 0,
    );
    return Math.min(SIZES.length - 1, doubt);
  };

  for (let made = 0; ; made++) {
    const wanted = [...tries.keys()].filter(isWanted);
    const isBack = (part: SchemaPart, latest = underWay.get(part)): boolean =>
      !latest || made > latest.made + PATIENCE || (part.facts.sent > latest.sent && made > latest.made + 1);
    const ready = wanted.filter((part) => isBack(part)).sort((a, b) => level(a) - level(b));
    const other = ready.length === 0 || made % SHARE === SHARE - 1 ? rest.next() : undefined;
    if (other && !other.done) yield other.value;
    else if (ready.length === 0 && wanted.length === 0) return;
    if (other && (!other.done || ready.length === 0)) continue;

    const lowest = level(ready[0] as SchemaPart);
    const size = Math.max(SIZES[lowest] as number, lowest < 2 ? tries.size / BATCHES / (1 + lowest) : 0);
    const [batch, barred]: [SchemaPart[], SchemaPart[]] = [[], []];
    for (const part of ready) {
      if (batch.length >= size || level(part) > lowest) break;
      if (barred.some((rival) => rival.holds(part))) continue;
      batch.push(part);
      barred.push(...relations.rivals(part), ...likelyRivals(part));
      tries.set(part, (tries.get(part) as number) + (size === 1 ? 2 : 1));
      underWay.set(part, { made, sent: part.facts.sent });
    }
    yield scriptFor(batch);
  }
}
