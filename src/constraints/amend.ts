import { equal } from "../values/equal.ts";
import type { InputObject } from "../values/Input.ts";
import { numberText } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";
import { amendCollection } from "./amendCollection.ts";
import { amendInside } from "./amendInside.ts";
import { amendPresence, CONDITIONAL } from "./amendPresence.ts";
import { culpritsOf, isNotFound } from "./culpritsOf.ts";
import { isLoopback } from "./formats.ts";
import { isDialled, isViable } from "./leafValues.ts";
import { learnValue } from "./learnValue.ts";
import { documented } from "./literals.ts";
import { quotes, type LocatedDiagnostic } from "./locateDiagnostic.ts";
import { abandon, ordinaryValue, otherValue, put, valueFor } from "./ordinaryValue.ts";
import { getAt, type Filled } from "./places.ts";
import { readDiagnostic } from "./reading/readDiagnostic.ts";
import { effort } from "./relations/Group.ts";
import { canAdd } from "./relations/Rule.ts";
import { isRequired, isSafe } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

const UNREACHED = /\b(dial|connect|check|fetch|reach|resolv|verif|download|retriev)\w*\b/i;
const INSTEAD = /instead|cannot be (used|set|specified)|conflicts|mutually exclusive|alternativ|either|one of/i;

/** An address that does not answer is often called "localhost" too. */
function refusesLoopback(text: string): boolean {
  return /loopback|127\.0\.0\.0\/8/i.test(text) || (/localhost/i.test(text) && !UNREACHED.test(text));
}

function replace(config: InputObject, { part, place, value }: Filled): InputObject {
  if (!equal(getAt(config, place), value)) return config;
  const pinned = part.chain.find(({ arbitrary }) => arbitrary);
  if (pinned) return put(config, pinned, place, ordinaryValue(pinned));
  // Elements of a set must stay apart.
  const position = part.isField ? 0 : (place.findLast((key) => typeof key === "number") ?? 0);
  const other = [ordinaryValue(part, position), otherValue(part, value)].find(
    (one) => one !== undefined && !equal(one, value),
  );
  return other === undefined ? abandon(config, part, place) : put(config, part, place, other);
}

/** The attribute that the descriptions offer in place of one, if any. */
function substituteFor(field: SchemaPart): SchemaPart | undefined {
  const offers = ({ traits: { description = "" } }: SchemaPart, { name }: SchemaPart): boolean =>
    INSTEAD.test(description) && description.split(/\W+/).includes(name);
  const others = (field.parent as SchemaPart).members.filter(
    (one) => one !== field && (offers(field, one) || offers(one, field)) && !isDialled(one) && canAdd(one),
  );
  return others.sort((a, b) => effort(a) - effort(b))[0];
}

/** Leaves out what the backend has refused without saying what it wants. */
function giveWay(config: InputObject, { part, place }: Filled, isUnreached: boolean): InputObject {
  const without = put(config, part.field, place, undefined);
  if (!isUnreached) return without;
  // No address that may be generated answers.
  part.field.facts.hopeless = true;
  const substitute = substituteFor(part.field);
  const isFree = substitute && valueFor(without, substitute, place) === null;
  return isFree ? put(without, substitute, place, ordinaryValue(substitute)) : without;
}

/** Where a refusal blames nothing, one value that is only from the docs moves on to the next that they list. */
function nextListed(config: InputObject, { text, suspects }: LocatedDiagnostic): InputObject {
  const moves = (isNotFound(text) ? [] : suspects).flatMap(({ part, place, value }) => {
    if (part.facts.applied.has(value) || part.facts.examples.includes(value) || part.kind !== "string") return [];
    const listed = documented(part).filter((one) => isViable(part, one));
    const index = listed.indexOf(value);
    return index >= 0 && index + 1 < listed.length ? [{ part, place, index, next: listed[index + 1] }] : [];
  });
  const [move] = moves.sort((a, b) => a.index - b.index);
  return move ? put(config, move.part, move.place, move.next) : config;
}

/** A number that must be at least as large as some others. */
function amendSum(config: InputObject, { text, suspects: [suspect], mentions }: LocatedDiagnostic): InputObject {
  if (suspect?.part.kind !== "number" || !/at least|greater|>=/i.test(text)) return config;
  const others = mentions.filter((part) => part !== suspect.part).map((part) => valueFor(config, part, suspect.place));
  const sum = others.filter(isNumber).reduce((total: number, one) => total + Number(numberText(one)), 0);
  const isUsable = sum > Number(suspect.value) && sum < 100_000 && isSafe(suspect.part, sum);
  return isUsable ? put(config, suspect.part, suspect.place, sum) : config;
}

/** Notes that a value was refused. True if the diagnostic says what is wanted instead. */
function blame({ part, value }: Filled, diagnostic: LocatedDiagnostic, all: Filled[], validator: boolean): boolean {
  const [{ text, subject, mentions }, { facts }] = [diagnostic, part];
  const isRelative =
    mentions.some((other) => !other.holds(part)) &&
    !readDiagnostic(text).options &&
    (part.kind !== "string" || CONDITIONAL.test(text));
  if (part.isPinned || isRelative || facts.applied.has(value)) return true;
  // Of several elements, only one need be at fault.
  const isCertain = quotes(text, value) || all.every((other) => equal(other.value, value));
  if (isCertain) (validator ? facts.refused : facts.failed).add(value);
  facts.derived = {};
  if (refusesLoopback(text) && isLoopback(value)) return (facts.remote = true);
  if (validator || !isNotFound(text)) return learnValue(part, text, value, validator && subject !== undefined);
  // The words of "no such URL" say nothing of a format.
  facts.refers ||= isCertain && facts.applied.values.every((one) => facts.examples.some((given) => equal(given, one)));
  return readDiagnostic(text).options !== undefined && learnValue(part, text, value, false);
}

/**
 * Learns from one fault, and returns the config changed to meet it, or the same config if no way is seen.
 * `validator` is true if it came from validation, whose answer for a value is final. That of a plan or an apply may
 * depend on the world.
 */
export function amend(config: InputObject, diagnostic: LocatedDiagnostic, validator: boolean): InputObject {
  for (const attempt of [amendInside, amendCollection, amendPresence, amendSum]) {
    const amended = attempt(config, diagnostic, validator);
    if (amended !== config) return amended;
  }
  const culprits = culpritsOf(diagnostic);
  const isTold = culprits.map((culprit) => blame(culprit, diagnostic, culprits, validator)).includes(true);
  const [first] = culprits;
  if (!first) return validator ? config : nextListed(config, diagnostic);
  const isUnreached = isDialled(first.part) && UNREACHED.test(diagnostic.text) && first.part.facts.applied.size === 0;
  const isSpare = !validator && (isUnreached || !isTold) && !isRequired(first.part.field) && !first.part.isPinned;
  return isSpare ? giveWay(config, first, isUnreached) : culprits.reduce(replace, config);
}
