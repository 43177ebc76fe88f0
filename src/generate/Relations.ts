import type { InputObject } from "../values/Input.ts";
import type { Complaint } from "./Complaint.ts";
import { entriesOf, getAt, placesOf, startsWith, type Place } from "./places.ts";
import { isRequired } from "./safety.ts";
import type { Slot } from "./Slot.ts";
import { isOpen, placeFor, put, tameValue } from "./tameValue.ts";

/** `needs`: if the first slot is set, so are the others. `together`: if any is set, all are. */
type Rule = "exactlyOne" | "atLeastOne" | "atMostOne" | "needs" | "together";

interface Relation {
  rule: Rule;
  slots: Slot[];
  /** The innermost object that holds them all. The rule holds in each instance of it. */
  scope: Slot;
}

const WORDINGS: [RegExp, Rule][] = [
  [/one \(and only one\)|exactly one|only one of `[^`]*` can be specified/i, "exactlyOne"],
  [
    /conflicts? with|cannot be (specified|set|configured|used) (when .* is (specified|set)|together|with)|mutually exclusive|only one of|at most one|(not|n't) (\w+ ){0,2}both/i,
    "atMostOne",
  ],
  [
    /at least one|one of .* (must|is required|should|has to|needs to)|(specify|set|provide) (one of|either)|either .* (must|is required|should)/i,
    "atLeastOne",
  ],
  [/must be (configured|specified|set) together/i, "together"],
  [/all of `.*` must be specified|must be (specified|set|configured) when .* is (specified|set|configured)/i, "needs"],
];

const MAX_RELATIONS = 500;

function readRelation({ text, subject, mentions }: Complaint): Pick<Relation, "rule" | "slots"> | undefined {
  const rule = WORDINGS.find(([wording]) => wording.test(text))?.[1];
  if (!rule) return undefined;
  // SDKv2 starts with the attribute that carries the rule, which need not be in the group. The Framework leaves it out.
  const isListed = /`.+`/.test(text) && rule !== "needs";
  const named = isListed
    ? mentions.filter(({ name }) => new RegExp(`\`[^\`]*\\b${name}\\b[^\`]*\``).test(text))
    : [...(subject ? [subject] : []), ...mentions];
  const all = [...new Set(named)];
  const slots = all.filter((slot) => !all.some((other) => other !== slot && slot.holds(other)));
  return slots.length > (rule === "atLeastOne" || rule === "exactlyOne" ? 0 : 1) ? { rule, slots } : undefined;
}

/** Simple attributes are the likeliest to be given a valid value. */
function effort(slot: Slot): number {
  return slot.chain.length + (slot.isLeaf ? 0 : 1) + (slot.traits.block ? 1 : 0) + slot.facts.strikes;
}

/** The rules that tie attributes of one type to each other. */
export class Relations {
  readonly #relations = new Map<string, Relation>();

  /** True if the complaint states a rule, new or not, that the config breaks. Like words are used of other matters. */
  learn(complaint: Complaint, config: InputObject): boolean {
    const relation = readRelation(complaint);
    if (!relation) return false;
    const { rule, slots } = relation;
    const paths = slots.map(({ path }) => path);
    let scope = slots[0]?.parent as Slot;
    while (scope.kind !== "object" || !slots.every((slot) => scope.holds(slot))) scope = scope.parent as Slot;
    if (placesOf(config, scope).every((place) => !isBroken(rule, membersOf(config, slots, place)))) return false;
    const key = [rule, rule === "needs" && paths[0], ...paths.sort()].join(" ");
    if (this.#relations.size < MAX_RELATIONS) this.#relations.set(key, { rule, slots, scope });
    return true;
  }

  /** The slots that can stand in for this one. */
  alternatives(slot: Slot): Slot[] {
    const groups = [...this.#relations.values()].filter(
      ({ rule, slots }) => rule === "atLeastOne" && slots.includes(slot),
    );
    return groups.flatMap(({ slots }) => slots.filter((other) => other !== slot));
  }

  /** The config changed so that it keeps every rule. What is at the places in `keep` stays, or stays absent, if it can. */
  settle(config: InputObject, keep: Place[] = []): InputObject {
    let result = config;
    for (let pass = 0; pass < 3; pass++) {
      const before = result;
      for (const relation of this.#relations.values()) {
        for (const scope of placesOf(result, relation.scope)) result = settleOne(result, relation, scope, keep);
      }
      if (result === before) break;
    }
    return result;
  }
}

interface Member {
  slot: Slot;
  place: Place;
  isSet: boolean;
}

function membersOf(config: InputObject, slots: Slot[], scope: Place): Member[] {
  return slots.map((slot) => {
    const place = placeFor(config, slot, scope);
    const value = getAt(config, place) ?? null;
    return { slot, place, isSet: value !== null && !(slot.traits.block && entriesOf(value).length === 0) };
  });
}

function isBroken(rule: Rule, members: Member[]): boolean {
  const count = members.filter(({ isSet }) => isSet).length;
  if (rule === "needs") return members[0]?.isSet === true && count < members.length;
  if (rule === "together") return count > 0 && count < members.length;
  return (count === 0 && rule !== "atMostOne") || (count > 1 && rule !== "atLeastOne");
}

function settleOne(config: InputObject, { rule, slots }: Relation, scope: Place, keep: Place[]): InputObject {
  const members = membersOf(config, slots, scope);
  if (!isBroken(rule, members)) return config;
  const isKept = ({ place }: Member): boolean => keep.some((kept) => startsWith(kept, place));
  const canAdd = ({ slot }: Member): boolean => isOpen(slot) && tameValue(slot) !== undefined;
  const add = (result: InputObject, { slot, place }: Member): InputObject => put(result, slot, place, tameValue(slot));
  const remove = (result: InputObject, { slot, place }: Member): InputObject => put(result, slot, place, undefined);
  const [set, unset] = [members.filter(({ isSet }) => isSet), members.filter(({ isSet }) => !isSet)];

  if (rule === "needs" || rule === "together") {
    if (unset.every((member) => canAdd(member) && !isKept(member))) return unset.reduce(add, config);
    return (rule === "needs" ? set.slice(0, 1) : set).reduce(remove, config);
  }
  if (set.length === 0) {
    const cost = (member: Member): number => effort(member.slot) + (isKept(member) ? 100 : 0);
    const choice = unset.sort((a, b) => cost(a) - cost(b)).find(canAdd);
    return choice ? add(config, choice) : config;
  }
  const stays = set.find(({ slot }) => isRequired(slot)) ?? set.findLast(isKept) ?? set[0];
  return set.filter((member) => member !== stays).reduce(remove, config);
}
