import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { defineProvider, Rejection } from "../../src/index.ts";
import { ProviderManager } from "../../src/provider/ProviderManager.ts";
import { Scratch } from "../../src/provider/Scratch.ts";

const options = { scratch: new Scratch() };

/** A source that logs what happens to its instances, which are numbered from 1. */
function logging({ before = async (_number) => {}, ...definition } = {}) {
  const log = [];
  let count = 0;
  const source = {
    name: "logging",
    kind: "in-process",
    async start(given) {
      const number = ++count;
      await before(number);
      log.push(`start ${number}`);
      const note = (verb) => () => (log.push(`${verb} ${number}`), definition[verb]?.(number));
      const config = { attributes: { region: { type: "string", required: true } } };
      return defineProvider({ config, ...definition, stop: note("stop"), close: note("close") }).start(given);
    },
  };
  return { log, source, manager: new ProviderManager({ p: source }) };
}

test("knows its providers without starting any", async () => {
  const { manager, log } = logging();
  expect(manager.has("p")).toBe(true);
  expect(manager.has("constructor")).toBe(false);
  expect(log).toEqual([]);
  await expect(manager.start("q", options)).rejects.toThrow('there is no provider "q"; there are: p');
});

test("fetches a schema once for all callers and managers, from an instance that it closes", async () => {
  const { manager, log, source } = logging();
  const schemas = await Promise.all([
    manager.schema("p"),
    manager.schema("p"),
    new ProviderManager({ other: source }).schema("other"),
  ]);
  expect(new Set(schemas).size).toBe(1);
  expect(log).toEqual(["start 1", "close 1"]);
});

test("does not remember a failed start", async () => {
  const { manager } = logging({ before: async (number) => number === 1 && Promise.reject(new Error("busy")) });
  await expect(manager.schema("p")).rejects.toThrow("busy");
  expect((await manager.schema("p")).provider.attributes).toHaveProperty("region");
});

test.each([
  [{ version: -1, schema: {} }, "version -1 is negative"],
  [{ schema: { blocks: { Name: { nesting: "list" } } } }, "only lower-case"],
  [{ schema: { attributes: { a: { type: "string" } } } }, "must be required, optional or computed"],
  [{ schema: { attributes: { a: { type: "string", required: true, computed: true } } } }, "cannot also be"],
  [
    { schema: { attributes: { a: { type: "string", optional: true } }, blocks: { a: { nesting: "list" } } } },
    "both an attribute and a block",
  ],
  [{ schema: { blocks: { b: { nesting: "list", minItems: 2, maxItems: 1 } } } }, "2 to 1 items"],
  [
    { schema: { blocks: { b: { nesting: "set", attributes: { a: { type: "dynamic", optional: true } } } } } },
    "cannot hold dynamic",
  ],
])("refuses an invalid schema (%#)", async (thing, message) => {
  await expect(logging({ resources: { thing } }).manager.schema("p")).rejects.toThrow(message);
});

test("a configured instance is validated first, and is closed if it refuses", async () => {
  const seen = [];
  const configure = ({ region }) => (
    seen.push(region),
    region === "moon" && Promise.reject(new Rejection("no such region"))
  );
  const { manager, log } = logging({ configure });
  await expect(manager.startConfigured("p", {}, options)).rejects.toThrow("region: Missing required argument");
  await expect(manager.startConfigured("p", { region: "moon" }, options)).rejects.toThrow("no such region");
  await manager.startConfigured("p", { region: "earth" }, options);
  expect(seen).toEqual(["moon", "earth"]);
  expect(log.slice(2)).toEqual(["start 2", "close 2", "start 3", "close 3", "start 4"]);
});

test("stop and close reach every instance and join the errors; only close is final", async () => {
  const fail = (number) => number > 1 && number < 4 && Promise.reject(new Error(`failure ${number}`));
  const { manager, log } = logging({ stop: fail, close: fail });
  for (let count = 0; count < 2; count++) await manager.start("p", options);
  await expect(manager.stop()).rejects.toThrow("could not stop: failure 2; failure 3");
  await manager.start("p", options);
  await expect(manager.close()).rejects.toThrow("could not close: failure 2; failure 3");
  await manager.close();
  await manager.stop();
  expect(log.slice(4)).toEqual(["stop 2", "stop 3", "start 4", "close 2", "close 3", "close 4"]);
  await expect(manager.start("p", options)).rejects.toThrow("closed");
  await expect(manager.schema("p")).rejects.toThrow("closed");
});

test("a slow start holds up neither other starts nor stop, and is closed if it ends after close", async () => {
  const slow = {};
  const { manager, log } = logging({
    before: (number) => number === 2 && new Promise((resolve) => (slow.end = resolve)),
  });
  await manager.schema("p");
  const starting = manager.start("p", options);
  await tick();
  await manager.start("p", options);
  await manager.stop();
  const closing = manager.close();
  slow.end();
  await expect(starting).rejects.toThrow("closed");
  await closing;
  expect(log.slice(2)).toEqual(["start 3", "stop 3", "start 2", "close 3", "close 2"]);
});
