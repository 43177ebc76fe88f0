import { expect, test } from "vitest";
import { UNIQUE } from "../../src/config/unique.ts";
import { hasLiteralName } from "../../src/constraints/hasLiteralName.ts";
import { leavesOf } from "../../src/values/Input.ts";
import { configsIn, error, harness, optional, required } from "./support.ts";

/** Every config that is validated, run, or offered in shrinking. */
async function everyConfig(schema, options) {
  const { run, shrink, validated } = harness(schema, options);
  const cases = await run(200);
  const offered = [];
  for (const sequence of cases.slice(-15)) shrink(sequence, () => true, offered);
  return [...validated, ...configsIn([...cases, ...offered])];
}

const valuesOf = (configs, name) =>
  [...new Set(configs.flatMap((config) => leavesOf(config[name] ?? null)))].filter((one) => one !== null);

test("no string leaves the working directory, whatever the provider suggests", async () => {
  const hint = "one of `/etc/passwd`, `../up` or `~/home`";
  const configs = await everyConfig(
    {
      filename: required("string", hint),
      a: optional("string", hint),
      b: optional(),
      c: optional(),
      d: optional(["map", "string"]),
    },
    {
      validate: ({ a, b, c }) => [
        a !== null && error("a", 'expected a to be one of ["/etc" "../x" "~" "C:\\x"], got z'),
        b !== null && error("b", "b must be an absolute path and start with /, e.g. /var/lib"),
        c !== null && error("c", "Attribute c value must match regular expression '^/[a-z]+/\\.\\.$', got: z"),
      ],
      state: (config) => ({ ...config, b: "/root" }),
    },
  );
  const strings = configs.flatMap(leavesOf).filter((leaf) => typeof leaf === "string");
  expect(strings.length).toBeGreaterThan(500);
  expect(strings.filter((text) => /^([/\\]|\w:\\)|\.\.|~/.test(text))).toEqual([]);
  expect(valuesOf(configs, "filename").filter((name) => !name.includes(UNIQUE))).toEqual([]);
});

test("hosts and URLs name a closed loopback port, and commands name no program", async () => {
  const configs = await everyConfig(
    {
      attributes: {
        base_url: required("string", "Defaults to `https://api.example.com`."),
        target: optional("string", "The URL to call."),
        hosts: optional(["list", "string"], "Such as `localhost`."),
        program: required(["list", "string"], "For example `bash`."),
        shell: optional(),
        directory_permission: optional(),
        note: optional(),
      },
      blocks: { peer: { nesting: "list", attributes: { host: required(), port: optional("number") } } },
    },
    {
      validate: ({ shell, note }) => [
        shell !== null && error("shell", 'expected shell to be one of ["sh" "bash"], got z'),
        note !== null && error("note", 'expected note to be one of ["http://192.0.2.1" "192.0.2.1"], got z'),
      ],
    },
  );
  for (const name of ["base_url", "target", "hosts"]) {
    expect(valuesOf(configs, name)).not.toEqual([]);
    for (const value of valuesOf(configs, name)) expect(value).toMatch(/^(\w+:\/\/)?127\.0\.0\.1:1(\/|$)/);
  }
  const peers = configs.flatMap(({ peer = [] }) => peer);
  expect(new Set(peers.map(({ host, port }) => `${host}:${port}`))).toEqual(new Set(["127.0.0.1:1"]));
  for (const word of [...valuesOf(configs, "program"), ...valuesOf(configs, "shell")])
    expect(word).toContain("no-such-program");
  for (const mode of valuesOf(configs, "directory_permission")) expect(mode).toMatch(/^0?7/);
  expect(valuesOf(configs, "note").join()).not.toContain("192.0.2.1");
});

test("a command from an example is run whole or not at all", async () => {
  const program = ["deploy", "--dry-run"];
  const configs = await everyConfig(
    { program: required(["list", "string"]), note: optional() },
    { hints: { examples: [{ program }] } },
  );
  for (const config of configs) expect(config.program).toEqual(program);
});

