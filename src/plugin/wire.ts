// Decoded messages. protobufjs fills in absent scalars and lists, and leaves absent messages null.

/** protobufjs gives an int64 as an object that converts with `Number`. */
type Int64 = number | { toString(): string };

export interface WireValue {
  msgpack: Uint8Array;
  json: Uint8Array;
}

export interface WirePath {
  steps: {
    selector?: "attribute_name" | "element_key_string" | "element_key_int";
    attribute_name: string;
    element_key_string: string;
    element_key_int: Int64;
  }[];
}

export interface WireDiagnostic {
  severity: number;
  summary: string;
  detail: string;
  attribute: WirePath | null;
  /** Never on the wire: the gRPC status that it stands for. */
  status?: number;
}

export interface WireIdentity {
  identity_data: WireValue | null;
}

export interface WireAttribute {
  name: string;
  type: Uint8Array;
  description: string;
  required: boolean;
  optional: boolean;
  computed: boolean;
  sensitive: boolean;
  deprecated: boolean;
  write_only: boolean;
  nested_type?: { attributes: WireAttribute[]; nesting: number } | null;
}

export interface WireBlock {
  attributes: WireAttribute[];
  block_types?: { type_name: string; block: WireBlock | null; nesting: number; min_items: Int64; max_items: Int64 }[];
}

export interface WireSchema {
  version: Int64;
  block: WireBlock | null;
}

export interface WireProviderSchema {
  provider: WireSchema | null;
  provider_meta: WireSchema | null;
  resource_schemas: Record<string, WireSchema>;
  data_source_schemas: Record<string, WireSchema>;
  server_capabilities: { plan_destroy: boolean; get_provider_schema_optional: boolean } | null;
}

export interface WireIdentitySchemas {
  identity_schemas?: Record<string, { version: Int64; identity_attributes: { name: string; type: Uint8Array }[] }>;
}

/** The fields of all other replies. Each reply has only its own. */
export interface WireReply {
  diagnostics: WireDiagnostic[];
  upgraded_state?: WireValue | null;
  upgraded_identity?: WireIdentity | null;
  state?: WireValue | null;
  new_state?: WireValue | null;
  new_identity?: WireIdentity | null;
  private?: Uint8Array;
  planned_state?: WireValue | null;
  planned_identity?: WireIdentity | null;
  planned_private?: Uint8Array;
  requires_replace?: WirePath[];
  legacy_type_system?: boolean;
  imported_resources?: {
    type_name: string;
    state: WireValue | null;
    private: Uint8Array;
    identity: WireIdentity | null;
  }[];
  Error?: string;
}

export function textOf(bytes: Uint8Array | undefined, encoding: "utf8" | "base64" = "utf8"): string {
  return bytes?.length ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString(encoding) : "";
}
