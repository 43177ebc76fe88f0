import { expect, test } from "vitest";
import { checkProvider, checkStack, defineProvider, Rejection } from "tfshadow";
import { exitStatus } from "../../src/engine/Report.ts";
import { errorsOf, project } from "../support/run.ts";

const text = (flags = {}) => ({ type: "string", optional: true, ...flags });
const needed = (flags = {}) => ({ type: "string", required: true, ...flags });
const ID = { type: "string", computed: true, stable: true };

/**
 * A provider over one store, whose creates adopt what exists. Each type is `[attributes, idOf, more]`, and `theirs` has
 * the objects that were there before, by `TYPE/ID`.
 */
function backend(types, theirs = {}) {
  const [store, writes] = [new Map(Object.entries(theirs)), []];
  let [live, most] = [0, 0];
  const resource = (type, [attributes, idOf, more = {}]) => {
    const write = (values) => {
      const id = idOf(values);
      writes.push(`${type}/${id}`);
      store.set(`${type}/${id}`, { ...values, id });
      return { ...values, id };
    };
    const keyOf = (state) => `${type}/${more.single ? idOf(state) : state.id}`;
    return {
      schema: { attributes: { id: ID, ...attributes } },
      async create({ planned, config }) {
        await more.wait?.(config);
        most = Math.max(most, ++live);
        return write(planned);
      },
      read: ({ state }) => store.get(keyOf(state)) ?? null,
      update: ({ prior, planned }) => (store.delete(keyOf(prior)), write(planned)),
      delete: ({ state }) => (live--, writes.push(keyOf(state)), store.delete(keyOf(state))),
      import: ({ id }) => ({ id }),
      ...more.hooks,
    };
  };
  const provider = defineProvider({
    config: { attributes: { endpoint: text() } },
    resources: Object.fromEntries(Object.entries(types).map(([type, one]) => [type, resource(type, one)])),
  });
  return { provider, store, writes, mostAtOnce: () => most, touched: () => writes.filter((key) => key in theirs) };
}

const check = (context, { provider }, type, options = {}) =>
  checkProvider({ provider, resources: [type], runs: 25, seed: 1, ledger: project(context), ...options });

function expectSkipped(report, world, reason) {
  expect(world.writes).toEqual([]);
  expect(report.incomplete).toEqual([expect.stringMatching(reason)]);
  expect(report.incomplete[0]).toContain("--disposable");
  expect([report.findings, exitStatus(report)]).toEqual([[], 2]);
}

function expectChecked(report, world) {
  expect([world.touched(), report.incomplete, errorsOf(report)]).toEqual([[], [], []]);
  expect(report.resources[0].creates).toBeGreaterThan(5);
}

const singleton = (attributes) => [attributes, () => "the", { single: true }];

test.for([
  ["with nothing to set but switches", { strict: { type: "bool", optional: true } }],
  ["with a text that takes the prefix", { banner: needed() }],
  ["with a text that forces replacement", { alias: needed({ forceNew: true }) }],
  ["with a name that is only a label", { name: needed() }],
  ["with a name that forces replacement", { name: needed({ forceNew: true }) }],
])("a singleton %s is skipped and left as it was", async ([, attributes], context) => {
  const world = backend({ x_portal: singleton(attributes) }, { "x_portal/the": { id: "the" } });
  expectSkipped(await check(context, world, "x_portal"), world, /^x_portal: Skipped/);
});

test("a type that sounds like a singleton is skipped, though a read by its name finds nothing", async (context) => {
  const world = backend({ x_org_settings: [{ name: needed() }, () => "the"] });
  expectSkipped(await check(context, world, "x_org_settings"), world, /there is only one/);
});

test("a default object, whose name validation dictates, is skipped", async (context) => {
  const validate = ({ name }) => {
    if (typeof name === "string" && name !== "default")
      throw new Rejection(`expected name to be one of ["default"], got ${name}`, { path: ["name"] });
  };
  const attributes = { name: text({ forceNew: true }), note: text() };
  const world = backend({ x_robot: [attributes, () => "default", { hooks: { validate } }] }, { "x_robot/default": {} });
  const report = await check(context, world, "x_robot");
  expect([world.writes, report.ok]).toEqual([[], false]);
});

