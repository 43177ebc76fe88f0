import { resourceConfigs, type ResourceCase, type ResourceStep } from "../config/ResourceCase.ts";
import { sizeRange } from "../constraints/ordinaryValue.ts";
import {
  entriesOf,
  filledIn,
  getAt,
  holdsReference,
  isLocked,
  isUnknownInput,
  known,
  setAt,
  type Filled,
} from "../constraints/places.ts";
import type { Relations } from "../constraints/Relations.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { leafWeight, simplerValues } from "./simplerValues.ts";

function* fewerSteps(sequence: ResourceCase): Iterable<ResourceCase> {
  const { steps } = sequence;
  const lists: ResourceStep[][] = [
    ...steps.map((step) => [step]),
    ...steps.map((_, index) => steps.slice(0, index)),
    ...steps.map((_, index) => steps.toSpliced(index, 1)),
    steps.map((step) => (step.op === "apply" ? { op: "apply", config: step.config } : step)),
  ];
  // The other steps need an object to act on.
  for (const list of lists) if (list[0] && "config" in list[0]) yield { ...sequence, steps: list };
}

function isRemovable(config: InputObject, { part, place }: Filled): boolean {
  const [parent, value] = [part.parent as SchemaPart, getAt(config, place)];
  if (value === undefined || part.isPinned || isLocked(part, value) || parent.kind === "tuple") return false;
  if (part.isField) return !isRequired(part);
  const least = Math.max(sizeRange(parent)[0], parent.traits.block ? 1 : 0);
  return entriesOf(getAt(config, place.slice(0, -1))).length > least;
}

function without(config: InputObject, filled: Filled): InputObject {
  return isRemovable(config, filled) ? setAt(config, filled.place, undefined) : config;
}

function replacements({ part, value }: Filled): Iterable<Input> {
  if (part.arbitrary) return part.arbitrary.shrink(known(value));
  const isFree = part.isLeaf && !part.isPinned && !holdsReference(value) && known(value) !== null;
  return isFree ? simplerValues(part, known(value)) : [];
}

/** The config with a simpler value at a place, if it has the old one there. What was unknown stays so. */
function replaced(config: InputObject, { place, value }: Filled, simpler: Input): InputObject {
  const old = getAt(config, place);
  if (old === undefined || simpler === null || !equal(known(old), known(value))) return config;
  return setAt(config, place, isUnknownInput(old) ? { $unknown: simpler } : simpler);
}

/** Each change is tried in all the configs at once before it is tried in one. */
function* simplerConfigs(root: SchemaPart, configs: InputObject[]): Iterable<InputObject[]> {
  const all = configs.flatMap((config, at) => filledIn(root, config).map((filled) => ({ ...filled, config, at })));
  const removable = all.filter((filled) => isRemovable(filled.config, filled));
  // A fault seldom needs more than one or two attributes, so halves go before single ones.
  const outer = [...new Map(removable.filter(({ part }) => part.isOutermost).map((one) => [one.part, one])).values()];
  const halves = outer.length > 2 ? [outer, outer.slice(0, outer.length >> 1), outer.slice(outer.length >> 1)] : [];
  for (const some of halves) yield configs.map((config) => some.reduce(without, config));
  for (const one of removable) yield configs.map((config) => without(config, one));
  for (const { config, at, place, value } of all)
    if (isUnknownInput(value)) yield configs.with(at, setAt(config, place, value.$unknown));
  for (const one of removable) yield configs.with(one.at, without(one.config, one));
  for (const one of all)
    for (const simpler of replacements(one)) yield configs.map((config) => replaced(config, one, simpler));
  for (const one of all)
    for (const simpler of replacements(one)) yield configs.with(one.at, replaced(one.config, one, simpler));
}

function weightOf(root: SchemaPart, sequence: ResourceCase): number {
  let weight = sequence.steps.length + sequence.steps.filter((step) => "createBeforeDestroy" in step).length;
  for (const config of resourceConfigs(sequence)) {
    for (const { part, value } of filledIn(root, config)) {
      weight += 1 + (isUnknownInput(value) ? 1 : 0) + (part.isLeaf ? leafWeight(part, known(value)) : 0);
    }
  }
  return weight;
}

/** Strictly simpler cases, boldest first, each once. None breaks a rule that the provider has stated. */
export function* shrinkCase(root: SchemaPart, relations: Relations, sequence: ResourceCase): Iterable<ResourceCase> {
  const weight = weightOf(root, sequence);
  const seen = new Set<string>();
  const keepsRules = (one: ResourceCase): boolean =>
    resourceConfigs(one).every((config) => relations.settle(config) === config);
  const isChecked = keepsRules(sequence);
  const isWorthRunning = (candidate: ResourceCase): boolean => {
    const key = JSON.stringify(candidate);
    if (seen.has(key)) return false;
    seen.add(key);
    return weightOf(root, candidate) < weight - 1e-9 && (!isChecked || keepsRules(candidate));
  };
  for (const candidate of fewerSteps(sequence)) if (isWorthRunning(candidate)) yield candidate;
  for (const configs of simplerConfigs(root, resourceConfigs(sequence))) {
    const steps = sequence.steps.map((step) =>
      "config" in step && step.config ? { ...step, config: configs.shift() } : step,
    );
    const candidate = { ...sequence, steps } as ResourceCase;
    if (isWorthRunning(candidate)) yield candidate;
  }
}
