import { expect, test } from "vitest";
import { checkProvider } from "tfshadow";
import { errorsOf, project } from "../support/run.ts";
import { checkWith, fixed, refuse, SPACE, text, within, world } from "./parentsSupport.ts";

const space = (name, kind) =>
  `resource "x_space" "${name}" {\nname = "${name}"\nkind = "${kind}"\nnote = "a note"\n}\n`;
const child = (type, where, more = "") => `resource "${type}" "a" {\nspace = ${where}\nname = "a"\n${more}\n}\n`;
const PARENTS = { parents: ["x_*"] };
const QUEUE = { x_queue: space("mail", "queue") + child("x_queue", "x_space.mail.name") };

function expectChecked(report, backend, type, left = 0) {
  expect([errorsOf(report), report.incomplete, backend.store.size]).toEqual([[], [], left]);
  expect(report.resources.map((one) => one.type)).toEqual([type]);
  expect(report.resources[0].creates).toBeGreaterThan(5);
}

test("what an example refers to becomes its parent, and the reference is changed too", async (context) => {
  const backend = world({ x_space: SPACE, x_queue: within("queue", { note: text() }) }, { "x_space/mail": {} });
  const report = await checkWith(context, backend, "x_queue", QUEUE, PARENTS);
  expectChecked(report, backend, "x_queue", 1);
  expect(backend.store.get("x_space/mail")).toEqual({});
  expect(report.resources[0].coverage.attributes.space.change).toBeGreaterThan(0);
});

test("a type that is not allowed is never created, and the report names the flag", async (context) => {
  const backend = world({ x_space: SPACE, x_queue: within("queue") }, { "x_space/mail": { kind: "queue" } });
  const report = await checkWith(context, backend, "x_queue", QUEUE);
  expect(backend.madeTypes()).toEqual([]);
  expect(report.incomplete).toEqual([expect.stringContaining("--parent x_space")]);
});

test("a type that is checked may be a parent, and one that is left out may not", async (context) => {
  const backend = world({ x_space: SPACE, x_queue: within("queue") });
  await checkWith(context, backend, "x_queue", QUEUE, { resources: ["x_*", "!x_space"] });
  expect(backend.madeTypes()).toEqual([]);
  await checkWith(context, backend, "x_queue", QUEUE, { resources: ["x_*"] });
  expect(backend.madeTypes()).toEqual(["x_queue", "x_space"]);
});

test("a --parent that matches nothing is an error", async (context) => {
  const backend = world({ x_space: SPACE, x_queue: within("queue") });
  await expect(checkWith(context, backend, "x_queue", QUEUE, { parents: ["x_spcae"] })).rejects.toThrow('"x_spcae"');
});

test.for([
  ["is not declared", { x_queue_rule: child("x_queue_rule", "x_space.other.name") }],
  ["is spelled out", { x_queue_rule: space("jobs", "queue") + child("x_queue_rule", '"jobs"') }],
  ["is a literal that names nothing", { x_queue_rule: child("x_queue_rule", '"theirs"') }],
  ["is in no example", {}],
])("a parent that %s is taken from the examples of its kin", async ([, own], context) => {
  const backend = world({
    x_space: SPACE,
    x_queue: within("queue"),
    x_queue_rule: within("queue"),
    x_file: within("file"),
  });
  const files = { x_file: space("docs", "file") + child("x_file", "x_space.docs.name") };
  const report = await checkWith(context, backend, "x_queue_rule", { ...files, ...QUEUE, ...own }, PARENTS);
  expectChecked(report, backend, "x_queue_rule");
  expect(backend.madeTypes()).toEqual(["x_queue_rule", "x_space"]);
});

test("with no examples at all, a parent is inferred from names", async (context) => {
  const backend = world({ x_space: SPACE, x_queue: within("queue") });
  expectChecked(await checkWith(context, backend, "x_queue", {}, PARENTS), backend, "x_queue");
});

test("an attribute whose name says nothing gets the parent that an error calls its value", async (context) => {
  const check = ({ boss }, { get }) => get("x_user", boss) || refuse(`user "${boss}" does not exist`);
  const backend = world({
    x_user: { attributes: { name: fixed() } },
    x_task: { attributes: { name: fixed(), boss: fixed() }, check },
  });
  expectChecked(await checkWith(context, backend, "x_task", {}, PARENTS), backend, "x_task");
});

