import type { Case } from "../config/Case.ts";
import type { Configuration, Node } from "../config/Configuration.ts";
import { expressionsIn } from "../config/Expression.ts";
import { nameOf } from "../config/NodeName.ts";
import { mapResourceConfigs, type ResourceCase } from "../config/ResourceCase.ts";
import { focusCase, toCase } from "../config/storedCase.ts";
import { SAFETY } from "../terraform/admit.ts";
import { equal } from "../values/equal.ts";
import type { InputObject } from "../values/Input.ts";
import { holdsSecret } from "../values/sensitive.ts";
import type { CaseSource } from "./CaseSource.ts";
import { withoutCost } from "./costly.ts";
import { createGenerator } from "./createGenerator.ts";
import type { GeneratorOptions } from "./Generator.ts";

export interface FocusOptions extends Omit<GeneratorOptions, "type"> {
  configuration: Configuration;
  /** The node whose config is generated. */
  focus: string;
}

/**
 * The cases that vary the config of one node. What it declares is where they start from, and its attributes that hold
 * an expression or a secret stay as they are. `validate` is given what a step would lay over the declared config.
 */
export function focusedSource({ configuration, focus, validate, ...options }: FocusOptions): Required<CaseSource> {
  const { config: declared } = configuration[focus] as Node;
  const { type } = nameOf(focus);
  const kept = Object.entries(declared).filter(
    ([name, value]) => expressionsIn(value).length > 0 || holdsSecret(options.block, [name]),
  );
  // Generators leave a reference alone.
  const values = Object.fromEntries(kept.map(([name, value]) => [name, value === null ? null : { $ref: name }]));
  const base: InputObject = { ...declared, ...values };
  const overlayOf = (config: InputObject): InputObject => {
    const names = Object.keys({ ...base, ...config }).filter(
      (name) => !(name in values) && !equal(base[name] ?? null, config[name] ?? null),
    );
    return Object.fromEntries(names.map((name) => [name, config[name] ?? null]));
  };
  const wholeOf = (overlay: InputObject): InputObject =>
    Object.fromEntries(Object.entries({ ...base, ...overlay }).filter(([, value]) => value !== null));
  const lift = (short: ResourceCase): Case => ({
    ...toCase(mapResourceConfigs(short, overlayOf), {}, focus),
    configuration,
  });
  const lower = (sequence: Case): ResourceCase => mapResourceConfigs(focusCase({ ...sequence, focus }), wholeOf);

  const pinned = Object.entries(options.hints.values ?? {}).filter(([path]) => !(path.split(".")[0]! in values));
  const hints = { examples: [base], values: { ...Object.fromEntries(pinned), ...values } };
  const generator = createGenerator({ ...options, type, hints, validate: (config) => validate(overlayOf(config)) });
  // A large value may rightly take long, which only a check of the type alone can tell from a hang.
  const facts = { backend: options.backend, pinned: pinned.map(([path]) => path) };
  const affordable = (sequence: Case): Case => withoutCost(sequence, () => facts);
  return {
    next: () => generator.next().then((short) => short && affordable(lift(short))),
    observe: (sequence, results) =>
      generator.observe(
        lower(sequence),
        // The provider never saw what was held back, so that says nothing of it.
        results.filter(({ node, stage }) => node === focus && stage !== SAFETY),
      ),
    *shrink(sequence) {
      for (const short of generator.shrink(lower(sequence))) yield lift(short);
    },
    avoid: (sequence, slow, again) => generator.avoid(lower(sequence), slow, again),
    explains: (sequence) => generator.explains(lower(sequence)),
    coverage: () => new Map([[type, generator.coverage()]]),
  };
}
