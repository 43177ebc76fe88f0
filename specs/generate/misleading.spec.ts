import { expect, test } from "vitest";
import { UNIQUE } from "../../src/config/unique.ts";
import { readDiagnostic } from "../../src/constraints/reading/readDiagnostic.ts";
import { configsIn, error, harness, optional, required } from "./support.ts";

/** The values of one attribute in the configs that a run with a backend makes. */
async function sent(name, attribute, apply, options = {}) {
  const { run } = harness({ name: required(), [name]: attribute }, { backend: true, apply, ...options });
  return configsIn(await run(25)).flatMap((config) => config[name] ?? []);
}

const listing = (name, values) => (config) => [
  !values.includes(config[name]) && error(name, `must be one of: ${values.join(", ")}`),
];

test.for([
  ["vpc", ["prod", "shared"]],
  ["grantee", ["postgres", "alice"]],
  ["rolename", ["admin", "reader"]],
  ["policy", ["AdministratorAccess", "Billing"]],
  ["via", ["db.corp.example.com", "cache:6379", "fe80::1"]],
  ["on_start", ["rm -rf data", "true;reboot"]],
  ["notify", ["ann@example.com", "*", "ch-0a1b2c3d"]],
  ["lane", ["prod", "tfs2ghijkla"]],
])("what a backend lists for %s is not sent: %j", async ([name, values]) => {
  const all = await sent(name, required(), listing(name, values));
  expect(all.filter((one) => values.includes(one))).toEqual([]);
});

test.for([
  ["compression", ["gzip", "aes256-gcm96"]],
  ["access", ["Read Only", "read:all"]],
  ["min_tls", ["TLSv1.2", "1.3"]],
  ["accept", ["application/json", "C++"]],
])("the constants that a backend lists for %s are sent", async ([name, values]) => {
  expect(await sent(name, required(), listing(name, values))).toEqual(expect.arrayContaining(values));
});

test("a host that a description lists is not sent", async () => {
  const all = await sent("via", required("string", "Valid values: eu.example.com, us.example.com"), () => []);
  expect(all.join()).not.toContain("example.com");
});

test.for(["gid", "account_number"])("a number that is asked for in %s is not one in use", async (name) => {
  const all = await sent(name, required(), (config) => [
    !/^\d+$/.test(config[name]) && error(name, "must be a number"),
  ]);
  expect(new Set(all.filter((one) => !one.includes(UNIQUE)))).toEqual(new Set(["2147480001", "2147480002"]));
});

test.for(["metadata.namespace", "metadata.name", "metadata"])(
  "a refusal of %s leaves a document the same object",
  async (path) => {
    const metadata = { name: `${UNIQUE}a`, namespace: `${UNIQUE}b` };
    const hints = { examples: [{ name: "a", body: JSON.stringify({ metadata, spec: { owner: `${UNIQUE}c` } }) }] };
    const all = await sent("body", required(), () => [error("", `${path}: Forbidden: not here`)], { hints });
    for (const body of all.filter((one) => one.includes('"spec"'))) expect(JSON.parse(body).metadata).toEqual(metadata);
  },
);

test("an address that does not answer stays on loopback", async () => {
  const all = await sent("ip", required(), ({ ip }) => [error("ip", `cannot connect to localhost (${ip})`)]);
  expect(all.join()).not.toMatch(/192\.0|db8/);
});

test.for([
  "length must be at least 9999999999 characters and match ^x+$",
  "must match ^x{300000}$",
  "must match ^((x{100}){100}){100}$",
])("no huge value is made for: %s", async (wording) => {
  const all = await sent("note", required(), () => [error("note", wording)]);
  expect(Math.max(...all.map(({ length }) => length))).toBeLessThan(10_000);
});