test("an optional reference gets a parent once the backend has missed it", async (context) => {
  const check = ({ user }, { get }) => user === null || get("x_user", user) || refuse(`"${user}" not found`);
  const backend = world({
    x_user: { attributes: { name: fixed() } },
    x_task: { attributes: { name: fixed(), user: text() }, check },
  });
  expectChecked(await checkWith(context, backend, "x_task", {}, PARENTS), backend, "x_task");
  expect(backend.made("x_task").filter(({ user }) => user !== null)).not.toEqual([]);
});

test("what a parent must hold before its child can be made is found in other examples", async (context) => {
  const check = ({ space: own }, { all }) =>
    all("x_sign_key").some((key) => key.space === own) || refuse("no key is configured");
  const backend = world({ x_space: SPACE, x_sign_key: within("sign"), x_sign_ticket: within("sign", {}, check) });
  const of = (type) => space("s", "sign") + child(type, "x_space.s.name");
  const report = await checkWith(
    context,
    backend,
    "x_sign_ticket",
    { x_sign_key: of("x_sign_key"), x_sign_ticket: of("x_sign_ticket") },
    PARENTS,
  );
  expectChecked(report, backend, "x_sign_ticket");
});

test("a parent whose example is refused is mended by what the backend says", async (context) => {
  const check = ({ note }) => note === null || refuse('"note" is not supported in this edition');
  const backend = world({ x_space: { ...SPACE, check }, x_queue: within("queue") });
  expectChecked(await checkWith(context, backend, "x_queue", QUEUE, PARENTS), backend, "x_queue");
});

test("a parent that may be somebody else's is held back like any generated object", async (context) => {
  const portal = { attributes: { theme: text() }, idOf: () => "the" };
  const backend = world(
    {
      x_portal: portal,
      x_page: {
        attributes: { name: fixed(), portal_id: fixed() },
        check: (one, { get }) => get("x_portal", one.portal_id) || refuse("portal not found"),
      },
    },
    { "x_portal/the": { id: "the", theme: "theirs" } },
  );
  const example =
    'resource "x_portal" "p" {\ntheme = "dark"\n}\nresource "x_page" "a" {\nname = "a"\nportal_id = x_portal.p.id\n}';
  const report = await checkWith(context, backend, "x_page", { x_page: example }, PARENTS);
  expect([backend.madeTypes(), backend.store.get("x_portal/the").theme]).toEqual([[], "theirs"]);
  expect(report.incomplete).toEqual([expect.stringMatching(/--disposable.*x_portal|x_portal.*--disposable/)]);
});

test("sequences share a parent, unless their object is a setting of it", async (context) => {
  const setting = { ...within("queue"), attributes: { space: fixed(), note: text() }, idOf: (one) => one.space };
  const backend = world({ x_space: SPACE, x_queue: within("queue", { note: text() }), x_space_limits: setting });
  const examples = {
    ...QUEUE,
    x_space_limits: `${space("mail", "queue")}resource "x_space_limits" "a" {\nspace = x_space.mail.name\n}`,
  };
  await checkWith(context, backend, "x_queue", examples, { ...PARENTS, runs: 60 });
  const shared = backend.made("x_space").length;
  await checkWith(context, backend, "x_space_limits", examples, { ...PARENTS, runs: 60 });
  expect(shared).toBeLessThan(30);
  expect(backend.made("x_space").length - shared).toBeGreaterThanOrEqual(60);
  expect(backend.store.size).toBe(0);
});

test("what only a used parent shows is no finding", async (context) => {
  const firstUsers = new Map();
  // A read loses the note in a space that another sequence has used.
  const read = ({ state }) => {
    const prefix = state.name.slice(0, 10);
    if (!firstUsers.has(state.space)) firstUsers.set(state.space, prefix);
    return firstUsers.get(state.space) === prefix ? state : { ...state, note: "lost" };
  };
  const backend = world({ x_space: SPACE, x_queue: { ...within("queue", { note: text() }), hooks: { read } } });
  const report = await checkWith(context, backend, "x_queue", QUEUE, { ...PARENTS, runs: 40 });
  expect([report.findings, backend.store.size]).toEqual([[], 0]);
});

