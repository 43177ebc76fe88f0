import { UNIQUE } from "../config/unique.ts";
import { ABOVE_DOUBLES } from "../constraints/Bounds.ts";
import { parseDocument, smallerDocuments } from "../constraints/documents.ts";
import { distinct } from "../constraints/Facts.ts";
import { asText, isViable, ordinaryLeaves } from "../constraints/leafValues.ts";
import { entriesOf, setAt } from "../constraints/places.ts";
import { formatsOf, roleOf } from "../constraints/roleOf.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { Input } from "../values/Input.ts";
import { compareNumbers, numberText, type Numeric } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";

const LOW_RUNGS = [0, -1, 0.5, 10, 100, 1000];
/** As a size, each of these would take long to try. */
const HIGH_RUNGS = [1e4, 1e5, 1e6, 1e7, 1e9, 2 ** 31, 1e12];

/** How far a primitive is from the most ordinary. Shrinking only ever lowers it, so it ends. */
export function leafWeight(part: SchemaPart, value: Input): number {
  const key = JSON.stringify(value);
  const rank = part.isPinned ? -1 : ordinaryLeaves(part).findIndex((one) => JSON.stringify(one) === key);
  if (rank >= 0) return rank / (rank + 1);
  if (!isNumber(value)) return 1 + Buffer.byteLength(key) / 10;
  const text = numberText(value);
  return 1 + Math.log2(1 + Math.abs(Number(text))) + (text.startsWith("-") ? 0.1 : 0) + (text.includes(".") ? 2 : 0);
}

function smallerNumbers(part: SchemaPart, value: Numeric): Numeric[] {
  const ladder = [...LOW_RUNGS, ...(roleOf(part).size ? [] : HIGH_RUNGS), ABOVE_DOUBLES];
  const rungs = ladder.filter((rung) => compareNumbers(rung, Math.abs(Number(numberText(value)))) <= 0);
  // An exact threshold is worth finding only where it is likely to be someone's limit.
  if (typeof value !== "number" || Math.abs(value) > 100_000) return rungs;
  const whole = Math.trunc(value);
  const steps = [];
  for (let step = Math.trunc(whole / 2); step !== 0; step = Math.trunc(step / 2)) steps.push(whole - step);
  return [...rungs, whole + 0, ...steps];
}

function shorterStrings(part: SchemaPart, value: string): string[] {
  if (parseDocument(value)) return smallerDocuments(value);
  if (part.facts.options || formatsOf(part).some(({ id }) => id !== "file")) return [];
  const prefix = value.startsWith(UNIQUE) ? UNIQUE : "";
  const characters = [...value.slice(prefix.length)];
  if (characters.join("").includes(UNIQUE)) return [];
  const cuts: string[][] = [];
  for (let cut = characters.length >> 1; cut > 0; cut >>= 1)
    cuts.push(characters.slice(0, -cut), characters.slice(cut));
  const singles = characters.length <= 12 ? characters.map((_, index) => characters.toSpliced(index, 1)) : [];
  return [asText(part, "a"), ...[...cuts, ...singles].map((rest) => prefix + rest.join(""))];
}

/** The value without one of its members, at any depth, outermost first. */
function withoutOne(value: Input): Input[] {
  const entries = entriesOf(value);
  return [
    ...entries.map(([key]) => setAt(value, [key], undefined)),
    ...entries.flatMap(([key, member]) => withoutOne(member).map((smaller) => setAt(value, [key], smaller))),
  ];
}

/** Simpler primitives or dynamic values, boldest first, each safe and not known to be invalid. */
export function simplerValues(part: SchemaPart, value: Input): Input[] {
  let smaller: Input[];
  if (isNumber(value)) smaller = part.facts.options ? [] : smallerNumbers(part, value);
  else if (typeof value === "string") smaller = shorterStrings(part, value);
  else smaller = withoutOne(value);
  const weight = leafWeight(part, value);
  return distinct([...ordinaryLeaves(part).slice(0, 2), ...smaller]).filter(
    (one) => leafWeight(part, one) < weight && isViable(part, one),
  );
}
