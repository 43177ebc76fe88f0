import protobuf from "protobufjs/light.js";

export type ProtocolVersion = 5 | 6;

/**
 * The protocol's messages, with only the fields that we use. A field is `number name type`; `[]` marks a repeated
 * one and `{}` a map from strings. Enums are read as `int32`.
 */
function declarations(version: ProtocolVersion): Record<string, string> {
  return {
    Empty: "",
    DynamicValue: "1 msgpack bytes, 2 json bytes",
    Diagnostic: "1 severity int32, 2 summary string, 3 detail string, 4 attribute AttributePath",
    AttributePath: "1 steps []Step",
    Step: "1 attribute_name string, 2 element_key_string string, 3 element_key_int int64",
    RawState: "1 json bytes",
    Identity: "1 identity_data DynamicValue",
    ClientCapabilities: "2 write_only_attributes_allowed bool",
    ServerCapabilities: "1 plan_destroy bool, 2 get_provider_schema_optional bool",
    Schema: "1 version int64, 2 block Block",
    Block: "2 attributes []Attribute, 3 block_types []NestedBlock",
    Attribute: `1 name string, 2 type bytes, 3 description string, 4 required bool, 5 optional bool, 6 computed bool,
      7 sensitive bool, 9 deprecated bool,
      ${version === 5 ? "10 write_only bool" : "10 nested_type NestedObject, 11 write_only bool"}`,
    NestedObject: "1 attributes []Attribute, 3 nesting int32",
    NestedBlock: "1 type_name string, 2 block Block, 3 nesting int32, 4 min_items int64, 5 max_items int64",
    IdentitySchema: "1 version int64, 2 identity_attributes []IdentityAttribute",
    IdentityAttribute: "1 name string, 2 type bytes, 3 required_for_import bool",
    SchemaReply: `1 provider Schema, 2 resource_schemas {}Schema, 3 data_source_schemas {}Schema,
      4 diagnostics []Diagnostic, 5 provider_meta Schema, 6 server_capabilities ServerCapabilities`,
    IdentitySchemasReply: "1 identity_schemas {}IdentitySchema",
    DiagnosticsReply: "1 diagnostics []Diagnostic",
    ValidateProviderRequest: "1 config DynamicValue",
    ValidateProviderReply: "2 diagnostics []Diagnostic",
    ConfigureRequest: "1 terraform_version string, 2 config DynamicValue, 3 client_capabilities ClientCapabilities",
    ValidateRequest: "1 type_name string, 2 config DynamicValue, 3 client_capabilities ClientCapabilities",
    ValidateDataRequest: "1 type_name string, 2 config DynamicValue",
    UpgradeRequest: "1 type_name string, 2 version int64, 3 raw_state RawState",
    UpgradeReply: "1 upgraded_state DynamicValue, 2 diagnostics []Diagnostic",
    UpgradeIdentityRequest: "1 type_name string, 2 version int64, 3 raw_identity RawState",
    UpgradeIdentityReply: "1 upgraded_identity Identity, 2 diagnostics []Diagnostic",
    RefreshRequest: `1 type_name string, 2 current_state DynamicValue, 3 private bytes, 4 provider_meta DynamicValue,
      5 client_capabilities ClientCapabilities, 6 current_identity Identity`,
    RefreshReply: "1 new_state DynamicValue, 2 diagnostics []Diagnostic, 3 private bytes, 5 new_identity Identity",
    DiffRequest: `1 type_name string, 2 prior_state DynamicValue, 3 proposed_new_state DynamicValue,
      4 config DynamicValue, 5 prior_private bytes, 6 provider_meta DynamicValue,
      7 client_capabilities ClientCapabilities, 8 prior_identity Identity`,
    DiffReply: `1 planned_state DynamicValue, 2 requires_replace []AttributePath, 3 planned_private bytes,
      4 diagnostics []Diagnostic, 5 legacy_type_system bool, 7 planned_identity Identity`,
    ApplyRequest: `1 type_name string, 2 prior_state DynamicValue, 3 planned_state DynamicValue, 4 config DynamicValue,
      5 planned_private bytes, 6 provider_meta DynamicValue, 7 planned_identity Identity`,
    ApplyReply: `1 new_state DynamicValue, 2 private bytes, 3 diagnostics []Diagnostic, 4 legacy_type_system bool,
      5 new_identity Identity`,
    ImportRequest: "1 type_name string, 2 id string, 3 client_capabilities ClientCapabilities",
    ImportReply: "1 imported_resources []ImportedResource, 2 diagnostics []Diagnostic",
    ImportedResource: "1 type_name string, 2 state DynamicValue, 3 private bytes, 4 identity Identity",
    ReadRequest: `1 type_name string, 2 config DynamicValue, 3 provider_meta DynamicValue,
      4 client_capabilities ClientCapabilities`,
    ReadReply: "1 state DynamicValue, 2 diagnostics []Diagnostic",
    StopReply: "1 Error string",
  };
}

