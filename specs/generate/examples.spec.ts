import { expect, test } from "vitest";
import { checkProvider } from "tfshadow";
import { errorsOf, project } from "../support/run.ts";
import { checkWith, fixed, needed, refuse, text, world } from "./parentsSupport.ts";

const PREFIX = String.raw`tfs\d[a-z\d]{6}`;
const prefixed = (before, after) => expect.stringMatching(new RegExp(`^${before}${PREFIX}${after}$`));

const SERVICE = {
  attributes: {
    name: fixed(),
    namespace: text({ forceNew: true }),
    affinity: text(),
    replicas: text(),
    policy: text(),
  },
};
const WRITTEN = { namespace: "default", affinity: "ClientIP", replicas: "3", policy: 'path "a/*" {}' };

test("an example runs as written, apart from its object's name", async (context) => {
  const backend = world({ x_service: SERVICE }, { "x_service/web": { id: "web" } });
  const settings = Object.entries(WRITTEN).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  const example = `resource "x_service" "a" {\nname = "web"\n${settings.join("\n")}\n}`;
  const report = await checkWith(context, backend, "x_service", { x_service: example });
  expect(backend.made("x_service")[0]).toMatchObject({ ...WRITTEN, name: prefixed("", "web") });
  expect([report.ok, [...backend.store.keys()]]).toEqual([true, ["x_service/web"]]);
});

test("so does an example in the hints", async (context) => {
  const backend = world({ x_service: SERVICE });
  await checkWith(
    context,
    backend,
    "x_service",
    {},
    { types: { x_service: { examples: [{ name: "web", ...WRITTEN }] } } },
  );
  expect(backend.made("x_service")[0]).toMatchObject({ ...WRITTEN, name: prefixed("", "web") });
});

test.for([
  ["a path", { path: fixed() }, 'path = "store/db"', { path: prefixed("store/", "db") }],
  ["a service's label", { name: fixed() }, 'name = "_sip._tcp"', { name: prefixed("_", "sip._tcp") }],
  ["a text with a variable", { name: fixed() }, 'name = "app-${var.suffix}"', { name: prefixed("app-", "") }],
  [
    "a document",
    { body: fixed() },
    'body = jsonencode({ name = "a", port = { name = "http" } })',
    { body: expect.stringMatching(new RegExp(`^{"name":"${PREFIX}a","port":{"name":"http"}}$`)) },
  ],
])("the prefix goes where the name is in %s", async ([, attributes, setting, expected], context) => {
  const idOf = ({ name, path, body }) => name ?? path ?? JSON.parse(body).name;
  const backend = world({ x_thing: { attributes, idOf } });
  await checkWith(context, backend, "x_thing", { x_thing: `resource "x_thing" "a" {\n${setting}\n}` }, { runs: 1 });
  expect(backend.made("x_thing")[0]).toMatchObject(expected);
});

test("what is broken in an example is a hole, and the rest of it is kept", async (context) => {
  const attributes = { name: fixed(), a: needed(), b: needed(), c: needed(), d: needed(), size: text(), tier: text() };
  const backend = world({ x_thing: { attributes } });
  const example = `
    locals { tier = "gold" }
    resource "x_thing" "a" {
      for_each = toset(["large"])
      name     = "a"
      a        = other_thing.b.id
      b        = file("missing.txt")
      c        = module.m.out
      gone     = true
      size     = each.key
      tier     = upper(local.tier)
    }`;
  const report = await checkWith(context, backend, "x_thing", { x_thing: example }, { runs: 3 });
  const filled = Object.fromEntries(["a", "b", "c", "d"].map((name) => [name, prefixed("", "a")]));
  expect(backend.made("x_thing")[0]).toMatchObject({ ...filled, size: "large", tier: "GOLD" });
  expect(report.ok).toBe(true);
});

test("a later example is run when the first is refused, and each adds its values", async (context) => {
  const check = ({ tier }) => ["gold", "iron"].includes(tier) || refuse("no");
  const backend = world({ x_thing: { attributes: { name: fixed(), tier: needed() }, check } });
  const of = (tier) => `resource "x_thing" "${tier}" {\nname = "a"\ntier = "${tier}"\n}\n`;
  await checkWith(context, backend, "x_thing", { x_thing: of("lead") + of("gold"), other: of("iron") });
  expect(new Set(backend.made("x_thing").map(({ tier }) => tier))).toEqual(new Set(["gold", "iron"]));
});