test("under --disposable a singleton is checked, one sequence at a time", async (context) => {
  const wait = () => new Promise((resolve) => setTimeout(resolve, 2));
  const world = backend(
    { x_portal: [{ name: needed() }, () => "the", { single: true, wait }] },
    { "x_portal/the": {} },
  );
  const report = await check(context, world, "x_portal", { disposable: true, concurrency: 4 });
  expect([report.ok, world.mostAtOnce()]).toEqual([true, 1]);
  expect(report.findings.filter(({ flaky }) => flaky)).toEqual([]);
  expect(report.resources[0].creates).toBeGreaterThan(20);
});

test("quotas are made one at a time, since two may govern the same requests", async (context) => {
  const wait = () => new Promise((resolve) => setTimeout(resolve, 2));
  const world = backend({ x_quota: [{ name: needed({ forceNew: true }) }, ({ name }) => name, { wait }] });
  expectChecked(await check(context, world, "x_quota", { concurrency: 4 }), world);
  expect(world.mostAtOnce()).toBe(1);
});

test("a skipped type does not keep the others from being checked, and can be left out", async (context) => {
  const world = backend({
    x_portal: singleton({ banner: text() }),
    x_user: [{ name: needed({ forceNew: true }) }, ({ name }) => name],
  });
  const all = await check(context, world, "x_*");
  expect([all.resources.map(({ creates }) => creates > 0), exitStatus(all)]).toEqual([[false, true], 2]);
  expect((await check(context, world, "", { resources: ["x_*", "!x_portal"] })).ok).toBe(true);
});

const EXTENSION = {
  x_schema: [{ name: needed() }, ({ name }) => name],
  x_extension: [{ name: needed({ forceNew: true }), schema: text() }, ({ name }) => name],
};
const CRYPTO = { "x_extension/crypto": { id: "crypto", name: "crypto" } };

test("a literal name in values is not adopted", async (context) => {
  const world = backend(EXTENSION, CRYPTO);
  const report = await check(context, world, "x_extension", { types: { x_extension: { values: { name: "crypto" } } } });
  expectSkipped(report, world, /its name lacks the unique prefix/);
});

test("a literal name is used where the user's import ID shows that nothing has it", async (context) => {
  const options = (name) => ({ types: { x_extension: { values: { name }, importId: "{name}" } } });
  const world = backend(EXTENSION, CRYPTO);
  expectSkipped(await check(context, world, "x_extension", options("crypto")), world, /lacks the unique prefix/);
  expectChecked(await check(context, world, "x_extension", options("free")), world);
});

const fixtureOf = (context, type) =>
  `${project(context, { "main.tf": `resource "${type}" "p" { name = "{{unique}}p" }` })}/main.tf`;

test.for([false, true])("a reference to our parent is no containment (forceNew: %s)", async (forceNew, context) => {
  const attributes = { ...EXTENSION.x_extension[0], schema: needed({ forceNew }) };
  const world = backend(
    { ...EXTENSION, x_extension: [attributes, ({ name }) => `main.${name}`] },
    { "x_extension/main.crypto": { id: "main.crypto", name: "crypto" } },
  );
  const report = await check(context, world, "x_extension", {
    fixture: fixtureOf(context, "x_schema"),
    types: { x_extension: { values: { name: "crypto", schema: { $ref: "x_schema.p.name" } } } },
  });
  expect([world.touched(), exitStatus(report)]).toEqual([[], 2]);
});

test("a singleton inside a parent of ours is checked, one sequence at a time", async (context) => {
  const wait = () => new Promise((resolve) => setTimeout(resolve, 2));
  let numbers = 0;
  const world = backend({
    x_vault: [{ name: needed({ forceNew: true }) }, ({ id }) => (typeof id === "string" ? id : String(++numbers))],
    x_limits: [{ vault_id: needed({ forceNew: true }), banner: text() }, ({ vault_id }) => vault_id, { wait }],
  });
  const report = await check(context, world, "x_limits", {
    concurrency: 4,
    fixture: fixtureOf(context, "x_vault"),
    types: { x_limits: { values: { vault_id: { $ref: "x_vault.p.id" } } } },
  });
  expectChecked(report, world);
  expect(world.mostAtOnce()).toBe(2);
});

