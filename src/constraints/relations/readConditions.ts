import type { Input, InputObject } from "../../values/Input.ts";
import { parseNumber } from "../../values/numbers.ts";
import { distinct } from "../Facts.ts";
import { isViable, ordinaryLeaves } from "../leafValues.ts";
import type { LocatedDiagnostic } from "../locateDiagnostic.ts";
import { ordinaryValue, put, valueFor } from "../ordinaryValue.ts";
import { known, placesOf, type ConfigPlace } from "../places.ts";
import { resolveName } from "../reading/mentionsIn.ts";
import { itemsOf } from "../reading/readLimits.ts";
import { isRequired } from "../safety.ts";
import type { SchemaPart } from "../SchemaPart.ts";
import { canAdd, isKept, isSet, type Rule } from "./Rule.ts";

/** What the values of another attribute do for a part. Without one of them it is not `allowed`. */
type Effect = "allowed" | "forbidden" | "required";

const VALUE = String.raw`(?:"[^"]*"|'[^']*'|\x60[^\x60]*\x60|(?!not\b|set\b|specified\b)[\w-]+)`;
const CLAUSE = new RegExp(
  String.raw`["'\x60]?([a-z][\w.]*)["'\x60]?(?: ?==? ?| (?:is|equals)( not)?(?: set to| equal to| one of)? )(${VALUE}(?:(?:,| or|, or) ${VALUE})*)`,
  "gi",
);
const CONDITION = /\b(when|if|unless|without)\b|^Forbidden: (?=`)/i;
const NEGATIVE = /\b(cannot|can't|not|Forbidden)\b/i;
const NEEDED = /required|must be (specified|set|provided|at least one)|must (specify|set|provide)|mandatory/i;

function effectOf(before: string, word: string, isNegated: boolean): Effect | undefined {
  if (/\bonly\b/i.test(before)) return isNegated ? "forbidden" : "allowed";
  const isInverse = /unless|without/i.test(word) !== isNegated;
  if (NEEDED.test(before)) return isInverse ? undefined : "required";
  return NEGATIVE.test(before + word) ? (isInverse ? "allowed" : "forbidden") : undefined;
}

function condition(part: SchemaPart, effect: Effect, other: SchemaPart, values: Input[]): Rule {
  function mend(config: InputObject, near: ConfigPlace, keep: ConfigPlace[]): InputObject {
    const [has, holds] = [isSet(config, part, near), values.includes(known(valueFor(config, other, near)))];
    if (effect === "required" ? has || !holds : !has || holds === (effect === "allowed")) return config;
    const fits = (value: Input): boolean =>
      values.includes(value) === (effect === "allowed") && isViable(other, value) && !other.facts.failed.has(value);
    const value = [...ordinaryLeaves(other), ...values].find(fits);
    const stays = isRequired(part) || isKept(config, part, near, keep);
    if (stays && value !== undefined && !other.isPinned) return put(config, other, near, value);
    if (effect !== "required") return isRequired(part) ? config : put(config, part, near, undefined);
    return canAdd(part) ? put(config, part, near, ordinaryValue(part)) : config;
  }
  return {
    key: JSON.stringify([part.path, effect, other.path, values]),
    settle: (config, keep) =>
      placesOf(config, part.parent as SchemaPart).reduce((result, near) => mend(result, near, keep), config),
  };
}

function valueOf({ kind }: SchemaPart, text: string): Input | undefined {
  if (kind === "bool") return { true: true, false: false }[text];
  return kind === "number" ? parseNumber(text) : text;
}

/** The rules by which the value of one attribute decides on another, as in "may only be set when type is 'A'". */
export function readConditions({ text, named }: LocatedDiagnostic): Rule[] {
  const [match, [part]] = [CONDITION.exec(text), named];
  if (!match || !part) return [];
  const around = part.chain.reverse().filter(({ kind }) => kind === "object");
  const root = part.chain[0]?.parent as SchemaPart;
  return [...text.slice(match.index).matchAll(CLAUSE)].flatMap(([, name = "", not, list = ""]) => {
    const other = resolveName(root, name, around, true);
    const effect = effectOf(text.slice(0, match.index), match[0], not !== undefined);
    if (!other?.isLeaf || part.holds(other) || !effect) return [];
    const values = itemsOf(list).flatMap((item) => valueOf(other, item) ?? []);
    Object.assign(other.facts, { offered: distinct([...other.facts.offered, ...values]), derived: {} });
    return values.length > 0 ? [condition(part, effect, other, values)] : [];
  });
}
