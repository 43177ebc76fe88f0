import type { Method, ReplyOf, RequestOf } from "../provider/METHODS.ts";
import type { Diagnostic, ObjectState, Target } from "../provider/Reply.ts";
import { escapeKey } from "../values/escapeKey.ts";
import type { Path } from "../values/Path.ts";
import { bareType, isDataSource, schemaOf, type ProviderSchema, type ResourceSchema } from "../values/Schema.ts";
import type { Type } from "../values/Type.ts";
import type { Value } from "../values/Value.ts";
import { decodeValue } from "./decodeValue.ts";
import { encodeValue } from "./encodeValue.ts";
import type { RpcName } from "./messages.ts";
import {
  textOf,
  type WireDiagnostic,
  type WireIdentity,
  type WirePath,
  type WireReply,
  type WireValue,
} from "./wire.ts";

/** One call as the protocol has it. */
export interface Exchange<M extends Method> {
  rpc: RpcName;
  message: object;
  /** Reads the reply, but for its diagnostics. Throws if a value does not fit the schema. */
  read(reply: WireReply): Omit<ReplyOf<M>, "diagnostics">;
}

type Translations = { [M in Method]: (schema: ProviderSchema, request: RequestOf<M>) => Exchange<M> };

const client_capabilities = { write_only_attributes_allowed: true };
/** The version of core that we claim to be. */
const terraform_version = "1.13.0";
const NULL = { msgpack: encodeValue("string", null) };
const nothing = (): object => ({});

/** A config or state is sent in several calls, and to the twin. Nothing changes a value once it is made. */
const encoded = new WeakMap<object, { type: Type; msgpack: Uint8Array }>();

/** Encodes and decodes the values of one resource type. */
class Codec {
  readonly #resource: ResourceSchema;
  readonly #name: string;
  readonly #meta?: object;

  constructor(schema: ProviderSchema, { type }: Pick<Target, "type">) {
    const resource = schemaOf(schema, type);
    if (!resource) throw new Error(`the provider has no type ${type}`);
    this.#resource = resource;
    this.#name = bareType(type);
    this.#meta = schema.providerMeta && NULL;
  }

  /** Adds the fields that every request about the type may have. */
  message(fields: Record<string, unknown>): object {
    fields.type_name = this.#name;
    fields.client_capabilities = client_capabilities;
    fields.provider_meta = this.#meta;
    return fields;
  }

  encode(value: Value): object {
    if (value === null) return NULL;
    const { type } = this.#resource.block;
    let known = encoded.get(value as object);
    if (known?.type !== type) encoded.set(value as object, (known = { type, msgpack: encodeValue(type, value) }));
    return known;
  }

  decode(wire: WireValue | null | undefined): Value {
    return decodeValue(this.#resource.block.type, wire);
  }

  encodeIdentity(identity: Value): object | undefined {
    const type = this.#resource.identity?.type;
    return type && identity !== null ? { identity_data: { msgpack: encodeValue(type, identity) } } : undefined;
  }

  decodeIdentity(wire: WireIdentity | null | undefined): Value {
    const type = this.#resource.identity?.type;
    return type ? decodeValue(type, wire?.identity_data) : null;
  }

  decodeObject(state: WireValue | null | undefined, bytes?: Uint8Array, identity?: WireIdentity | null): ObjectState {
    return { state: this.decode(state), private: textOf(bytes, "base64"), identity: this.decodeIdentity(identity) };
  }
}

/** How each call of the provider interface is put to a plugin. protobufjs takes base64 text for bytes. */
export const pluginCalls: Translations = {
  validateProvider: (schema, { config }) => ({
    rpc: "validateProvider",
    message: { config: { msgpack: encodeValue(schema.provider.type, config) } },
    read: nothing,
  }),
  configure: (schema, { config }) => ({
    rpc: "configure",
    message: { terraform_version, client_capabilities, config: { msgpack: encodeValue(schema.provider.type, config) } },
    read: nothing,
  }),
  validate(schema, request) {
    const codec = new Codec(schema, request);
    const message = codec.message({ config: codec.encode(request.config) });
    return { rpc: isDataSource(request.type) ? "validateData" : "validate", message, read: nothing };
  },
  diff(schema, request) {
    const codec = new Codec(schema, request);
    return {
      rpc: "diff",
      message: codec.message({
        prior_state: codec.encode(request.prior),
        proposed_new_state: codec.encode(request.proposed),
        config: codec.encode(request.config),
        prior_private: request.private,
        prior_identity: codec.encodeIdentity(request.identity),
      }),
      read: (reply) => ({
        planned: codec.decode(reply.planned_state),
        requiresReplace: reply.requires_replace?.map(decodePath) ?? [],
        private: textOf(reply.planned_private, "base64"),
        identity: codec.decodeIdentity(reply.planned_identity),
        legacy: reply.legacy_type_system ?? false,
      }),
    };
  },
  apply(schema, request) {
    const codec = new Codec(schema, request);
    return {
      rpc: "apply",
      message: codec.message({
        prior_state: codec.encode(request.prior),
        planned_state: codec.encode(request.planned),
        config: codec.encode(request.config),
        planned_private: request.private,
        planned_identity: codec.encodeIdentity(request.identity),
      }),
      read: (reply) =>
        Object.assign(codec.decodeObject(reply.new_state, reply.private, reply.new_identity), {
          legacy: reply.legacy_type_system ?? false,
        }),
    };
  },
  refresh(schema, request) {
    const codec = new Codec(schema, request);
    return {
      rpc: "refresh",
      message: codec.message({
        current_state: codec.encode(request.state),
        private: request.private,
        current_identity: codec.encodeIdentity(request.identity),
      }),
      read: (reply) => codec.decodeObject(reply.new_state, reply.private, reply.new_identity),
    };
  },
  upgrade(schema, request) {
    const codec = new Codec(schema, request);
    return {
      rpc: "upgrade",
      message: codec.message({ version: request.version, raw_state: { json: Buffer.from(request.json) } }),
      read: (reply) => ({ state: codec.decode(reply.upgraded_state) }),
    };
  },
  upgradeIdentity(schema, request) {
    const codec = new Codec(schema, request);
    return {
      rpc: "upgradeIdentity",
      message: codec.message({ version: request.version, raw_identity: { json: Buffer.from(request.json) } }),
      read: (reply) => ({ identity: codec.decodeIdentity(reply.upgraded_identity) }),
    };
  },
  import: (schema, request) => ({
    rpc: "import",
    message: new Codec(schema, request).message({ id: request.id }),
    read: (reply) => ({
      objects: (reply.imported_resources ?? []).map(({ type_name: type, state, private: bytes, identity }) => ({
        type,
        ...new Codec(schema, { type }).decodeObject(state, bytes, identity),
      })),
    }),
  }),
  read(schema, request) {
    const codec = new Codec(schema, request);
    return {
      rpc: "read",
      message: codec.message({ config: codec.encode(request.config) }),
      read: (reply) => ({ state: codec.decode(reply.state) }),
    };
  },
};

function decodePath(path: WirePath | null): Path {
  return (path?.steps ?? []).map((step) => {
    if (step.selector === "element_key_int") return Number(step.element_key_int);
    if (step.selector === "element_key_string") return { key: escapeKey(step.element_key_string) };
    return escapeKey(step.attribute_name);
  });
}

export function decodeDiagnostic({ severity, summary, detail, attribute, status }: WireDiagnostic): Diagnostic {
  return {
    severity: severity === 1 ? "error" : "warning",
    summary,
    detail,
    path: decodePath(attribute),
    ...(status !== undefined && { status }),
  };
}
