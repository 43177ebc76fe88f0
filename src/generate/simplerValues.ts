import { UNIQUE } from "../config/unique.ts";
import type { Input } from "../values/Input.ts";
import { compareNumbers, numberText } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";
import { parseDocument, smallerDocuments } from "./documents.ts";
import { distinct, type Numeric } from "./Facts.ts";
import { asText, isViable, tameLeaves } from "./leafValues.ts";
import { entriesOf, setAt } from "./places.ts";
import { formatsOf, roleOf } from "./roleOf.ts";
import type { Slot } from "./Slot.ts";

const LADDER: Numeric[] = [
  0,
  -1,
  0.5,
  10,
  100,
  1000,
  1e4,
  1e5,
  1e6,
  1e7,
  1e9,
  2 ** 31,
  1e12,
  { $number: "9007199254740993" },
];

/** How far a primitive is from the tamest. Shrinking only ever lowers it, so it ends. */
export function leafWeight(slot: Slot, value: Input): number {
  const key = JSON.stringify(value);
  const rank = slot.isPinned ? -1 : tameLeaves(slot).findIndex((tame) => JSON.stringify(tame) === key);
  if (rank >= 0) return rank / (rank + 1);
  if (!isNumber(value)) return 1 + Buffer.byteLength(key) / 10;
  const text = numberText(value);
  return 1 + Math.log2(1 + Math.abs(Number(text))) + (text.startsWith("-") ? 0.1 : 0) + (text.includes(".") ? 2 : 0);
}

/** As a size, each rung in between would take long to try. */
const SIZE_LADDER = [...LADDER.slice(0, 6), ...LADDER.slice(-1)];

function smallerNumbers(slot: Slot, value: Numeric): Numeric[] {
  const ladder = roleOf(slot).size ? SIZE_LADDER : LADDER;
  const rungs = ladder.filter((rung) => compareNumbers(rung, Math.abs(Number(numberText(value)))) <= 0);
  // An exact threshold is worth finding only where it is likely to be someone's limit.
  if (typeof value !== "number" || Math.abs(value) > 100_000) return rungs;
  const whole = Math.trunc(value);
  const steps = [];
  for (let step = Math.trunc(whole / 2); step !== 0; step = Math.trunc(step / 2)) steps.push(whole - step);
  return [...rungs, whole + 0, ...steps];
}

function shorterStrings(slot: Slot, value: string): string[] {
  if (parseDocument(value)) return smallerDocuments(value);
  if (slot.facts.options || formatsOf(slot).some(({ id }) => id !== "file")) return [];
  const prefix = value.startsWith(UNIQUE) ? UNIQUE : "";
  const characters = [...value.slice(prefix.length)];
  if (characters.join("").includes(UNIQUE)) return [];
  const cuts: string[][] = [];
  for (let cut = characters.length >> 1; cut > 0; cut >>= 1)
    cuts.push(characters.slice(0, -cut), characters.slice(cut));
  const singles = characters.length <= 12 ? characters.map((_, index) => characters.toSpliced(index, 1)) : [];
  return [asText(slot, "a"), ...[...cuts, ...singles].map((rest) => prefix + rest.join(""))];
}

/** Simpler primitives or dynamic values, boldest first, each safe and not known to be invalid. */
export function simplerValues(slot: Slot, value: Input): Input[] {
  let smaller: Input[];
  if (isNumber(value)) smaller = slot.facts.options ? [] : smallerNumbers(slot, value);
  else if (typeof value === "string") smaller = shorterStrings(slot, value);
  else smaller = entriesOf(value).map(([key]) => setAt(value, [key], undefined));
  const weight = leafWeight(slot, value);
  return distinct([...tameLeaves(slot).slice(0, 2), ...smaller]).filter(
    (one) => leafWeight(slot, one) < weight && isViable(slot, one),
  );
}