test("a type whose schema says that the backend assigns its ID needs no name", async (context) => {
  let numbers = 0;
  const idOf = ({ id }) => (typeof id === "string" ? id : `t${++numbers}`);
  const ticket = (description) => backend({ x_ticket: [{ id: { ...ID, description }, subject: text() }, idOf] });
  const [told, silent] = [ticket("Assigned by the server."), ticket("The ID.")];
  expectChecked(await check(context, told, "x_ticket"), told);
  expectSkipped(await check(context, silent, "x_ticket"), silent, /nothing that identifies it/);
});

test("an object that an oddly named attribute identifies is checked", async (context) => {
  const world = backend({ x_feed: [{ topic: needed({ forceNew: true }), note: text() }, ({ topic }) => topic] });
  expectChecked(await check(context, world, "x_feed"), world);
});

test("an object whose plan works out its name from a document is ours if that name is", async (context) => {
  const nameIn = (body) => (typeof body === "string" ? body.replace("name: ", "") : body);
  const plan = ({ planned }) => ({ planned: { ...planned, name: nameIn(planned.body) } });
  const attributes = { body: needed(), name: { type: "string", computed: true } };
  const world = backend(
    { x_manifest: [attributes, ({ name }) => name, { hooks: { plan } }] },
    { "x_manifest/app": {} },
  );
  const named = (name) =>
    check(context, world, "x_manifest", { types: { x_manifest: { values: { body: `name: ${name}` } } } });
  expectSkipped(await named("app"), world, /unique prefix/);
  expectChecked(await named("{{unique}}app"), world);
});

const NAMED = [{ name: needed({ forceNew: true }) }, ({ name }) => name];
const fixed = needed({ forceNew: true });
const ours = { $ref: "x_bucket.p.name" };

test.for([
  ["x_bucket_logging", { bucket: fixed, target_bucket: needed() }, { bucket: "prod", target_bucket: ours }],
  ["x_grant", { user_id: fixed, bucket: text({ forceNew: true }) }, { user_id: "admin", bucket: ours }],
  ["x_default_bucket", { bucket_id: fixed }, { bucket_id: ours }],
  ["x_alias", { name: needed(), group_id: needed() }, { group_id: "admins" }],
  ["x_device", { name: text(), serial: needed() }, { serial: "Q2AB" }],
  ["x_mail", { sender: fixed, kind: fixed }, { kind: "welcome" }],
  ["x_port", { name: text(), number: { type: "number", required: true, forceNew: true } }, {}],
])("one value of ours does not outweigh what else may identify %s", async ([type, attributes, values], context) => {
  const world = backend({ x_bucket: NAMED, [type]: [attributes, () => "theirs"] }, { [`${type}/theirs`]: {} });
  const report = await check(context, world, type, {
    fixture: fixtureOf(context, "x_bucket"),
    types: { [type]: { values } },
  });
  expect([world.touched(), exitStatus(report)]).toEqual([[], 2]);
});

test.for([
  ["x_license", { key: needed() }],
  ["x_sso", { client_id: fixed }],
])("the singleton %s is skipped though its read keeps our value", async ([type, attributes], context) => {
  const read = ({ state }) => ({ ...state, id: "the" });
  const world = backend({ [type]: [attributes, () => "the", { hooks: { read } }] });
  expectSkipped(await check(context, world, type), world, /a read finds an object/);
});

test("a backend that is down when it is asked for the object shows nothing", async (context) => {
  const read = () => Promise.reject(new Rejection("503 Service Unavailable"));
  const world = backend({ x_portal: [{ name: needed() }, () => "the", { hooks: { read } }] });
  expectSkipped(await check(context, world, "x_portal"), world, /did not answer/);
});

test("a finding that came before its config was judged is judged when its case is run", async (context) => {
  const broken = backend({
    x_portal: [{ banner: text() }, () => "the", { hooks: { validate: ({ banner }) => banner?.crash.now } }],
  });
  const [finding] = (await check(context, broken, "x_portal", { validateOnly: true })).findings;
  expect(finding.case).toMatchObject({ format: 1, generated: true });
  const world = backend({ x_portal: singleton({ banner: text() }) });
  const report = await check(context, world, "x_portal", { cases: [finding.case], runs: 1 });
  expect([world.writes, report.incomplete]).toEqual([[], [expect.stringContaining("may be somebody else's")]]);
  expect((await check(context, world, "x_portal", { cases: [finding.case], runs: 1, disposable: true })).ok).toBe(true);
});

