import type { Path } from "../values/Path.ts";
import type { Nesting } from "../values/Schema.ts";
import type { Type } from "../values/Type.ts";
import type { BigNumber, Unknown, Value } from "../values/Value.ts";

interface AttributeFlags {
  required?: boolean;
  optional?: boolean;
  computed?: boolean;
  sensitive?: boolean;
  writeOnly?: boolean;
  description?: string;
  /** A change replaces the object. Top-level attributes only; use `plan` for others. */
  forceNew?: boolean;
  /** A computed value that updates keep. Without this it is unknown in every plan that changes something. */
  stable?: boolean;
  /** Planned when the config has no value. Makes the attribute optional and computed. */
  default?: unknown;
}

export type AttributeDefinition = AttributeFlags &
  ({ type: Type } | { nesting: Exclude<Nesting, "group">; attributes: Record<string, AttributeDefinition> });

export interface BlockDefinition {
  attributes?: Record<string, AttributeDefinition>;
  blocks?: Record<string, BlockDefinition & { nesting: Nesting; minItems?: number; maxItems?: number }>;
}

// `U` is `Unknown` where values may be unknown, and `never` where they cannot be.
type OfType<T, U> = T extends "string"
  ? string
  : T extends "number"
    ? number | BigNumber
    : T extends "bool"
      ? boolean
      : T extends readonly ["list" | "set", infer E]
        ? (OfType<E, U> | null | U)[]
        : T extends readonly ["map", infer E]
          ? Record<string, OfType<E, U> | null | U>
          : T extends readonly ["object", infer A]
            ? { -readonly [K in keyof A]: OfType<A[K], U> | null | U }
            : Value;

type OfNested<N, U> = N extends { nesting: "list" | "set" }
  ? Values<N, U>[]
  : N extends { nesting: "map" }
    ? Record<string, Values<N, U>>
    : Values<N, U> | (N extends { nesting: "single" } ? null : never);

type OfAttribute<A, U> =
  | (A extends { type: infer T } ? OfType<T, U> : OfNested<A, U>)
  | (A extends { required: true } | { default: unknown } ? never : null)
  | U;

/** The values of a block definition, as TypeScript sees them. */
export type Values<B, U = never> = (B extends { attributes: infer A }
  ? { -readonly [K in keyof A]: OfAttribute<A[K], U> }
  : unknown) &
  (B extends { blocks: infer N } ? { -readonly [K in keyof N]: OfNested<N[K], U> | U } : unknown);

type Awaitable<T> = T | Promise<T>;
/** What a provider returns. It is converted to the schema's types, and what it leaves out is null. */
type Returned<B> = Partial<Values<B, Unknown>>;

export interface DataSourceDefinition<B = BlockDefinition> {
  schema: B;
  /** Throws a `Rejection` for a config that it does not accept. */
  validate?(config: Values<B, Unknown>): Awaitable<void>;
  read(request: { config: Values<B> }): Awaitable<Returned<B> | null>;
}

export interface ResourceDefinition<B = BlockDefinition> extends Omit<DataSourceDefinition<B>, "read"> {
  /** The version of the state schema. Default 0. */
  version?: number;
  /** Adjusts the default plan, which is in `planned`. */
  plan?(request: {
    prior: Values<B> | null;
    config: Values<B, Unknown>;
    planned: Values<B, Unknown>;
  }): Awaitable<{ planned?: Returned<B>; requiresReplace?: (string | Path)[] } | void>;
  create(request: { config: Values<B>; planned: Values<B, Unknown> }): Awaitable<Returned<B> | null>;
  /** Null means that the object is gone. Default: the state as it is. */
  read?(request: { state: Values<B> }): Awaitable<Returned<B> | null>;
  /** Without this, every change replaces the object. */
  update?(request: { prior: Values<B>; config: Values<B>; planned: Values<B, Unknown> }): Awaitable<Returned<B> | null>;
  delete?(request: { state: Values<B> }): Awaitable<unknown>;
  /** Returns enough of the state for `read` to find the rest. */
  import?(request: { id: string }): Awaitable<Returned<B>>;
  /** Converts the parsed state of an earlier `version`. */
  upgrade?(request: { version: number; state: Record<string, unknown> }): Awaitable<Returned<B>>;
}

/** An in-process provider. Throw a `Rejection` for an ordinary error; anything else that is thrown is a crash. */
export interface ProviderDefinition<R = Record<string, BlockDefinition>, D = R, C = BlockDefinition> {
  /** The schema of the provider config. */
  config?: C;
  configure?(config: Values<C>): Awaitable<void>;
  resources?: { [T in keyof R]: ResourceDefinition<R[T]> };
  dataSources?: { [T in keyof D]: DataSourceDefinition<D[T]> };
  stop?(): Awaitable<void>;
  close?(): Awaitable<void>;
}
