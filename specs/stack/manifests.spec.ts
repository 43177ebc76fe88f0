import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, sep } from "node:path";
import { text } from "node:stream/consumers";
import { checkStack, UsageError } from "tfshadow";
import { expect, test } from "vitest";
import { providerBinary, ROOT } from "../support/binaries.ts";
import { directory, world } from "./support.ts";

/** Five lines and a separator, so that the spec of the second document is on line 11. */
const yaml = (name, spec, kind = "Resource") =>
  `apiVersion: tfshadow/v1\nkind: ${kind}\nmetadata: { name: ${name} }\nspec:\n  ${spec}\n---\n`;
const thing = (name, config = "", more = "") => yaml(name, `{ type: thing, config: { name: x, ${config} }, ${more} }`);
const bomb = (line) =>
  ["a0: &a0 { k: x }", ...Array.from({ length: 40 }, (_, n) => line(`a${n + 1}`, `*a${n}`))].join("\n");

const MISTAKES = {
  "a cycle": [
    thing("b", "parent: { $ref: thing.c.id }") + thing("c", "", "dependsOn: [thing.b]"),
    "s.yaml:7: a dependency cycle: thing.b (s.yaml:7) -> thing.c (s.yaml:13) -> thing.b",
  ],
  "a reference to itself": [thing("b", "note: { $ref: thing.b.id }"), "s.yaml:7: a dependency cycle: thing.b"],
  "a missing reference": [
    thing("b", "parent: { $ref: thing.z.id }"),
    "s.yaml:11: spec.config.parent: missing reference: no manifest declares thing.z",
  ],
  "a missing dependency": [thing("b", "", "dependsOn: [thing.z]"), "s.yaml:11: spec.dependsOn[0]: missing reference"],
  "a missing attribute": [thing("b", "note: { $ref: thing.a.idd }"), "s.yaml:11: spec.config.note: missing reference"],
  "a missing instance": [thing("b", 'note: { $ref: "thing.a[1].id" }'), "there is no thing.a[1]"],
  "no index": [thing("b", "", "count: 2") + thing("c", "note: { $ref: thing.b.id }"), "thing.b has 2 instances"],
  "a duplicate": [thing("a"), "s.yaml:9: metadata.name: duplicate of thing.a, which is declared at s.yaml:1"],
  "an unknown field": [yaml("b", "tpye: thing"), "s.yaml:11: spec.tpye: no such field"],
  "an unknown attribute": [thing("b", "nmae: x"), "s.yaml:11: spec.config.nmae: no such attribute"],
  "an unknown kind": [yaml("b", "{}", "Widget"), 's.yaml:8: kind: expected ("Provider"'],
  "an unknown version": [thing("b").replace("v1", "v2"), "s.yaml:7: apiVersion: expected"],
  "an unknown type": [yaml("b", "type: other"), 's.yaml:11: spec.type: there is no type "other" in world'],
  "an unknown provisioner": [thing("b", "", "provisioners: [{ type: ssh }]"), 'there is no provisioner "ssh"'],
  "an empty name": [thing('""'), "s.yaml:9: metadata.name: a name has"],
  "a negative count": [thing("b", "", "count: -1"), "s.yaml:11: spec.count: a count cannot be negative"],
  "a huge count": [thing("b", "", "count: 1e9"), "s.yaml:11: spec.count: a count may be at most"],
  "a bad expectation": [
    thing("b", "", "expect: { id: { $matches: ( } }"),
    "s.yaml:11: spec.expect.id: Invalid regular",
  ],
  "a missing file": [thing("b", "note: { $file: gone.txt }"), "s.yaml:11: spec.config.note: cannot read gone.txt"],
  "an unset variable": [thing("b", "note: { $variable: unset }"), "s.yaml:11: spec.config.note: the environment"],
  "a missing provider file": [yaml("p", "source: ./gone", "Provider"), "s.yaml:11: spec.source: "],
  "a module inside itself": [yaml("m", "source: s.yaml", "Module"), "s.yaml:11: spec.source: a cycle"],
  "bad YAML": [yaml("b", "type: a: b"), "s.yaml:11: not valid YAML"],
  "a repeated key": [yaml("b", "{ type: thing, type: thing }"), "s.yaml:11: not valid YAML"],
  "a document that is no manifest": ["- a\n", "s.yaml:7: expected a manifest"],
  "an alias bomb": [bomb((name, old) => `${name}: &${name} [${old}, ${old}, ${old}]`), "s.yaml:19: not valid YAML"],
  "a merge bomb": [bomb((name, old) => `${name}: &${name} { <<: [${old}, ${old}, ${old}] }`), "s.yaml:18: not valid"],
  "an alias inside itself": ["a: &a [*a]\n", "s.yaml:7: "],
  "deep nesting": [`a: ${"[".repeat(20_000)}${"]".repeat(20_000)}`, "s.yaml:7: "],
};

