import { resourceConfigs, type ResourceCase, type ResourceStep } from "../config/ResourceCase.ts";
import { sizeRange } from "../constraints/ordinaryValue.ts";
import {
  entriesOf,
  filledIn,
  getAt,
  holdsReference,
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

type Edit = (config: InputObject, index: number) => InputObject;

function edited(sequence: ResourceCase, edit: Edit): ResourceCase {
  let index = 0;
  const steps = sequence.steps.map((step) =>
    "config" in step && step.config ? { ...step, config: edit(step.config, index++) } : step,
  );
  return { ...sequence, steps };
}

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

function isRemovable(config: InputObject, { part, place, value }: Filled): boolean {
  const parent = part.parent as SchemaPart;
  if (part.isPinned || holdsReference(value) || parent.kind === "tuple") return false;
  if (part.isField) return !isRequired(part);
  return (
    entriesOf(getAt(config, place.slice(0, -1)) ?? null).length >
    Math.max(sizeRange(parent)[0], parent.traits.block ? 1 : 0)
  );
}

function replacements({ part, value }: Filled): Iterable<Input> {
  if (part.arbitrary) return part.arbitrary.shrink(known(value));
  return part.isLeaf && !part.isPinned && !holdsReference(value) && known(value) !== null
    ? simplerValues(part, known(value))
    : [];
}

function* simplerConfigs(root: SchemaPart, configs: InputObject[]): Iterable<Edit> {
  const all = configs.flatMap((config, index) =>
    filledIn(root, config).map((filled) => ({ ...filled, config, index })),
  );
  const only =
    (index: number, edit: Edit): Edit =>
    (config, at) =>
      at === index ? edit(config, at) : config;
  const removable = all.filter((filled) => isRemovable(filled.config, filled));
  const without =
    (some: Filled[]): Edit =>
    (config) =>
      some.reduce(
        (result, one) =>
          getAt(result, one.place) !== undefined &&
          isRemovable(result, { ...one, value: getAt(result, one.place) ?? null })
            ? setAt(result, one.place, undefined)
            : result,
        config,
      );

  // A fault seldom needs more than one or two attributes, so halves go before single ones.
  const outer = [
    ...new Map(removable.filter(({ place }) => place.length === 1).map((one) => [one.part, one])).values(),
  ];
  if (outer.length > 2) yield* [outer, outer.slice(0, outer.length >> 1), outer.slice(outer.length >> 1)].map(without);
  for (const one of removable) yield without([one]);
  for (const { place, value, index } of all) {
    if (isUnknownInput(value)) yield only(index, (config) => setAt(config, place, value.$unknown));
  }
  for (const one of removable) yield only(one.index, without([one]));

  for (const everywhere of [true, false]) {
    for (const filled of all) {
      for (const simpler of replacements(filled)) {
        const replace: Edit = (config) => {
          const old = getAt(config, filled.place);
          if (old === undefined || !equal(known(old), known(filled.value))) return config;
          return setAt(config, filled.place, isUnknownInput(old) ? { $unknown: simpler } : simpler);
        };
        if (simpler !== null) yield everywhere ? replace : only(filled.index, replace);
      }
    }
  }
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
  for (const edit of simplerConfigs(root, resourceConfigs(sequence))) {
    const candidate = edited(sequence, edit);
    if (isWorthRunning(candidate)) yield candidate;
  }
}
