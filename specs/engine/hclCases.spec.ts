import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { checkProvider, checkStack, plugin, UsageError } from "tfshadow";
import { expect, test } from "vitest";
import { directory, ref, thing, world } from "../stack/support.ts";
import { providerBinary } from "../support/binaries.ts";
import { errorsOf, project, tfshadow } from "../support/run.ts";
import { runReproduction } from "../support/runReproduction.ts";
import { startPostgres } from "../support/startPostgres.ts";
import { callsOf, hcl, named, steps } from "./hclSupport.ts";

test("each file is the whole configuration of one apply", async () => {
  const child = (name, parent) => named(name, `parent = thing.${parent}.id`);
  expect(
    await callsOf(named("a") + child("b", "a"), named("a", "size = 1") + child("b", "a") + child("c", "b"), named("z")),
  ).toBe("create a,create b,update a,create c,delete c,delete b,delete a,create z,delete z");
});

test("steps are taken in the order of their numbers", async () => {
  const files = Array.from({ length: 11 }, (_, index) => hcl("a", `name = "n${index + 1}"`));
  expect((await callsOf(...files)).match(/create n\d+/g).slice(-3)).toEqual(["create n9", "create n10", "create n11"]);
});

test("deletes go by what objects depended on, also through a local value", async () => {
  const first = `locals {\n  id = thing.a.id\n}\n${named("b", "parent = local.id")}${named("a")}`;
  expect(await callsOf(first, named("z"))).toBe("create a,create b,delete b,delete a,create z,delete z");
});

test("count and for_each keep the instances that stay", async () => {
  const counted = (count) => hcl("a", `count = ${count}`, 'name = "a${count.index}"');
  expect(await callsOf(counted(1), counted(2), counted(1))).toBe("create a0,create a1,delete a1,delete a0");
  const each = (keys) =>
    hcl("a", `for_each = toset(${keys})`, "name = each.key") +
    hcl("b", "for_each = thing.a", 'name = "in ${each.key}"', "parent = each.value.id");
  expect(await callsOf(each('["x", "y"]'), each('["y"]'))).toBe(
    "create x,create y,create in x,create in y,delete in x,delete x,delete in y,delete y",
  );
});

test.for([
  ["ignore_changes = [note]", "create a,delete a"],
  ["ignore_changes = all", "create a,delete a"],
  ["ignore_changes = [size]", "create a,update a,delete a"],
])("with %s, a changed note gives %s", async ([rule, expected]) => {
  const file = (note) => named("a", `note = "${note}"`, `lifecycle {\n    ${rule}\n  }`);
  expect(await callsOf(file("old"), file("new"))).toBe(expected);
});

test("create_before_destroy and replace_triggered_by order and force replacements", async () => {
  const first = (name) => hcl("a", `name = "${name}"`, "lifecycle {\n    create_before_destroy = true\n  }");
  expect(await callsOf(first("old"), first("new"))).toBe("create old,create new,delete old,delete new");
  const file = (size) =>
    named("a", `size = ${size}`) +
    named("b", "lifecycle {\n    replace_triggered_by = [thing.a.size]\n  }") +
    named("c", "lifecycle {\n    replace_triggered_by = [thing.a.note]\n  }");
  expect(await callsOf(file(1), file(2))).toBe(
    "create a,create b,create c,delete b,update a,create b,delete c,delete b,delete a",
  );
});

test("terraform_data gives a value that is unknown at plan, and the placeholder works under a function", async () => {
  const seen = [];
  const { provider } = world(() => ({ plan: ({ config }) => void seen.push(config.note) }));
  const file = `resource "terraform_data" "d" {\n  input = upper("{{unique}}")\n}\n${named("a", "note = terraform_data.d.output")}`;
  expect((await checkProvider({ provider, cases: [steps(file)] })).findings).toEqual([]);
  expect(seen.slice(0, 2)).toEqual([{ $unknown: {} }, expect.stringMatching(/^TFS\w{7}$/)]);
});

test("every node is judged, and a secret inside an expression stays out of the report", async () => {
  const { provider } = world((objects) => ({
    read: ({ state }) => ({ ...objects.get(state.id), ...(state.name === "a" && { size: 1 }) }),
  }));
  const file = named("a") + named("b", 'password = "hunter2hunter2${thing.a.id}"');
  const report = await checkProvider({ provider, cases: [steps(file)] });
  expect(report.findings).toMatchObject([
    { rule: "perpetual-diff", address: "thing.a", path: "size", message: expect.stringMatching(/1\.tf:1\)/) },
  ]);
  expect(report.findings[0].case.configuration["thing.b"].config.password).toEqual({
    $hcl: '"${var.password}${thing.a.id}"',
  });
  expect(JSON.stringify(report)).not.toContain("hunter2");
});

test("an importId and drift hooks are used after the last step", async () => {
  const { provider } = world(() => ({ read: ({ state }) => state }));
  const types = { thing: { importId: "{id}", drift: { nothing: () => {} } } };
  expect(errorsOf(await checkProvider({ provider, types, cases: [steps(named("a"))] }))).toEqual([
    "import-diff",
    "drift-missed",
  ]);
});