test.each(Object.entries(MISTAKES))("%s is refused with its line before any create", async (_, [rest, message]) => {
  const root = directory({ "s.yaml": thing("a") + rest });
  const { providers, log } = world();
  const error = await checkStack({ manifests: join(root, "s.yaml"), providers }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message.replaceAll(root + sep, "")).toContain(message);
  expect(log).toEqual([]);
});

test("a byte order mark, CRLF, comments, empty documents and anchors change nothing", async () => {
  const anchored = yaml("b", "{ type: thing, config: &c { name: b, size: 1e2 }, expect: { <<: *c, note: null } }");
  const root = directory({ "s.yaml": `\uFEFF---\n# none\n---\n${thing("a")}${anchored}`.replaceAll("\n", "\r\n") });
  const report = await checkStack({ manifests: root, providers: world().providers });
  expect(report).toMatchObject({ ok: true, resources: [{ creates: 2 }] });
});

test("a name may be in any script, however its accents are composed", async () => {
  const root = directory({ "s.yaml": thing("cafe\u0301") + thing("名前", "parent: { $ref: thing.caf\u00e9.id }") });
  expect((await checkStack({ manifests: root, providers: world().providers })).ok).toBe(true);
});

test("a misspelt provider name does not leave the declared source to be checked", async () => {
  const { provider } = world();
  const root = directory({ "s.yaml": yaml("a", "{}", "Provider") + thing("a", "", "provider: a") });
  await expect(checkStack({ manifests: root, providers: { a: provider, b: provider } })).rejects.toThrow(
    'nothing uses the provider "b"',
  );
});

async function cli(input, ...args) {
  const child = spawn(process.execPath, ["--import", "tsx", "src/cli/main.ts", "stack", ...args], { cwd: ROOT });
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { stdout, stderr, status };
}

test("the command mixes files with standard input, and exits 0, 1 or 2", async (context) => {
  const flags = ["--provider", `random=${await providerBinary(context, "random", "3.9.0")}`, "--json"];
  const run = (spec, ...more) => cli(yaml("x", spec), "fixtures/stacks/pets.yaml", "-", ...flags, ...more);
  const [good, failing, broken] = await Promise.all([
    run('{ type: random_pet, config: { prefix: { $ref: "random_pet.pet[1].id" } } }'),
    run("{ type: random_id }", "--dry-run"),
    run("{ type: random_pet, dependsOn: [random_pet.z] }"),
  ]);
  expect(good.status).toBe(0);
  expect(failing.status).toBe(1);
  expect(broken.status).toBe(2);
  expect(JSON.parse(good.stdout).resources).toMatchObject([{ creates: 1 }, { type: "random_pet", creates: 3 }]);
  expect(JSON.parse(failing.stdout).findings).toMatchObject([{ rule: "stack-error", path: "byte_length" }]);
  expect(broken).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("<stdin>:5: spec.dependsOn[0]: missing"),
  });
});
