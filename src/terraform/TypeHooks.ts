import type { Action } from "../rules/Fault.ts";
import type { ValueObject } from "../values/Value.ts";

/** An object as it stands after a step. */
export interface Snapshot {
  config: ValueObject;
  state: ValueObject;
}

/** What an invariant sees after each apply that changed something, and after each data source read. */
export interface InvariantContext extends Snapshot {
  /** Null for a data source. */
  plan: { action: Action; prior: ValueObject | null; planned: ValueObject } | null;
}

/** What a user knows about the objects of one resource type or data source. */
export interface TypeHooks {
  /** The ID that imports an object: a function, or a template such as `"{database}.{name}"`. Makes `import-diff` an error. */
  importId?: string | ((snapshot: Snapshot) => string | Promise<string>);
  /** Attribute paths that an import is not expected to restore. */
  importIgnore?: string[];
  /** Named ways to change or delete an object behind the provider's back. One that returns false changed nothing. */
  drift?: Record<string, (snapshot: Snapshot) => unknown>;
  /** The objects live in a backend, so after a destroy a refresh of the old state must find nothing. */
  remote?: boolean;
  /** Named conditions. One is broken if it returns false or throws. */
  invariants?: Record<string, (context: InvariantContext) => unknown>;
}

/** An attribute's place in an `importId` template, such as `{name}`. */
export const ID_FIELD = /\{(\w+)\}/g;
