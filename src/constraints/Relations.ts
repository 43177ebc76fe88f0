import type { InputObject } from "../values/Input.ts";
import type { LocatedDiagnostic } from "./locateDiagnostic.ts";
import { isOpen, ordinaryValue, placeFor, put, valueFor } from "./ordinaryValue.ts";
import { entriesOf, placesOf, startsWith, type ConfigPlace } from "./places.ts";
import { isRequired } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

/** `needs`: if the first part is set, so are the others. `together`: if any is set, all are. */
type RelationKind = "exactlyOne" | "atLeastOne" | "atMostOne" | "needs" | "together";

interface Relation {
  kind: RelationKind;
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

function readRelation({ text, named, mentions }: LocatedDiagnostic): Relation | undefined {
  const kind = WORDINGS.find(([wording]) => wording.test(text))?.[1];
  if (!kind) return undefined;
  // SDKv2 starts with the attribute that carries the rule, which need not be in the group. The Framework leaves it out.
  const isListed = /`.+`/.test(text) && kind !== "needs";
  const listed = mentions.filter(({ name }) => new RegExp(`\`[^\`]*\\b${name}\\b[^\`]*\``).test(text));
  const all = isListed ? listed : named;
  const parts = all.filter((part) => !all.some((other) => other !== part && part.holds(other)));
  if (parts.length <= (kind === "atLeastOne" || kind === "exactlyOne" ? 0 : 1)) return undefined;
  let scope = parts[0]?.parent as SchemaPart;
  while (scope.kind !== "object" || !parts.every((part) => scope.holds(part))) scope = scope.parent as SchemaPart;
  return { kind, parts, scope };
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
    if (!relation || !placesOf(config, relation.scope).some((place) => isBroken(config, relation, place))) return false;
    const paths = relation.parts.map(({ path }) => path);
    const key = [relation.kind, relation.kind === "needs" && paths[0], ...paths.sort()].join(" ");
    if (this.#relations.size < MAX_RELATIONS) this.#relations.set(key, relation);
    return true;
  }

  /** The parts that can stand in for this one. */
  alternatives(part: SchemaPart): SchemaPart[] {
    const groups = [...this.#relations.values()].filter(
      ({ kind, parts }) => kind === "atLeastOne" && parts.includes(part),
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

/** An empty list of blocks is no more set than a null is. */
function isSet(config: InputObject, part: SchemaPart, scope: ConfigPlace): boolean {
  const value = valueFor(config, part, scope);
  return value !== null && !(part.traits.block && entriesOf(value).length === 0);
}

function isBroken(config: InputObject, { kind, parts }: Relation, scope: ConfigPlace): boolean {
  const set = parts.filter((part) => isSet(config, part, scope));
  if (kind === "needs") return set[0] === parts[0] && set.length < parts.length;
  if (kind === "together") return set.length > 0 && set.length < parts.length;
  return (set.length === 0 && kind !== "atMostOne") || (set.length > 1 && kind !== "atLeastOne");
}

function settleOne(config: InputObject, relation: Relation, scope: ConfigPlace, keep: ConfigPlace[]): InputObject {
  if (!isBroken(config, relation, scope)) return config;
  const { kind, parts } = relation;
  const isKept = (part: SchemaPart): boolean => keep.some((kept) => startsWith(kept, placeFor(config, part, scope)));
  const canAdd = (part: SchemaPart): boolean => isOpen(part) && ordinaryValue(part) !== undefined;
  const add = (result: InputObject, part: SchemaPart): InputObject => put(result, part, scope, ordinaryValue(part));
  const remove = (result: InputObject, part: SchemaPart): InputObject => put(result, part, scope, undefined);
  const set = parts.filter((part) => isSet(config, part, scope));
  const unset = parts.filter((part) => !set.includes(part));

  if (kind === "needs" || kind === "together") {
    if (unset.every((part) => canAdd(part) && !isKept(part))) return unset.reduce(add, config);
    return (kind === "needs" ? set.slice(0, 1) : set).reduce(remove, config);
  }
  if (set.length === 0) {
    const cost = (part: SchemaPart): number => effort(part) + (isKept(part) ? 100 : 0);
    const choice = unset.sort((a, b) => cost(a) - cost(b)).find(canAdd);
    return choice ? add(config, choice) : config;
  }
  const stays = set.find(isRequired) ?? set.findLast(isKept) ?? set[0];
  return set.filter((part) => part !== stays).reduce(remove, config);
}
