import * as fc from "fast-check";
import { UNIQUE } from "../../config/unique.ts";
import { sampler } from "../sampler.ts";

const MAX_PATTERN = 1000;
const MAX_LENGTH = 5000;
const SAMPLES = 12;
const CLASSES: Record<string, string> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  digit: "0-9",
  lower: "a-z",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9a-fA-F",
};

/** Go's syntax as JavaScript's. Wide classes are narrowed to letters, since a plain match is wanted and not any match. */
function translate(pattern: string): string {
  return pattern
    .replace(/\(\?[ims]+\)/g, "")
    .replace(/(?<=[a-z]{2})\.(?=[A-Za-z]{2})/g, "\\.")
    .replace(/\(\?(P<\w+>|[ims]+:)/g, "(?:")
    .replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? "a")
    .replace(/\\[pP](\{\w+\}|\w)/g, (name) => (name.includes("N") ? "\\d" : "\\w"))
    .replace(/\[\^(?:[^\]\\]|\\.)+\]|\[(?:[^\]\\]|\\.)+\]|\\.|\./g, (atom) => {
      if (atom === "." || atom === "\\S" || atom.startsWith("[^")) return "[a-z]";
      return { "\\A": "^", "\\z": "$", "\\b": "" }[atom] ?? atom;
    });
}

/** No fewer than the times that the pattern demands any one atom. The counts of groups may be nested, and multiply. */
function mostRepeats(pattern: string): number {
  const counts = (repeat: RegExp): number[] => (pattern.match(repeat) ?? []).map((count) => Number(count) || 1);
  return counts(/(?<=\)\{)\d+/g).reduce((a, b) => a * b, Math.max(1, ...counts(/(?<=[^)]\{)\d+/g)));
}

const oddness = (text: string): number => text.length + 5 * text.replace(/[a-z\d]/g, "").length + (text ? 0 : 1000);

/**
 * Strings that are likely to match a provider's pattern, plainest first. The pattern is never run here: Go's engine is
 * linear and ours is not, so the provider is the judge.
 */
export function matchingStrings(pattern: string, seed: number, minLength = 0): string[] {
  if (pattern.length > MAX_PATTERN || Math.max(minLength, mostRepeats(pattern)) > MAX_LENGTH) return [];
  let samples: string[];
  try {
    const arbitrary = fc.stringMatching(new RegExp(`^(?:${translate(pattern)})$`), { size: "xsmall" });
    samples = sampler(seed, 2)(fc.array(arbitrary, { minLength: SAMPLES, maxLength: SAMPLES }));
  } catch {
    // Syntax that only Go has. Other guesses remain.
    return [];
  }
  const plain = [...new Set(samples)].sort((a, b) => oddness(a) - oddness(b)).slice(0, 4);
  const first = plain[0] ?? "";
  const literal = /^\^?([\w/:-]*)(?![*?{])/.exec(pattern)?.[1] ?? "";
  const padded = plain.map((one) => one.padEnd(minLength, one.at(-1)));
  return [...padded, literal + UNIQUE, first + UNIQUE, UNIQUE + first];
}