const PLUGIN = {
  attributes: { name: fixed() },
  check: ({ name }) => name === "crypto" || refuse(`plugin "${name}" is not available`),
};
const CRYPTO = { x_plugin: 'resource "x_plugin" "a" {\nname = "crypto"\n}' };

test("a name that the backend dictates is used only under --disposable", async (context) => {
  const backend = world({ x_plugin: PLUGIN }, { "x_plugin/crypto": { id: "crypto", name: "crypto" } });
  const report = await checkWith(context, backend, "x_plugin", CRYPTO);
  expect([backend.made("x_plugin"), backend.store.size]).toEqual([[], 1]);
  expect(report.incomplete).toEqual([expect.stringContaining("--disposable")]);

  const again = await checkWith(context, backend, "x_plugin", CRYPTO, { disposable: true });
  expect([errorsOf(again), again.resources[0].creates > 0]).toEqual([[], true]);
});

test("an attribute that the guard finds to identify the object gets the prefix too", async (context) => {
  const attributes = { name: needed(), handle: fixed() };
  const backend = world({ x_team: { attributes, idOf: ({ handle }) => handle } }, { "x_team/ops": { id: "ops" } });
  await checkWith(context, backend, "x_team", { x_team: 'resource "x_team" "a" {\nname = "Ops"\nhandle = "ops"\n}' });
  expect(backend.made("x_team")[0]).toMatchObject({ handle: prefixed("", "ops") });
  expect(backend.store.get("x_team/ops")).toEqual({ id: "ops" });
});

test("an import ID says what identifies an object, however its attributes are spelled", async (context) => {
  const attributes = { name: fixed(), teamHandle: text() };
  const backend = world(
    { x_team: { attributes, idOf: ({ teamHandle }) => teamHandle } },
    { "x_team/ops": { id: "ops" } },
  );
  const types = { x_team: { importId: "{teamHandle}", values: { teamHandle: "ops" } } };
  const report = await checkProvider({
    provider: backend.provider,
    resources: ["x_team"],
    types,
    runs: 5,
    ledger: project(context),
  });
  expect([backend.made("x_team"), report.incomplete]).toEqual([[], [expect.stringContaining("Skipped")]]);
});

test.for(["delete_all_versions", "deletion_allowed"])(
  "%s, which a whole destroy needs, is always on",
  async (name, context) => {
    const backend = world({ x_secret: { attributes: { name: fixed(), [name]: { type: "bool", optional: true } } } });
    await checkWith(context, backend, "x_secret", {
      x_secret: `resource "x_secret" "a" {\nname = "a"\n${name} = false\n}`,
    });
    expect(new Set(backend.made("x_secret").map((one) => one[name]))).toEqual(new Set([true]));
  },
);

test("a port is not filled in beside a switch that only sounds like a host", async (context) => {
  const attributes = {
    name: fixed(),
    check_port: { type: "number", optional: true },
    cluster_ip: text(),
    publish_addresses: { type: "bool", optional: true },
  };
  const backend = world({ x_service: { attributes } });
  await checkWith(
    context,
    backend,
    "x_service",
    { x_service: 'resource "x_service" "a" {\nname = "a"\n}' },
    { runs: 1 },
  );
  expect(backend.made("x_service")[0].check_port).toBe(null);
});

test("a fault that the only base config shows does not keep its other attributes from being tried", async (context) => {
  const attributes = { name: fixed(), key: text(), note: text(), size: text() };
  const check = ({ key }) => key?.startsWith("K") || refuse("no");
  const read = ({ state }) => (backend.store.has(`x_thing/${state.id}`) ? { ...state, key: state.key.trim() } : null);
  const backend = world({ x_thing: { attributes, check, hooks: { read } } });
  const report = await checkWith(
    context,
    backend,
    "x_thing",
    { x_thing: 'resource "x_thing" "a" {\nname = "a"\nkey = "K\\n"\n}' },
    { runs: 40 },
  );
  expect(errorsOf(report)).toEqual(["perpetual-diff key"]);
  const changes = Object.values(report.resources[0].coverage.attributes).reduce((sum, { change }) => sum + change, 0);
  expect(changes).toBeGreaterThan(20);
});