/** Request, reply, the call's name in protocol 6, and its name in protocol 5 where that differs. */
const RPCS = {
  schema: ["Empty", "SchemaReply", "GetProviderSchema", "GetSchema"],
  identitySchemas: ["Empty", "IdentitySchemasReply", "GetResourceIdentitySchemas"],
  validateProvider: [
    "ValidateProviderRequest",
    "ValidateProviderReply",
    "ValidateProviderConfig",
    "PrepareProviderConfig",
  ],
  configure: ["ConfigureRequest", "DiagnosticsReply", "ConfigureProvider", "Configure"],
  validate: ["ValidateRequest", "DiagnosticsReply", "ValidateResourceConfig", "ValidateResourceTypeConfig"],
  validateData: ["ValidateDataRequest", "DiagnosticsReply", "ValidateDataResourceConfig", "ValidateDataSourceConfig"],
  upgrade: ["UpgradeRequest", "UpgradeReply", "UpgradeResourceState"],
  upgradeIdentity: ["UpgradeIdentityRequest", "UpgradeIdentityReply", "UpgradeResourceIdentity"],
  refresh: ["RefreshRequest", "RefreshReply", "ReadResource"],
  diff: ["DiffRequest", "DiffReply", "PlanResourceChange"],
  apply: ["ApplyRequest", "ApplyReply", "ApplyResourceChange"],
  import: ["ImportRequest", "ImportReply", "ImportResourceState"],
  read: ["ReadRequest", "ReadReply", "ReadDataSource"],
  stop: ["Empty", "StopReply", "StopProvider", "Stop"],
} as const;

export type RpcName = keyof typeof RPCS;

export interface Rpc {
  path: string;
  request: protobuf.Type;
  reply: protobuf.Type;
}

function declare(fields: string): protobuf.IType {
  const entries = (fields.match(/\d+ \w+ [^,\s]+/g) ?? []).map((field) => {
    const [id, name, type] = field.split(" ") as [string, string, string];
    const shape = type.startsWith("[]") ? { rule: "repeated" } : type.startsWith("{}") ? { keyType: "string" } : {};
    return [name, { id: Number(id), type: type.replace(/^\W+/, ""), ...shape }];
  });
  return { fields: Object.fromEntries(entries) as protobuf.IType["fields"] };
}

/** Decodes a message that occurs many times in one reply once. Large schemas are mostly the same blocks, nested. */
function shareRepeats(type: protobuf.Type): void {
  const decode = type.setup().decode.bind(type) as (reader: protobuf.Reader, ...rest: number[]) => protobuf.Message;
  const seen = new WeakMap<protobuf.Reader, Map<string, protobuf.Message>>();
  type.decode = ((reader: protobuf.Reader, length: number, ...rest: number[]) => {
    const known = seen.get(reader) ?? seen.set(reader, new Map()).get(reader)!;
    const bytes = (reader.buf as Buffer).toString("latin1", reader.pos, reader.pos + length);
    if (known.has(bytes)) reader.skip(length);
    else known.set(bytes, decode(reader, length, ...rest));
    return known.get(bytes);
  }) as protobuf.Type["decode"];
}

const built = new Map<ProtocolVersion, Record<RpcName, Rpc>>();

/** Every call of one protocol version. */
export function rpcsOf(version: ProtocolVersion): Record<RpcName, Rpc> {
  let rpcs = built.get(version);
  if (rpcs) return rpcs;
  const nested = Object.fromEntries(Object.entries(declarations(version)).map(([name, f]) => [name, declare(f)]));
  // A step is a oneof, so that index 0 and the empty key are told from an absent field.
  nested.Step!.oneofs = { selector: { oneof: Object.keys(nested.Step!.fields) } };
  const root = protobuf.Root.fromJSON({ nested });
  shareRepeats(root.lookupType("Block"));
  const entries = Object.entries(RPCS).map(([key, [request, reply, name6, name5 = name6]]) => {
    const path = `/tfplugin${version}.Provider/${version === 5 ? name5 : name6}`;
    return [key, { path, request: root.lookupType(request), reply: root.lookupType(reply) }];
  });
  rpcs = Object.fromEntries(entries) as Record<RpcName, Rpc>;
  built.set(version, rpcs);
  return rpcs;
}
