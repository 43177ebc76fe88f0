import { resourceConfigs } from "../../src/config/ResourceCase.ts";
import { expandUnique } from "../../src/config/unique.ts";
import { createGenerator } from "../../src/generate/createGenerator.ts";
import { configErrors } from "../../src/provider/configErrors.ts";
import { defineBlock } from "../../src/provider/defineBlock.ts";
import { allKnown } from "../../src/values/allKnown.ts";
import { mapLeaves } from "../../src/values/Input.ts";
import { toConfig } from "../../src/values/toConfig.ts";

export const PREFIX = "tfs1abcdef";

export const required = (type = "string", description = "") => ({ type, required: true, description });
export const optional = (type = "string", description = "") => ({ type, optional: true, description });

/** A diagnostic. The path is dotted, with numbers for indexes. */
export function error(path, summary, detail = "") {
  const steps = path ? path.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step)) : [];
  return { severity: "error", summary, detail, path: steps };
}

/**
 * A generator over a schema, driven as a check drives it. `validate` and `apply` take a config as the provider sees
 * it, and return its errors; anything falsy among them is dropped.
 */
export function harness(schema, { validate = () => [], apply = () => [], state = () => null, ...options } = {}) {
  const block = defineBlock(schema.attributes || schema.blocks ? schema : { attributes: schema });
  const resolve = (input) => mapLeaves(input, (leaf) => (leaf?.$ref || leaf?.$variable ? "resolved" : leaf));
  const seen = (input) => toConfig(block, expandUnique(resolve(input), PREFIX), "apply");
  const errorsOf = (input) => [...configErrors(block, seen(input)), ...validate(seen(input)).filter(Boolean)];
  const validated = [];
  const generator = createGenerator({
    type: "test_thing",
    block,
    seed: 1,
    hints: {},
    backend: false,
    validateOnly: false,
    steps: { import: false, drift: [], handover: false, createBeforeDestroy: false },
    validate: async (input) => (validated.push(input), errorsOf(input)),
    ...options,
  });

  async function run(count) {
    const cases = [];
    while (cases.length < count) {
      const sequence = await generator.next();
      if (!sequence) break;
      const results = [];
      for (const [step, { config }] of sequence.steps.entries()) {
        if (!config) continue;
        const errors = apply(seen(config)).filter(Boolean);
        results.push({ step, errors, state: errors.length > 0 ? null : (state(seen(config)) ?? seen(config)) });
        if (errors.length > 0) break;
      }
      generator.observe(sequence, results);
      cases.push(sequence);
    }
    return cases;
  }

  /** Shrinks greedily while `fails` holds. Every candidate that was offered is added to `offered`. */
  function shrink(sequence, fails, offered = []) {
    for (const candidate of generator.shrink(sequence)) {
      offered.push(candidate);
      const isValid = resourceConfigs(candidate).every((config) => errorsOf(config).length === 0);
      if (isValid && fails(candidate)) return shrink(candidate, fails, offered);
    }
    return sequence;
  }

  return { generator, block, run, shrink, seen, errorsOf, validated };
}

/** The configs of some cases, with their unknowns known. */
export const configsIn = (cases) => cases.flatMap(resourceConfigs).map(allKnown);

/** Each pair of configs that follow one another, as written. */
export const updatesIn = (cases) =>
  cases.map(resourceConfigs).flatMap((configs) => configs.slice(1).map((after, index) => [configs[index], after]));
