import * as fc from "fast-check";
import { expect, test } from "vitest";
import { defineProvider } from "tfshadow";
import { project } from "../support/run.ts";
import { checkWith, fixed, needed, refuse, SPACE, text, within, world } from "./parentsSupport.ts";

const resource = (type, ...settings) => `resource "${type}" "a" {\n${settings.join("\n")}\n}\n`;
const valuesOf = (backend, type, name) => [...new Set(backend.made(type).map((one) => one[name]))].sort();

test("an arbitrary in the hints goes before an example's value", async (context) => {
  const backend = world({ x_thing: { attributes: { name: fixed(), region: needed() } } });
  const example = resource("x_thing", 'name = "a"', 'region = "production"');
  const types = { x_thing: { values: { region: fc.constantFrom("one", "two") } } };
  await checkWith(context, backend, "x_thing", { x_thing: example }, { types });
  expect(valuesOf(backend, "x_thing", "region")).toEqual(["one", "two"]);
});

test("a parent goes into the fixture that its type's values point to", async (context) => {
  const backend = world({
    x_project: { attributes: { name: fixed() } },
    x_space: { attributes: { ...SPACE.attributes, project: text({ forceNew: true }) } },
    x_queue: within("queue"),
  });
  const x_queue =
    resource("x_space", 'name = "m"', 'kind = "queue"', 'project = "production"') +
    resource("x_queue", 'name = "a"', "space = x_space.a.name");
  const fixture = project(context, { "main.tf": resource("x_project", 'name = "{{unique}}p"') });
  const types = { x_space: { values: { project: { $ref: "x_project.a.name" } } } };
  await checkWith(context, backend, "x_queue", { x_queue }, { parents: ["x_space"], fixture, types, runs: 6 });
  expect(valuesOf(backend, "x_space", "project")).toEqual(valuesOf(backend, "x_project", "name"));
});

test("no parent is sought for a pinned value, so an error that quotes it is learnt from", async (context) => {
  const check = ({ tier, space }) =>
    tier === "gold" || refuse(`tier not found in space "${space}": must be one of "gold"`);
  const queue = { attributes: { name: fixed(), space: fixed(), tier: needed() }, check };
  const backend = world({ x_space: SPACE, x_queue: queue });
  const types = { x_queue: { values: { space: "mine" } } };
  await checkWith(context, backend, "x_queue", {}, { parents: ["x_space"], types });
  expect(backend.madeTypes()).toEqual(["x_queue"]);
});

test("where an example looks its parent up, the flag that is named is for making one", async (context) => {
  const schema = { attributes: { id: { type: "string", computed: true }, name: needed() } };
  const child = { attributes: { ...schema.attributes, name: fixed(), space_id: fixed() } };
  const missing = () => refuse("space not found");
  const provider = defineProvider({
    config: { attributes: { endpoint: text() } },
    resources: { x_space: { schema }, x_queue: { schema: child, create: missing, read: () => null } },
    dataSources: { x_space: { schema, read: missing } },
  });
  const x_queue = `data "x_space" "p" {\nname = "p"\n}\n${resource("x_queue", "space_id = data.x_space.p.id")}`;
  const report = await checkWith(context, { provider }, "x_queue", { x_queue }, { runs: 3 });
  expect(report.incomplete).toEqual([expect.stringContaining("add --parent x_space. ")]);
});

/** Eight levels of locals, in which each uses all of the next. */
const LOCALS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((level) => {
  const namesAt = (own) => Array.from({ length: 12 }, (_, index) => `l${own}_${index}`);
  const uses = namesAt(level + 1).map((name) => (level < 7 ? `local.${name}` : "x_other.b.id"));
  return namesAt(level).map((name) => `${name} = length([${uses.join(", ")}])`);
});

test.for([
  ["a part of a variable", "note = substr(var.a, 0, 3)", "", null],
  ["the key of another resource's instance", "for_each = x_other.a\nnote = each.key", "", "a"],
  ["locals that use one another often", "note = local.l0_0", `locals {\n${LOCALS.join("\n")}\n}\n`, "12"],
])("an example with %s gives a plain value or a hole", async ([, setting, before, note], context) => {
  const backend = world({ x_thing: { attributes: { name: fixed(), note: text() } } });
  const other = resource("x_other", 'for_each = toset(["b"])');
  const x_thing = before + other + resource("x_thing", 'name = "a"', setting, "depends_on = [x_other.a]");
  await checkWith(context, backend, "x_thing", { x_thing }, { runs: 1 });
  expect(backend.made("x_thing")[0].note).toBe(note);
});

test("what examples tell a parent to ignore is no finding when its child changes it", async (context) => {
  const read = ({ state }) => {
    const grant = [...backend.store.values()].find(({ role }) => role === state.name);
    return backend.store.has(`x_role/${state.id}`) ? { ...state, grants: grant?.name ?? null } : null;
  };
  const backend = world({
    x_role: { attributes: { name: fixed(), grants: text() }, hooks: { read } },
    x_grant: { attributes: { name: fixed(), role: fixed() } },
  });
  const role = (...more) => resource("x_role", 'name = "r"', ...more);
  const examples = {
    x_grant: role() + resource("x_grant", 'name = "g"', "role = x_role.a.name"),
    x_role: role("lifecycle {\nignore_changes = [grants, gone]\n}"),
  };
  const report = await checkWith(context, backend, "x_grant", examples, { parents: ["x_role"], runs: 6 });
  expect([report.findings, report.incomplete]).toEqual([[], []]);
});
