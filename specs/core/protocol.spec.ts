import protobuf from "protobufjs";
import descriptor from "protobufjs/ext/descriptor/index.js";
import { expect, test } from "vitest";
import { launch } from "../../src/plugin/launch.ts";
import { rpcsOf } from "../../src/plugin/messages.ts";
import { parseHandshake } from "../../src/plugin/parseHandshake.ts";
import { Scratch } from "../../src/provider/Scratch.ts";
import { providerBinary } from "../support/binaries.ts";

const { root: reflection } = protobuf.parse(`syntax = "proto3";
  message Request { string symbol = 4; }
  message Reply { Files found = 4; }
  message Files { repeated bytes files = 1; }`);
const SCALARS = { 3: "int64", 5: "int32", 8: "bool", 9: "string", 12: "bytes", 14: "int32" };
const REPEATED = 3;

/** The provider service and every message, as a real binary describes them. */
async function served(context, name, release) {
  const scratch = new Scratch();
  const connection = await launch(await providerBinary(context, name, release), { scratch });
  context.onTestFinished(() => connection.close().then(() => scratch.remove()));
  const request = reflection
    .lookupType("Request")
    .encode({ symbol: `tfplugin${connection.version}.Provider` })
    .finish();
  const reply = await connection.channel.call(
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
    request,
  );
  const file = descriptor.FileDescriptorProto.decode(reflection.lookupType("Reply").decode(reply).found.files[0]);
  const named = (prefix, types) =>
    types.flatMap((type) => [[`${prefix}.${type.name}`, type], ...named(`${prefix}.${type.name}`, type.nestedType)]);
  const methods = file.service.find((service) => service.name === "Provider").method;
  return { version: connection.version, methods, messages: new Map(named(`.${file.package}`, file.messageType)) };
}

test.for([
  ["random", "3.9.0", 5],
  ["restapi", "3.0.0", 6],
])("our declarations agree with what %s %s serves by reflection", async ([name, release, expected], context) => {
  const { version, methods, messages } = await served(context, name, release);
  expect(version).toBe(expected);
  const compared = new Set();
  function compare(ours, typeName) {
    if (compared.size === compared.add(ours.name + typeName).size) return;
    for (const field of ours.fieldsArray) {
      const where = `${typeName}.${field.name}`;
      let theirs = messages.get(typeName).field.find(({ number }) => number === field.id);
      expect(theirs?.name, where).toEqual(field.name);
      expect(theirs?.label === REPEATED, where).toEqual(field.repeated || field.map);
      if (field.map) theirs = messages.get(theirs.typeName).field[1];
      if (field.resolve().resolvedType) compare(field.resolvedType, theirs.typeName);
      else expect(SCALARS[theirs.type], where).toBe(field.type);
    }
  }
  for (const { path, request, reply } of Object.values(rpcsOf(version))) {
    const method = methods.find((one) => path === `/tfplugin${version}.Provider/${one.name}`);
    expect(method, path).toBeDefined();
    compare(request, method.inputType);
    compare(reply, method.outputType);
  }
  expect(compared.size).toBeGreaterThan(40);
});

test("a handshake names a socket or, as on Windows, a port", () => {
  expect(parseHandshake("1|6|unix|/run/plugin1|grpc|")).toEqual({ version: 6, address: { path: "/run/plugin1" } });
  expect(parseHandshake("1|5|tcp|127.0.0.1:10000|grpc|\r")).toEqual({
    version: 5,
    address: { host: "127.0.0.1", port: 10000 },
  });
});