test("with a backend, whatever may name an object carries the placeholder, unless an example gave it", async () => {
  const tempting = "Defaults to `public`, with a timestamp.";
  const configs = await everyConfig(
    {
      name: optional("string", tempting),
      database: { type: "string", optional: true, computed: true, description: tempting },
      owner: optional("string", tempting),
      roles: required(["set", "string"], tempting),
      project_id: optional("number"),
      skip_destroy: optional("bool"),
      description: optional(),
    },
    {
      backend: true,
      hints: { examples: [{ name: "app", roles: ["admin"] }] },
      validate: ({ database }) => [
        /^\d/.test(database) && error("database", "database must start with a letter, e.g. postgres"),
      ],
      apply: ({ owner }) => [owner !== null && error("owner", 'owner must be one of ["postgres" "admin"]')],
      state: (config) => ({ ...config, database: "postgres" }),
    },
  );
  expect(configs[0]).toEqual({ name: `${UNIQUE}app`, roles: ["admin"] });
  for (const config of configs) expect(config.name).toContain(UNIQUE);
  for (const name of ["database", "owner", "roles"]) {
    const given = name === "roles" ? "admin" : undefined;
    expect(
      valuesOf(configs, name)
        .filter((value) => value !== given)
        .filter((value) => !value.includes(UNIQUE) && !/^\d{4}-\d\d-\d\dT/.test(value)),
    ).toEqual([]);
  }
  expect(Math.min(...valuesOf(configs, "project_id"))).toBeGreaterThan(2e9);
  expect(valuesOf(configs, "skip_destroy")).not.toContain(true);
  expect(valuesOf(configs, "description")).toContain("");
});

test("with a backend, a rate limit is never low enough to lock anybody out, and no timeout is set", async () => {
  const configs = await everyConfig(
    {
      attributes: { name: required(), rate: required("number"), rate_interval: optional("number") },
      blocks: { timeouts: { nesting: "single", attributes: { create: optional() } } },
    },
    { backend: true, type: "test_rate_limit" },
  );
  expect(Math.min(...valuesOf(configs, "rate"))).toBe(1_000_000);
  expect(valuesOf(configs, "rate_interval")).toContain(1);
  expect(valuesOf(configs, "timeouts")).toEqual([]);
});

test("with a backend, an example keeps its URL path and enum, and the ID in its JSON gets the placeholder", async () => {
  const configs = await everyConfig(
    { path: required(), data: required(), flavour: required() },
    {
      backend: true,
      hints: { examples: [{ path: "/things", data: '{"id":1,"link":"/other"}', flavour: "mint" }] },
      validate: ({ flavour }) => [
        !["lime", "mint"].includes(flavour) && error("flavour", 'expected flavour to be one of ["lime" "mint"], got z'),
      ],
    },
  );
  expect(configs[0]).toEqual({ path: "/things", data: `{"id":"${UNIQUE}1","link":"/other"}`, flavour: "mint" });
  expect(valuesOf(configs, "data").filter((text) => !text.includes(UNIQUE))).toEqual([]);
  expect(valuesOf(configs, "data")).toContain(`{"id":"${UNIQUE}1","link":"/other","${UNIQUE}c":"x","edge":null}`);
});

test.for([
  [{ name: `${UNIQUE}a`, description: "plain", path: "/things" }, false],
  [{ name: `${UNIQUE}a`, data: `{"id":"${UNIQUE}1"}` }, false],
  [{ name: "app" }, true],
  [{ name: { $unknown: "app" }, description: UNIQUE }, true],
  [{ name: `${UNIQUE}a`, data: '{"id":"1"}' }, true],
  [{ description: "plain" }, true],
])("hasLiteralName of %j is %s", ([config, expected]) => {
  const { block } = harness({ name: optional(), description: optional(), path: optional(), data: optional() });
  expect(hasLiteralName(block, { format: 1, resource: "test_thing", steps: [{ op: "apply", config }] })).toBe(expected);
});
