import { resourceConfigs, type ResourceCase } from "../config/ResourceCase.ts";
import { UNIQUE } from "../config/unique.ts";
import { ordinaryLeaves } from "../constraints/leafValues.ts";
import { entriesOf, filledIn, known } from "../constraints/places.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { compareNumbers, numberText } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";
import { transitionsBetween } from "./Transitions.ts";

const MAGNITUDES = [10, 64, 1000, 1e6, 2 ** 31, 2 ** 53];
const OTHER = "another ordinary value";
const MAX_PATTERNS = 200;
/** How many probes of the boundary pass may go where merely setting or changing an attribute was at fault. */
const PASSES = 4;
/** One random case in this many may go there too. */
const RANDOM_PASS = 20;

interface Pattern {
  features: string[];
  isBroad: boolean;
  passes: number;
  /** Its features are tails, and so are found in any block. */
  isAnywhere?: boolean;
}

function textTraits(text: string): string[] {
  const rest = text.replaceAll(UNIQUE, "");
  const marks =
    rest
      .replace(/[A-Z]/g, "A")
      .replace(/[^\0-\x7f]/g, "é")
      .match(/null|\[\]|\{\}|[^a-z\d]/g) ?? [];
  return [...new Set(marks), ...(/\d{16}/.test(rest) ? ["digits"] : []), ...(rest.length >= 64 ? ["long"] : [])];
}

/** What is remarkable about a value, in terms wide enough to cover its like. */
function traitsOf(part: SchemaPart, value: Input): string[] {
  if (value === null) return ["null"];
  if (!part.isLeaf) return part.isCollection ? ([["empty"], []][entriesOf(value).length] ?? ["several"]) : [];
  if (typeof value === "boolean") return [String(value)];
  const [first = null, second] = ordinaryLeaves(part);
  if (equal(value, first)) return [];
  if (equal(value, second) && !part.facts.options) return [OTHER];
  let traits: string[] = [];
  if (isNumber(value)) {
    traits = MAGNITUDES.filter((size) => compareNumbers(value, size) >= 0 || compareNumbers(value, -size) <= 0).map(
      (size) => `>${size}`,
    );
    traits.push(...(numberText(value).match(/[-.]/g) ?? []));
  } else if (typeof value === "string" && !part.facts.options) {
    const usual = textTraits(String(first));
    traits = textTraits(value).filter((trait) => !usual.includes(trait));
  }
  return traits.length > 0 ? traits : [JSON.stringify(value)];
}

/** Everything in which a case differs from the most ordinary one. Features of values hold a `=`. */
function featuresOf(root: SchemaPart, sequence: ResourceCase): Set<string> {
  const features = new Set<string>();
  for (const step of sequence.steps) {
    if (step.op === "import" || step.op === "handover") features.add(step.op);
    if (step.op === "drift") features.add(`drift ${step.hook}`);
    if (step.op === "apply" && step.createBeforeDestroy) features.add("create first");
  }
  let before: InputObject | undefined;
  for (const config of resourceConfigs(sequence)) {
    for (const { part, value } of filledIn(root, config)) {
      if (part.isField && !isRequired(part)) features.add(part.path);
      if (part.fixed === undefined)
        for (const trait of traitsOf(part, known(value))) features.add(`${part.path}=${trait}`);
    }
    for (const [part, transition] of transitionsBetween(root, before, config)) {
      if (transition === "unknown") features.add(`${part.path} unknown`);
      if (before) features.add(`${part.path} ${transition} on update`);
    }
    before = config;
  }
  return features;
}

const pathOf = (feature: string): string => feature.split(/[= ]/, 1)[0]!;

/** A feature by the attribute's own name, whichever block that is in. */
function tailOf(feature: string): string {
  return feature.slice(pathOf(feature).search(/\w+\W*$/));
}

/** The tails of the features that are more than a block around another. */
function tailsOf(features: string[]): string[] {
  const own = features.filter(
    (one) => !features.some((other) => other.startsWith(`${pathOf(one)}.`) && one === pathOf(one)),
  );
  return [...new Set(own.map(tailOf))].sort();
}

/** The faults found so far, each as the features of its shrunk case. A case with them all would only find it again. */
export class Avoided {
  readonly #root: SchemaPart;
  readonly #patterns = new Map<string, Pattern>();
  readonly #tails = new Set<string>();
  #turnedAway = 0;

  constructor(root: SchemaPart) {
    this.#root = root;
  }

  /** With `culprits`, only the values of those parts count. `again` says that its fault is a known one. */
  add(sequence: ResourceCase, culprits?: SchemaPart[], again = false): void {
    const all = featuresOf(this.#root, sequence);
    for (const feature of all) if (culprits?.every(({ path }) => !feature.startsWith(`${path}=`))) all.delete(feature);
    // A change needs some second value, and any will do.
    const features = [...all]
      .filter((one) => !one.endsWith(OTHER) || !all.has(one.replace(`=${OTHER}`, " change on update")))
      .sort();
    const key = features.join("\n");
    if (features.length === 0 || this.#patterns.has(key) || this.#patterns.size >= MAX_PATTERNS) return;
    this.#patterns.set(key, { features, isBroad: !key.includes("="), passes: PASSES });
    // One function often serves a block that many others hold, so a fault in two of its places is in all.
    const tails = tailsOf(features);
    const anywhere = `anywhere\n${tails.join("\n")}`;
    const isSecond = this.#tails.size === this.#tails.add(anywhere).size;
    if (again && isSecond && !this.#patterns.has(anywhere))
      this.#patterns.set(anywhere, { ...this.#patterns.get(key)!, features: tails, isAnywhere: true });
  }

  explains(sequence: ResourceCase): boolean {
    return this.#matches(sequence).length > 0;
  }

  /**
   * True if the case should not be run. A fault that needs no odd value is so broad that it may hide others. One that the
   * `base` has too bars nothing, or there would be nothing left to run.
   */
  bars(sequence: ResourceCase, probe: boolean, base?: ResourceCase): boolean {
    const unavoidable = base ? this.#matches(base) : [];
    const matches = this.#matches(sequence).filter((match) => !unavoidable.includes(match));
    if (matches.length === 0) return false;
    if (!matches.every(({ isBroad }) => isBroad)) return true;
    if (!probe) return ++this.#turnedAway % RANDOM_PASS !== 0;
    if (matches.some(({ passes }) => passes === 0)) return true;
    for (const match of matches) match.passes--;
    return false;
  }

  #matches(sequence: ResourceCase): Pattern[] {
    if (this.#patterns.size === 0) return [];
    const own = featuresOf(this.#root, sequence);
    const tails = new Set([...own].map(tailOf));
    return [...this.#patterns.values()].filter(({ features, isAnywhere }) =>
      features.every((feature) => (isAnywhere ? tails : own).has(feature)),
    );
  }
}