test("a case that validation rejects is stale", async () => {
  const report = await checkProvider({ provider: world().provider, cases: [steps(named("a") + named("invalid"))] });
  expect(report).toMatchObject({
    ok: true,
    resources: [{ creates: 0, staleCases: [expect.stringContaining("thing.invalid: name: invalid is no name")] }],
  });
});

test.for([
  [{ "1.tf": named("a", "note = thing.z.id") }, "1.tf:3: missing reference: nothing declares thing.z"],
  [{ "1.tf": named("a"), "2.tf": named("a", "nmae = 1") }, "2.tf:3: nmae: no such attribute"],
  [
    { "1.tf": named("a") + named("b", "note = thing.a.idd") },
    "1.tf:6: note: missing reference: thing.a has no attribute idd",
  ],
  [{ "1.tf": named("a", "note = thing.a.id") }, "1.tf:1: a dependency cycle"],
  [{ "1.tf": named("a") + 'resource "other" "o" {}\n' }, '1.tf:4: type: there is no type "other"'],
  [{ "1.tf": named("a", "note = timestamp()") }, /1\.tf:3: .*timestamp/],
  [{ "1.tf": named("a") + 'module "m" {\n  source = "./m"\n}\n' }, /1\.tf:4: .*module/],
  [{ "1.tf": named("a") + 'ephemeral "thing" "e" {}\n' }, "1.tf:4: an ephemeral block"],
  [
    { "1.tf": `variable "unset" {}\n${named("a", "note = var.unset")}` },
    "1.tf:4: note: the environment variable TF_VAR_unset",
  ],
  [{ "1.tf": named("a"), "3.tf": named("a") }, "3.tf: steps are numbered from 1 with no gap"],
  [{ "1.tf": named("a"), "main.tf": named("b") }, "main.tf stands beside numbered steps"],
  [{ "1.tf": "# nothing\n" }, "the case has no resource or data source"],
])("a mistake is refused with its place before any create: %#", async ([files, message]) => {
  const [{ provider, log }, root] = [world(), directory(files)];
  const error = await checkProvider({ provider, cases: [root] }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message.replaceAll(root + sep, "")).toMatch(message);
  expect(log).toEqual([]);
});

test("a directory may hold single files and directories of steps", async () => {
  const { provider, log } = world();
  const root = directory({
    "a.tf": named("a"),
    "b/1.tf": named("b"),
    "b/2.tf": named("b", "size = 1"),
    "notes.txt": "",
  });
  expect((await checkProvider({ provider, cases: [root] })).resources[0].sequences).toBe(2);
  expect(log.toSorted().join()).toBe("create a,create b,delete a,delete b,update b");
});

test("a stack takes HCL beside YAML, and each may refer to the other", async () => {
  const { providers, log } = world();
  const root = directory({
    "main.tf": named("b", "parent = thing.a.id"),
    "stack.yaml": [thing("c", { parent: ref("thing.b.id") }), thing("a")],
  });
  expect((await checkStack({ manifests: root, providers, runs: 10, seed: 1 })).findings).toEqual([]);
  expect(log.slice(0, 6).join()).toBe("create a,create b,create c,delete c,delete b,delete a");
});

test("what --out writes for a case in HCL, --case reads back", async (context) => {
  const file =
    'resource "random_id" "a" {\n  byte_length = 1\n}\nresource "random_pet" "b" {\n  prefix = substr(random_id.a.hex, 0, 0)\n}\n';
  const cwd = project(context, { "case.tf": file });
  const check = (...flags) =>
    providerBinary(context, "random", "3.9.0").then((binary) =>
      tfshadow(["check", binary, "--json", ...flags], { cwd }),
    );
  const first = await check("--case", "case.tf", "--out", "out");
  expect(first.status).toBe(1);
  for (const path of ["out", join("out", readdirSync(join(cwd, "out"))[0])]) {
    const { findings } = JSON.parse((await check("--case", path)).stdout);
    expect(findings).toMatchObject([
      {
        rule: "inconsistent-result",
        address: "random_pet.b",
        path: "prefix",
        case: JSON.parse(first.stdout).findings[0].case,
      },
    ]);
  }
});

// https://github.com/cyrilgdn/terraform-provider-postgresql/issues/285
test("a grant that shows as a diff on its role is found, and OpenTofu shows it on an empty server", async (context) => {
  const role = (name) => `resource "postgresql_role" "${name}" {\n  name = "{{unique}}_${name}"\n}\n`;
  const grant =
    'resource "postgresql_grant_role" "x" {\n  role = postgresql_role.member.name\n  grant_role = postgresql_role.group.name\n}\n';
  const provider = plugin(await providerBinary(context, "postgresql", "1.26.0"));
  const { providerConfig, sql } = await startPostgres(context);
  const before = sql("select rolname from pg_roles order by 1");
  const report = await checkProvider({
    provider,
    providerConfig,
    cases: [steps(role("member") + role("group") + grant)],
    ledger: directory(),
  });
  expect(errorsOf(report)).toEqual(["perpetual-diff roles"]);
  expect(report.findings[0].address).toBe("postgresql_role.member");
  expect(await runReproduction(context, report, report.findings[0], { providerConfig })).toMatchObject({
    reproduced: true,
  });
  expect(sql("select rolname from pg_roles order by 1")).toBe(before);
});
