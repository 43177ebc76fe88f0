import { expect, test } from "vitest";
import { errorsOf, project } from "../support/run.ts";
import { checkWith, fixed, needed, refuse, SPACE, text, within, world } from "./parentsSupport.ts";

/** A type whose backend counts its IDs up from the first. */
function numbered(first) {
  const ids = new Map();
  const idOf = ({ name }) => ids.get(name) ?? ids.set(name, String(first + ids.size)).get(name);
  return { attributes: { name: fixed() }, idOf };
}

const LIMITS = {
  attributes: { team_id: fixed(), note: text() },
  idOf: ({ team_id }) => team_id,
  check: ({ team_id }, { get }) => get("x_team", team_id) || refuse("team not found"),
};
const QUEUE = {
  x_queue: `
    resource "x_space" "m" {
      name = "m"
      kind = "queue"
    }
    resource "x_queue" "a" {
      name  = "a"
      space = x_space.m.name
    }`,
};

test("a parent's number makes its child ours only if the parent is of the type that is meant", async (context) => {
  const theirs = { "x_team/1": { id: "1" }, "x_limits/1": { id: "1", team_id: "1", note: "theirs" } };
  const backend = world({ x_team: numbered(2), x_scim_team: numbered(1), x_limits: LIMITS }, theirs);
  const report = await checkWith(context, backend, "x_limits", {}, { parents: ["x_scim_team"], runs: 4 });
  expect(Object.fromEntries(backend.store)).toEqual(theirs);
  expect(report.incomplete).toEqual([expect.stringContaining("--parent x_team")]);

  const again = await checkWith(context, backend, "x_limits", {}, { parents: ["x_team"], runs: 4 });
  expect([again.ok, again.incomplete, Object.fromEntries(backend.store)]).toEqual([true, [], theirs]);
});

test("a singleton that a read finds does not become ours by pointing to a parent", async (context) => {
  const theirs = { "x_audit/the": { id: "the", note: "theirs" } };
  const read = ({ state }) => (backend.store.has("x_audit/the") ? { ...state, note: "theirs" } : null);
  const audit = { attributes: { bucket_id: fixed(), note: text() }, idOf: () => "the", hooks: { read } };
  const backend = world({ x_bucket: { attributes: { name: fixed() } }, x_audit: audit }, theirs);
  const report = await checkWith(context, backend, "x_audit", {}, { parents: ["x_bucket"] });
  expect(Object.fromEntries(backend.store)).toEqual(theirs);
  expect(report.incomplete).toEqual([expect.stringContaining("Skipped")]);
});

test.for([fixed(), text({ forceNew: true })])(
  "a value beside the name, by which a read finds somebody's object, gets the prefix too (%#)",
  async (handle, context) => {
    const theirs = { "x_team/ops": { id: "ops", name: "Theirs", handle: "ops" } };
    const team = { attributes: { name: fixed(), handle }, idOf: (one) => one.handle ?? one.name };
    const backend = world({ x_team: team }, theirs);
    const example = 'resource "x_team" "a" {\nname = "Ops"\nhandle = "ops"\n}';
    const report = await checkWith(context, backend, "x_team", { x_team: example });
    expect([Object.fromEntries(backend.store), report.ok, report.incomplete]).toEqual([theirs, true, []]);
  },
);

test("standing parents are gone before a damaged fixture is built anew", async (context) => {
  const remove = ({ state }) => {
    if ([...backend.store.values()].some((one) => one.project === state.name)) refuse("it is not empty");
    backend.store.delete(`x_project/${state.id}`);
  };
  const damage = ({ note, project: own }, { get }) => {
    if (note === "" && backend.made("x_queue").length > 15) get("x_project", own).note = "damaged";
  };
  const backend = world({
    x_project: { attributes: { name: fixed(), note: text() }, hooks: { delete: remove } },
    x_space: { attributes: { ...SPACE.attributes, project: fixed() } },
    x_queue: within("queue", { note: text(), project: fixed() }, damage),
  });
  const report = await checkWith(context, backend, "x_queue", QUEUE, {
    parents: ["x_space"],
    fixture: project(context, { "main.tf": 'resource "x_project" "p" {\nname = "{{unique}}p"\nnote = "a"\n}' }),
    runs: 60,
    types: { "x_{space,queue}": { values: { project: { $ref: "x_project.p.name" } } } },
  });
  expect([errorsOf(report), backend.store.size]).toEqual([["perpetual-diff note"], 0]);
});

test("a required file that was defused is not linked back to the label that gave it", async (context) => {
  const labels = { type: ["map", "string"], optional: true };
  const site = { attributes: { name: fixed(), labels } };
  const backend = world({ x_site: site, x_job: { attributes: { name: fixed(), filename: needed() } } });
  const x_job =
    'resource "x_site" "s" {\nname = "s"\nlabels = { log = "/data/log" }\n}\n' +
    'resource "x_job" "j" {\nname = "j"\nfilename = x_site.s.labels["log"]\n}';
  await checkWith(context, backend, "x_job", { x_job }, { parents: ["x_site"], runs: 3 });
  expect(backend.made("x_job")[0].filename).not.toContain("/data");
});
