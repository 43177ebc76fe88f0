import type { Input, InputObject } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";

/**
 * One declaration. Its inputs may hold expressions. An output, a local value or a module's input has its value as the
 * attribute `value` of its config.
 */
export interface Node {
  config: InputObject;
  /** Needed only where several providers have the type. */
  provider?: string;
  /** A number, or an expression that is known at plan. */
  count?: Input;
  /** A map or a set of strings, or an expression that is known at plan. */
  forEach?: Input;
  /** The addresses of further nodes that must come first. */
  dependsOn?: string[];
  createBeforeDestroy?: boolean;
  /** Paths such as `tags["a"]`, at which an update keeps what the object has. */
  ignoreChanges?: string[] | "all";
  /** Resources, or attributes of them, whose change replaces this one. Written as a `$ref` is. */
  replaceTriggeredBy?: string[];
  /** Expected values by attribute path. */
  expect?: InputObject;
  provisioners?: { type: string; config: InputObject }[];
  /** For an output: its value is a secret. */
  sensitive?: boolean;
  /** It is a parent that no user wrote, so it is sent only if its object is ours. */
  generated?: true;
}

/**
 * Nodes by address, in the order of their declaration: `TYPE.NAME`, `data.TYPE.NAME`, `output.NAME` and `local.NAME`.
 * Inside a module they start with `module.NAME.`, and `var.NAME` is an input. A module's own address is a node that
 * depends on all its members.
 */
export type Configuration = Record<string, Node>;

/** What a configuration says of one provider. */
export interface ProviderDeclaration {
  /** A path or an address. */
  source?: string;
  /** It may hold a `$variable`, and no other expression. */
  config?: InputObject;
}

/** Names the file and line of a node, or of a field of it such as `["config", "name"]`. */
export type Places = (address: string, field?: Path) => string | undefined;
