import type { Configuration } from "../../config/Configuration.ts";
import { sampler } from "../../constraints/sampler.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import { cached } from "../../values/cached.ts";
import type { InputObject } from "../../values/Input.ts";
import { schemaOf, type Block, type ProviderSchema } from "../../values/Schema.ts";
import { pinValues } from "../applyHints.ts";
import type { GeneratorOptions } from "../Generator.ts";
import { rootOf } from "../rootOf.ts";
import { Catalogue, type Sample } from "./Catalogue.ts";
import type { Parent } from "./Family.ts";

/** What the cases of one type are generated in. */
export interface TypeSetting {
  focus: GeneratorOptions;
  schema: ProviderSchema;
  /** The user's own parents, which every case has. */
  fixture: Configuration;
  /** True if the user lets objects of the type be made as parents. */
  allows(type: string): boolean;
  /** For a parent of the type. */
  optionsOf(type: string): GeneratorOptions;
  /** False for a type that the candidate of a gate no longer has. */
  survives(type: string): boolean;
  /** Is told of each configuration before a case has it. */
  onConfiguration(configuration: Configuration): void;
}

/** What is known of a provider's types, for finding the parents of one. */
export interface Ground extends Pick<TypeSetting, "allows" | "optionsOf"> {
  catalogue: Catalogue;
  /** Set if configs are only validated. No parent is made then, and the manual stands in for them. */
  standIns?: GeneratorOptions["manual"];
  /** Every resource type, sorted. */
  types: string[];
  /** Undefined if the provider has no such type. */
  blockOf(type: string): Block | undefined;
  /** A type's schema, for what its names and descriptions say and what the user has pinned. Nothing is learnt in it. */
  rootOf(type: string): SchemaPart;
}

/** A config to start from. Its references lead to parents of the family. */
export interface Seed {
  config: InputObject;
  /** The same before it was given the placeholder. */
  written: InputObject;
  /** Parents that must be there first. */
  after: Parent[];
}

/** Where the parents of a seed go. */
export interface Nursery {
  /** Parents that are alike and have the same `role` are one. */
  raise(type: string, seed: Seed, sample: Sample | undefined, role: string): Parent;
  /** Notes a type that would have been made if the user had allowed it. */
  lacks(type: string): void;
}

export function groundOf({ focus, schema, allows, optionsOf }: TypeSetting): Ground {
  const roots = new Map<string, SchemaPart>();
  const blockOf = (type: string): Block | undefined => schemaOf(schema, type)?.block;
  const isAllowed = (type: string): boolean => !focus.validateOnly && allows(type);
  function pinnedRoot(type: string): SchemaPart {
    const root = rootOf({ ...focus, type, block: blockOf(type)! });
    const options = type === focus.type ? focus : isAllowed(type) && optionsOf(type);
    if (options) pinValues(root, options, sampler(options.seed));
    return root;
  }
  return {
    catalogue: Catalogue.of(focus.manual),
    standIns: focus.validateOnly ? focus.manual : undefined,
    types: Object.keys(schema.resources).sort(),
    blockOf,
    rootOf: (type) => cached(roots, type, () => pinnedRoot(type)),
    allows: isAllowed,
    optionsOf,
  };
}