test.for([
  ["must be 128, 192, or 256 bytes", { options: ["128", "192", "256"] }],
  ["must be either 10 or 20 GB", { options: ["10", "20"] }],
  ["only 128, 192 and 256 are supported", { options: ["128", "192", "256"] }],
  ["must be 5 or higher", { range: { min: 5 } }],
  ["must be 1 or more", { range: { min: 1 } }],
  ["must be Read Only or Read Write", { options: ["Read Only", "Read Write"] }],
  ["must be plain text or left blank", {}],
  ["can't be one of admin, root", {}],
  ["must not be any one of: admin, root", {}],
  ["must be outside the range 1 to 1024", { gap: { min: 1, max: 1024 } }],
  ["must never be between 1 and 1024", { gap: { min: 1, max: 1024 } }],
  ["ports from 1 to 1024 are reserved", { gap: { min: 1, max: 1024 } }],
  ["can't be greater than 10", { range: { max: 10 } }],
  ["shouldn't be less than 5", { range: { min: 5 } }],
  ["must be between 1 and 65,535", { range: { min: 1, max: 65_535 } }],
  ["must be in the range [1,100]", { range: { min: 1, max: 100 } }],
])("%s is read as %j", ([wording, reading]) => {
  expect(readDiagnostic(wording, { name: "x" })).toEqual({ exact: false, ...reading });
});

test("a range is not ruled out if a value in it has worked", async () => {
  const apply = ({ slot }) => [slot === 256 && error("slot", "must not be between 1 and 300 on this plan")];
  const { run } = harness({ name: required(), slot: optional("number") }, { backend: true, apply });
  const slots = configsIn(await run(60)).map(({ slot }) => slot);
  expect(slots).toContain(256);
  expect(slots.slice(-30)).toContain(2);
});

test("a guess at a size is withdrawn when it does not help", async () => {
  const wording = "refused by the policy for lists of at least 3 items";
  const apply = ({ tags }) => [tags.some((one) => one?.endsWith("a")) && error("tags", wording)];
  const { run } = harness({ name: required(), tags: required(["list", "string"]) }, { backend: true, apply });
  const sizes = configsIn(await run(40)).map(({ tags }) => tags.length);
  expect(sizes).toContain(3);
  expect(sizes.slice(-20)).toContain(2);
});

/** How many of a run's configs the backend refuses with this wording. */
async function refusals(schema, isValid, wording) {
  let count = 0;
  const apply = (config) => (isValid(config) ? [] : (count++, [error("", wording)]));
  await harness({ name: required(), ...schema }, { backend: true, apply }).run(25);
  return count;
}

test.for([
  String.raw`400 Bad Request: {"message":"flavor must be one of \"mild\", \"hot\""}`,
  '{"error":{"message":"flavor must be one of: mild, hot","code":400}}',
  '{"errors":[{"field":"flavor","detail":"must be one of: mild, hot"}]}',
  '{"errors":{"flavor":["must be one of: mild, hot"]},"message":"Bad Request"}',
  "Value at 'flavor' failed to satisfy constraint: Member must satisfy enum value set: [mild, hot]",
  "flavor is not one of ['mild', 'hot']",
  "flavor is not one of the allowed values: mild, hot",
  "unknown flavor (valid: mild, hot)",
  "flavor must be in [mild, hot]",
  "invalid flavor. Allowed: mild, hot",
])("a list is learnt from: %s", async (wording) => {
  const all = await sent("flavor", required(), ({ flavor }) => [!/^(mild|hot)$/.test(flavor) && error("", wording)]);
  expect(all).toEqual(expect.arrayContaining(["mild", "hot"]));
});

test.for([
  "flavor: can't be blank",
  "flavor cannot be null",
  "no flavor specified",
  "flavor must be supplied",
  "Parameter Flavor is required",
  '{"errors":{"flavor":["This field is required."]}}',
])("an attribute is required after: %s", async (wording) => {
  expect(await refusals({ flavor: optional(), note: optional() }, ({ flavor }) => flavor !== null, wording)).toBe(1);
});

test("values that must be the same are kept in step", async () => {
  const schema = { secret: required(), repeat: required() };
  expect(await refusals(schema, (one) => one.secret === one.repeat, "secret and repeat must be the same")).toBe(1);
});