const NETWORK = { vlan_id: { type: "number", required: true, forceNew: true }, name: needed() };
const network = (id) => ({ [`x_network/${id}`]: { id: String(id), vlan_id: id, name: "theirs" } });
const pinned = { types: { x_network: { values: { vlan_id: 4000 } } } };

test("a prefixed label does not make ours what a pinned number identifies", async (context) => {
  const world = backend({ x_network: [NETWORK, ({ vlan_id }) => String(vlan_id)] }, network(4000));
  expectSkipped(await check(context, world, "x_network", pinned), world, /vlan_id may be what identifies it/);
});

test.for([
  ["generated", { ...pinned, disposable: true }],
  [
    "given",
    { cases: [{ format: 1, resource: "x_network", steps: [{ op: "apply", config: { vlan_id: 4000, name: "a" } }] }] },
  ],
])("a %s case that hangs is not tried again with another object's number", async ([, options], context) => {
  const wait = ({ vlan_id }) => vlan_id === 4000 && new Promise(() => {});
  const world = backend({ x_network: [NETWORK, ({ vlan_id }) => String(vlan_id), { wait }] }, network(1));
  const report = await check(context, world, "x_network", { ...options, runs: 1, timeout: 0.05 });
  expect([world.touched(), errorsOf(report)]).toEqual([[], expect.arrayContaining(["timeout"])]);
});

test("shrinking keeps the path that names a mount, where its type would stand in", async (context) => {
  const attributes = { type: needed({ forceNew: true }), path: text({ computed: true, stable: true }), note: text() };
  const idOf = ({ path, type }) => (typeof path === "string" ? path : type);
  const create = ({ planned }) => {
    world.writes.push(`x_auth/${idOf(planned)}`);
    return { ...planned, id: idOf(planned), path: idOf(planned), note: planned.note && "other" };
  };
  const world = backend({ x_auth: [attributes, idOf, { hooks: { create, read: undefined, update: undefined } }] });
  const report = await check(context, world, "x_auth", { types: { x_auth: { values: { type: "userpass" } } } });
  expect(errorsOf(report)).toContain("inconsistent-result note");
  expect(world.writes.filter((key) => !key.includes("/tfs"))).toEqual([]);
});

test("a case that the user gives runs as written", async (context) => {
  const world = backend({ x_portal: singleton({ banner: text() }) });
  const cases = [{ format: 1, resource: "x_portal", steps: [{ op: "apply", config: { banner: "hello" } }] }];
  expect((await check(context, world, "x_portal", { cases, runs: 1 })).ok).toBe(true);
  expect(world.writes).toEqual(["x_portal/the", "x_portal/the"]);
});

test("generated steps over a stack change its literal objects, and reach no others", async (context) => {
  const attributes = { name: needed({ forceNew: true }), site: text({ forceNew: true }), note: text() };
  const world = backend(
    { x_host: [attributes, ({ name, site }) => `${site ?? "main"}:${name}`] },
    { "x_host/lab:web2": { name: "web2" }, "x_host/main:db": { name: "db" }, "x_host/lab:api-prod": {} },
  );
  const directory = project(context, {
    "main.tf": `
      resource "x_host" "web" {
        count = 2
        name  = "web\${count.index}"
        site  = "lab"
      }
      resource "x_host" "api" {
        name = "api\${x_host.db.note == "a" ? "-prod" : ""}"
        site = "lab"
      }
      resource "x_host" "db" {
        name = "db"
        site = "lab"
      }`,
  });
  const options = { manifests: directory, providers: { x: world.provider }, ledger: project(context) };
  const report = await checkStack({ ...options, runs: 80, seed: 1 });
  expect([world.touched(), errorsOf(report)]).toEqual([[], []]);
  expect(report.resources[0].coverage.attributes.note.set).toBeGreaterThan(0);
});

test("a provider with only transport settings has no backend until it is given one", async (context) => {
  const resources = { x_token: { schema: { attributes: { size: text() } }, create: ({ planned }) => planned } };
  const provider = defineProvider({ config: { attributes: { proxy_url: text() } }, resources });
  const options = { provider, runs: 3, ledger: project(context) };
  expect((await checkProvider({ ...options, env: { TZ: "UTC" } })).ok).toBe(true);
  for (const given of [{ providerConfig: { proxy_url: "http://127.0.0.1:1" } }, { env: { API_TOKEN: "a" } }])
    expect((await checkProvider({ ...options, ...given })).incomplete).toHaveLength(1);
});
