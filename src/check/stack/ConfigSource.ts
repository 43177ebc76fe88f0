import { resourceConfigs, type ResourceCase } from "../../config/ResourceCase.ts";
import { withoutCost } from "../../generate/costly.ts";
import { createGenerator } from "../../generate/createGenerator.ts";
import type { Generator, GeneratorOptions } from "../../generate/Generator.ts";
import type { Diagnostic } from "../../provider/Provider.ts";
import { blockOf } from "../../stack/blockOf.ts";
import { expressionsIn } from "../../stack/expressions.ts";
import type { Node } from "../../stack/Graph.ts";
import { equal } from "../../values/equal.ts";
import type { InputObject } from "../../values/Input.ts";
import { holdsSecret } from "./shownBlocks.ts";

/** Generated configs of one resource, each as the attributes in which it differs from the manifest's. */
export interface Changes {
  list: InputObject[];
  /** Takes the errors of the first few, in order; an empty list for one that was applied. */
  observe(errors: Diagnostic[][]): void;
}

/** Varies the config of one resource of a stack. Attributes that hold an expression or a secret stay as declared. */
export class ConfigSource {
  readonly #node: Node;
  /** The declared config, with a reference, which generators leave alone, in each attribute that must stay. */
  readonly #base: InputObject;
  readonly #generator: Generator;

  /** @param validate Gives the errors of the declared config with some attributes changed. */
  constructor(node: Node, { validate, ...options }: Pick<GeneratorOptions, "seed" | "backend" | "validate">) {
    const block = blockOf(node);
    const kept = Object.entries(node.config).filter(
      ([name, value]) => expressionsIn(value).length > 0 || holdsSecret(block, [name]),
    );
    const values = Object.fromEntries(kept.map(([name, value]) => [name, value === null ? null : { $ref: name }]));
    this.#node = node;
    this.#base = { ...node.config, ...values };
    this.#generator = createGenerator({
      ...options,
      type: node.type,
      block,
      hints: { examples: [this.#base], values },
      validateOnly: false,
      steps: { import: false, drift: [], handover: false, createBeforeDestroy: false },
      validate: (config) => validate(this.#changesOf(config)),
    });
  }

  async next(): Promise<Changes> {
    const sequence = await this.#generator.next();
    if (!sequence) return { list: [], observe() {} };
    const asked = resourceConfigs(sequence).map((config) => this.#changesOf(config));
    // A large value may rightly take long, which only a check of the type alone can tell from a hang.
    const list = resourceConfigs(withoutCost(this.#toCase(asked)));
    const steps = sequence.steps.flatMap((step, index) => ("config" in step ? [index] : []));
    const observe = (all: Diagnostic[][]): void => {
      const results = all
        .slice(0, steps.length)
        .map((errors, index) => ({ step: steps[index] as number, errors, state: null }));
      if (results.length > 0 && equal(list, asked)) this.#generator.observe(sequence, results);
    };
    return { list, observe };
  }

  /** The same attributes with simpler values. */
  *simpler(changes: InputObject): Iterable<InputObject> {
    for (const candidate of this.#generator.shrink(this.#toCase([this.#whole(changes)]))) {
      const own = this.#changesOf(resourceConfigs(candidate)[0] as InputObject);
      if (Object.keys(own).every((name) => name in changes)) yield own;
    }
  }

  /** Steers away from whatever makes this shrunk series of changes faulty. */
  avoid(list: InputObject[]): void {
    this.#generator.avoid(this.#toCase(list.map((changes) => this.#whole(changes))));
  }

  #whole(changes: InputObject): InputObject {
    return Object.fromEntries(Object.entries({ ...this.#base, ...changes }).filter(([, value]) => value !== null));
  }

  #toCase(configs: InputObject[]): ResourceCase {
    return { format: 1, resource: this.#node.type, steps: configs.map((config) => ({ op: "apply", config })) };
  }

  #changesOf(config: InputObject): InputObject {
    const base = this.#base;
    const names = Object.keys({ ...base, ...config }).filter(
      (name) => expressionsIn(base[name] ?? null).length === 0 && !equal(base[name] ?? null, config[name] ?? null),
    );
    return Object.fromEntries(names.map((name) => [name, config[name] ?? null]));
  }
}