test("a finding keeps only the parents that its fault needs, and its case runs by itself", async (context) => {
  const queue = within("queue", { user: text(), note: text() });
  const backend = world({
    x_space: SPACE,
    x_user: { attributes: { name: fixed() } },
    x_queue: { ...queue, hooks: { read: ({ state }) => ({ ...state, note: null }) } },
  });
  const user = 'resource "x_user" "u" {\nname = "u"\n}\nresource "x_user" "v" {\nname = "v"\n}\n';
  const example =
    space("mail", "queue") +
    user +
    child("x_queue", "x_space.mail.name", 'user = x_user.u.name\nnote = "a"\ndepends_on = [x_user.v]');
  const report = await checkWith(context, backend, "x_queue", { x_queue: example }, PARENTS);
  expect(errorsOf(report)).toEqual(["perpetual-diff note"]);
  const { configuration, focus } = report.findings[0].case;
  const { [focus]: _, ...parents } = configuration;
  expect(Object.values(parents)).toEqual([
    { config: { name: expect.stringContaining("{{unique}}"), kind: "queue" }, generated: true },
  ]);

  const again = await checkProvider({
    provider: backend.provider,
    cases: [report.findings[0].case],
    ledger: project(context),
  });
  expect([errorsOf(again), backend.store.size]).toEqual([["perpetual-diff note"], 0]);
});

test("a fault of a parent is told of that parent alone", async (context) => {
  const read = ({ state }) => ({ ...state, note: null });
  const backend = world({ x_space: { ...SPACE, hooks: { read } }, x_queue: within("queue") });
  const { findings, resources } = await checkWith(context, backend, "x_queue", QUEUE, PARENTS);
  expect(
    findings.map(({ resource, case: { configuration } }) => [resource, Object.keys(configuration).length]),
  ).toEqual([["x_space", 1]]);
  expect(resources[0].creates).toBeGreaterThan(5);
});

test("a seed gives the same report at any concurrency", async (context) => {
  const reports = [];
  for (const concurrency of [1, 4]) {
    const backend = world({ x_space: SPACE, x_queue: within("queue", { note: text() }) });
    reports.push(
      (await checkWith(context, backend, "x_queue", QUEUE, { ...PARENTS, concurrency, runs: 40 })).resources,
    );
  }
  expect(reports[0]).toEqual(reports[1]);
});

test.for([
  ["a place that another type is for", "namespace", "namespace = x_space.mail.name"],
  ["an optional attribute that is no place", "space_id", "space_id = x_space.mail.id"],
])("a parent in %s does not make a singleton ours", async ([, name, setting], context) => {
  const attributes = { [name]: text({ forceNew: true }), theme: text() };
  const portal = { attributes, idOf: () => "the", hooks: { read: () => null } };
  const backend = world({ x_space: SPACE, x_namespace: { attributes: { name: fixed() } }, x_portal: portal });
  const example = `${space("mail", "queue")}resource "x_portal" "a" {\n${setting}\n}`;
  const report = await checkWith(context, backend, "x_portal", { x_portal: example }, { parents: ["x_space"] });
  expect([backend.made("x_portal"), report.incomplete]).toEqual([[], [expect.stringContaining("Skipped")]]);
});

test("a parent whose create crashes gives way to another", async (context) => {
  const check = ({ note }) => {
    if (note === "bad") throw new Error("no such note");
  };
  const backend = world({ x_space: { ...SPACE, check }, x_queue: within("queue") });
  const examples = { x_queue: QUEUE.x_queue.replace("a note", "bad"), x_space: space("jobs", "queue") };
  const { findings, resources } = await checkWith(context, backend, "x_queue", examples, PARENTS);
  expect([findings.map(({ resource, rule }) => `${resource} ${rule}`), resources[0].creates > 5]).toEqual([
    ["x_space crash"],
    true,
  ]);
});

test("runs that get in each other's way through a value of an example are made one at a time", async (context) => {
  const reports = [];
  for (const concurrency of [1, 4]) {
    const check = ({ name, note }, { all }) =>
      all("x_space").some((other) => other.name !== name && other.note === note) && refuse("overlaps another space");
    const backend = world({ x_space: { ...SPACE, check }, x_queue: within("queue", { note: text() }) });
    reports.push(
      (await checkWith(context, backend, "x_queue", QUEUE, { ...PARENTS, concurrency, runs: 40 })).resources[0],
    );
  }
  expect(reports[1]).toEqual(reports[0]);
  expect(reports[0].refused).toBeLessThan(20);
});
