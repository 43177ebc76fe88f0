import { hasProvider, nameOf } from "../../config/NodeName.ts";
import { referenceOf } from "../../config/references.ts";
import { nounsOf } from "../../constraints/ownership/ownName.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import type { Manual } from "../../repository/Manual.ts";
import { cached } from "../../values/cached.ts";
import { mapLeaves, type Input } from "../../values/Input.ts";
import { bareType } from "../../values/Schema.ts";
import { bestFirst, kinship } from "../seeds/kinship.ts";
import { standInFor } from "./standInFor.ts";

/** A value that an example gives to an attribute. */
export interface GivenValue {
  type: string;
  /** The name of the block around the attribute. Empty at the top level. */
  outer: string;
  /** For a reference, its stand-in. */
  value: Input | undefined;
  isReference: boolean;
}

const all = new WeakMap<Manual, Usages>();

/** What the examples of a manual give to attributes, by the attributes' names. */
export class Usages {
  readonly #byName = new Map<string, GivenValue[]>();
  /** What examples call their objects. */
  readonly names = new Set<Input>();
  /** The types that the manual knows, by each ending of their names: `role` and `auth_role` for `x_auth_role`. */
  readonly #byNoun = new Map<string, string[]>();

  private constructor(manual: Manual) {
    const types = new Set([...manual.pages.keys(), ...manual.importIds.keys()].map(bareType));
    for (const { configuration } of manual.examples)
      for (const [address, { config }] of Object.entries(configuration)) {
        if (!hasProvider(nameOf(address))) continue;
        const { type } = nameOf(address);
        types.add(bareType(type));
        mapLeaves(config, (leaf, path) => {
          const [name = "", outer = ""] = path.filter((step) => typeof step === "string").reverse();
          const reference = referenceOf(leaf);
          const value = reference
            ? standInFor(manual, configuration, reference)
            : typeof leaf === "object"
              ? undefined
              : leaf;
          if (name.startsWith("$")) return leaf;
          cached(this.#byName, name, () => []).push({ type, outer, value, isReference: reference !== undefined });
          if (name === "name" && path.length <= 3 && value !== undefined) this.names.add(value);
          return leaf;
        });
      }
    for (const type of types) for (const noun of nounsOf(type)) cached(this.#byNoun, noun, () => []).push(type);
  }

  static of(manual: Manual): Usages {
    return cached(all, manual, () => new Usages(manual));
  }

  /** Those of the closest types come first, and among them those in a block of the same name. */
  of({ name, field, context: { type = "" } }: SchemaPart): GivenValue[] {
    const [outer, provider] = [field.parent?.name ?? "", `${bareType(type).split("_")[0]}_`];
    const own = (this.#byName.get(name) ?? []).filter((usage) => bareType(usage.type).startsWith(provider));
    const closeness = new Map<string, number>();
    return bestFirst(
      own,
      (usage) => cached(closeness, usage.type, () => kinship(type, usage.type)) + (usage.outer === outer ? 0.5 : 0),
    );
  }

  /** The types that are called by a noun, the closest to a type first. */
  typesCalled(noun: string, near: string): string[] {
    return bestFirst(this.#byNoun.get(noun) ?? [], (type) => kinship(near, type) - type.length / 200);
  }
}
