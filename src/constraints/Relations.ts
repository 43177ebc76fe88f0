import type { InputObject } from "../values/Input.ts";
import type { LocatedDiagnostic } from "./locateDiagnostic.ts";
import { isOpen, ordinaryValue, placeFor, put } from "./ordinaryValue.ts";
import { entriesOf, getAt, placesOf, startsWith, type ConfigPlace } from "./places.ts";
import { isRequired } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

/** `needs`: if the first part is set, so are the others. `together`: if any is set, all are. */
type RelationKind = "exactlyOne" | "atLeastOne" | "atMostOne" | "needs" | "together";

interface Relation {
  rule: RelationKind;
  parts: SchemaPart[];
  /** The innermost object that holds them all. The rule holds in each instance of it. */
  scope: SchemaPart;
}

const WORDINGS: [RegExp, RelationKind][] = [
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

function readRelation({ text, subject, mentions }: LocatedDiagnostic): Pick<Relation, "rule" | "parts"> | undefined {
  const rule = WORDINGS.find(([wording]) => wording.test(text))?.[1];
  if (!rule) return undefined;
  // SDKv2 starts with the attribute that carries the rule, which need not be in the group. The Framework leaves it out.
  const isListed = /`.+`/.test(text) && rule !== "needs";
  const named = isListed
    ? mentions.filter(({ name }) => new RegExp(`\`[^\`]*\\b${name}\\b[^\`]*\``).test(text))
    : [...(subject ? [subject] : []), ...mentions];
  const all = [...new Set(named)];
  const parts = all.filter((part) => !all.some((other) => other !== part && part.holds(other)));
  return parts.length > (rule === "atLeastOne" || rule === "exactlyOne" ? 0 : 1) ? { rule, parts } : undefined;
}

/** Simple attributes are the likeliest to be given a valid value. */
function effort(part: SchemaPart): number {
  return part.chain.length + (part.isLeaf ? 0 : 1) + (part.traits.block ? 1 : 0) + part.facts.strikes;
}

/** The rules that tie attributes of one type to each other. */
export class Relations {
  readonly #relations = new Map<string, Relation>();

  /** True if the diagnostic states a rule, new or not, that the config breaks. Like words are used of other matters. */
  learn(diagnostic: LocatedDiagnostic, config: InputObject): boolean {
    const relation = readRelation(diagnostic);
    if (!relation) return false;
    const { rule, parts } = relation;
    const paths = parts.map(({ path }) => path);
    let scope = parts[0]?.parent as SchemaPart;
    while (scope.kind !== "object" || !parts.every((part) => scope.holds(part))) scope = scope.parent as SchemaPart;
    if (placesOf(config, scope).every((place) => !isBroken(rule, membersOf(config, parts, place)))) return false;
    const key = [rule, rule === "needs" && paths[0], ...paths.sort()].join(" ");
    if (this.#relations.size < MAX_RELATIONS) this.#relations.set(key, { rule, parts, scope });
    return true;
  }

  /** The parts that can stand in for this one. */
  alternatives(part: SchemaPart): SchemaPart[] {
    const groups = [...this.#relations.values()].filter(
      ({ rule, parts }) => rule === "atLeastOne" && parts.includes(part),
    );
    return groups.flatMap(({ parts }) => parts.filter((other) => other !== part));
  }

  /** The config changed so that it keeps every rule. What is at the places in `keep` stays, or stays absent, if it can. */
  settle(config: InputObject, keep: ConfigPlace[] = []): InputObject {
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
  part: SchemaPart;
  place: ConfigPlace;
  isSet: boolean;
}

function membersOf(config: InputObject, parts: SchemaPart[], scope: ConfigPlace): Member[] {
  return parts.map((part) => {
    const place = placeFor(config, part, scope);
    const value = getAt(config, place) ?? null;
    return { part, place, isSet: value !== null && !(part.traits.block && entriesOf(value).length === 0) };
  });
}

function isBroken(rule: RelationKind, members: Member[]): boolean {
  const count = members.filter(({ isSet }) => isSet).length;
  if (rule === "needs") return members[0]?.isSet === true && count < members.length;
  if (rule === "together") return count > 0 && count < members.length;
  return (count === 0 && rule !== "atMostOne") || (count > 1 && rule !== "atLeastOne");
}

function settleOne(
  config: InputObject,
  { rule, parts }: Relation,
  scope: ConfigPlace,
  keep: ConfigPlace[],
): InputObject {
  const members = membersOf(config, parts, scope);
  if (!isBroken(rule, members)) return config;
  const isKept = ({ place }: Member): boolean => keep.some((kept) => startsWith(kept, place));
  const canAdd = ({ part }: Member): boolean => isOpen(part) && ordinaryValue(part) !== undefined;
  const add = (result: InputObject, { part, place }: Member): InputObject =>
    put(result, part, place, ordinaryValue(part));
  const remove = (result: InputObject, { part, place }: Member): InputObject => put(result, part, place, undefined);
  const [set, unset] = [members.filter(({ isSet }) => isSet), members.filter(({ isSet }) => !isSet)];

  if (rule === "needs" || rule === "together") {
    if (unset.every((member) => canAdd(member) && !isKept(member))) return unset.reduce(add, config);
    return (rule === "needs" ? set.slice(0, 1) : set).reduce(remove, config);
  }
  if (set.length === 0) {
    const cost = (member: Member): number => effort(member.part) + (isKept(member) ? 100 : 0);
    const choice = unset.sort((a, b) => cost(a) - cost(b)).find(canAdd);
    return choice ? add(config, choice) : config;
  }
  const stays = set.find(({ part }) => isRequired(part)) ?? set.findLast(isKept) ?? set[0];
  return set.filter((member) => member !== stays).reduce(remove, config);
}
