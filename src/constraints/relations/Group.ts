import type { InputObject } from "../../values/Input.ts";
import { isDialled } from "../leafValues.ts";
import type { LocatedDiagnostic } from "../locateDiagnostic.ts";
import { ordinaryValue, put } from "../ordinaryValue.ts";
import { placesOf, type ConfigPlace } from "../places.ts";
import { fieldsOf, stem } from "../reading/followField.ts";
import { isRequired } from "../safety.ts";
import type { SchemaPart } from "../SchemaPart.ts";
import { canAdd, isKept, isSet, scopeOf, type Rule } from "./Rule.ts";

/** `needs`: if the first part is set, so are the others. `together`: if any is set, all are. */
type GroupKind = "exactlyOne" | "atLeastOne" | "atMostOne" | "needs" | "together";

const WORDINGS: [RegExp, GroupKind][] = [
  [/one \(and only one\)|exactly one|only one of `[^`]*` can be specified/i, "exactlyOne"],
  [/not be (specified|set|used) ((when|if) \S+ is (not |un)(specified|set)|without)|requires \S+ to be set/i, "needs"],
  [
    /conflicts? with|(can|may|must) ?not be (specified|set|configured|used) (when .* is (specified|set|not empty)|together|with|simultaneously)|mutually exclusive|not (supported|allowed|compatible) (for use )?with|only one of|at most one|more than (1|one)\b|(not|n't) (\w+ ){0,2}both/i,
    "atMostOne",
  ],
  [
    /at least one|one of .* (must|is required|should|has to|needs to)|(specify|set|provide) (one of|either|\S+ or )|either .* (must|is required|should)|\w or [\w ]+ (is required|must be (set|specified|provided))/i,
    "atLeastOne",
  ],
  [/must be (configured|specified|set) together|both \S+ and \S+ (must be|are required)/i, "together"],
  [/all of `.*` must be specified|must be (specified|set|configured) when .* is (specified|set|configured)/i, "needs"],
];

/** Simple attributes are the likeliest to be given a valid value. An address that is dialled leads nowhere. */
export function effort(part: SchemaPart): number {
  const dialled = [part, ...fieldsOf(part)].some(isDialled) ? 3 : 0;
  return part.chain.length + (part.isLeaf ? 0 : 1) + (part.traits.block ? 1 : 0) + dialled + part.facts.strikes;
}

/** A rule on which of some parts are set. It holds in each instance of the innermost object that has them all. */
export class Group implements Rule {
  readonly key: string;
  readonly kind: GroupKind;
  readonly parts: SchemaPart[];
  readonly #scope: SchemaPart;

  constructor(kind: GroupKind, parts: SchemaPart[]) {
    const paths = parts.map(({ path }) => path);
    this.key = [kind, kind === "needs" && paths[0], ...paths.sort()].join(" ");
    this.kind = kind;
    this.parts = parts;
    this.#scope = scopeOf(parts);
  }

  isBrokenBy(config: InputObject): boolean {
    return placesOf(config, this.#scope).some((scope) => this.#isBroken(config, scope));
  }

  settle(config: InputObject, keep: ConfigPlace[]): InputObject {
    return placesOf(config, this.#scope).reduce(
      (result, scope) => (this.#isBroken(result, scope) ? this.#mend(result, scope, keep) : result),
      config,
    );
  }

  #isBroken(config: InputObject, scope: ConfigPlace): boolean {
    const { kind, parts } = this;
    const set = parts.filter((part) => isSet(config, part, scope));
    if (kind === "needs") return set[0] === parts[0] && set.length < parts.length;
    if (kind === "together") return set.length > 0 && set.length < parts.length;
    return (set.length === 0 && kind !== "atMostOne") || (set.length > 1 && kind !== "atLeastOne");
  }

  #mend(config: InputObject, scope: ConfigPlace, keep: ConfigPlace[]): InputObject {
    const { kind, parts } = this;
    const stays = (part: SchemaPart): boolean => isKept(config, part, scope, keep);
    const add = (result: InputObject, part: SchemaPart): InputObject => put(result, part, scope, ordinaryValue(part));
    const remove = (result: InputObject, part: SchemaPart): InputObject => put(result, part, scope, undefined);
    const set = parts.filter((part) => isSet(config, part, scope));
    const unset = parts.filter((part) => !set.includes(part));

    if (kind === "needs" || kind === "together") {
      if (unset.every((part) => canAdd(part) && !stays(part))) return unset.reduce(add, config);
      return (kind === "needs" ? set.slice(0, 1) : set).reduce(remove, config);
    }
    if (set.length === 0) {
      const cost = (part: SchemaPart): number => effort(part) + (stays(part) ? 100 : 0);
      const choice = unset.sort((a, b) => cost(a) - cost(b)).find(canAdd);
      return choice ? add(config, choice) : config;
    }
    const winner = set.find(isRequired) ?? set.findLast(stays) ?? set[0];
    return set.filter((part) => part !== winner).reduce(remove, config);
  }
}

const optionalIn = (part: SchemaPart): SchemaPart[] => fieldsOf(part).filter((one) => !isRequired(one));
const isBlock = (part: SchemaPart): boolean => fieldsOf(part).length > 0;

function statedGroup({ text, named, mentions, subject, isPlaced }: LocatedDiagnostic): Group | undefined {
  const kind = WORDINGS.find(([wording]) => wording.test(text))?.[1];
  if (!kind) return undefined;
  // SDKv2 starts with the attribute that carries the rule, which need not be in the group. The Framework leaves it out.
  const quoted = [...text.matchAll(/`(.*?)`/g)].flatMap((match) => (match[1] as string).split(/\W+/).map(stem));
  const listed = mentions.filter(({ name }) => quoted.includes(stem(name)));
  const isChoice = kind === "atLeastOne" || kind === "exactlyOne";
  const all = listed.length > (isChoice ? 0 : 1) && kind !== "needs" ? listed : named;
  const parts = all.filter((part) => !all.some((other) => other !== part && part.holds(other)));
  if (parts.length > (isChoice ? 0 : 1)) return new Group(kind, parts);
  // "More than one type" names no other: it means the blocks beside the subject, and "one field" those in it.
  const what = /more than (?:1|one) [a-z ]*?(type|source|kind|field)/.exec(text)?.[1];
  if (!what || !subject || !isPlaced || !isBlock(subject)) return undefined;
  const blocks = optionalIn(what === "field" ? subject : (subject.parent as SchemaPart)).filter(isBlock);
  return blocks.length > 1 ? new Group("atMostOne", blocks) : undefined;
}

/** A block that is there and is still called missing or empty needs something in it. */
function fillingGroup({ text, subject, near, isPlaced }: LocatedDiagnostic, config: InputObject): Group | undefined {
  const isWanting = /\bempty\b/i.test(text) || (isPlaced && /^Required value|must (specify|have|set)/i.test(text));
  if (!subject || !isWanting) return undefined;
  const absent = isSet(config, subject, near) ? optionalIn(subject).filter((one) => !isSet(config, one, near)) : [];
  const nested = absent.filter(({ isLeaf }) => !isLeaf);
  return absent.length > 0 ? new Group("atLeastOne", nested.length > 0 ? nested : absent) : undefined;
}

/** The group that a diagnostic states, if the config breaks it. Like words are used of other matters. */
export function readGroup(diagnostic: LocatedDiagnostic, config: InputObject): Group | undefined {
  return [statedGroup(diagnostic), fillingGroup(diagnostic, config)].find((group) => group?.isBrokenBy(config));
}
