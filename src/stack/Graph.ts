import type { Selector } from "../config/parseAddress.ts";
import type { InputObject } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import type { ProviderSchema } from "../values/Schema.ts";
import type { Declaration } from "./Declaration.ts";

/** What a `$ref` stands for. */
export interface Link {
  /** The address of a node, or `self` or `count.index`. */
  target: string;
  /** Which of its instances. Unset for the only one. */
  instance?: number | Selector["select"];
  path: Path;
}

/**
 * Something that a walk visits. A `value` is an output or a module's input, held as the attribute `value` of its
 * config. A `module` stands for all its members, and does nothing.
 */
export interface Node {
  kind: "resource" | "data" | "value" | "module";
  address: string;
  /** The module that holds it. */
  module: string;
  name: string;
  /** A resource type or `data.TYPE`. Empty for the other kinds. */
  type: string;
  declaration: Declaration;
  /** 0 once a step has removed it. */
  count: number;
  config: InputObject;
  /** Expected values by attribute path. */
  expect: InputObject;
  provisioners: { type: string; config: InputObject }[];
  /** Asked for by its manifest, or by something that depends on it. */
  createBeforeDestroy: boolean;
  /** By the text of each `$ref`. */
  links: Map<string, Link>;
  dependencies: string[];
  /** Set by `bindProviders`, where there is a type. */
  provider?: { name: string; schema: ProviderSchema };
  /** A step has changed its config or count, or that of something that it depends on. */
  altered?: boolean;
}

/** The nodes of a stack, each after all that it depends on. */
export type Graph = readonly Node[];
