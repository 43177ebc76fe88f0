import { linkSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { manualOfRepository, readManual } from "../../src/repository/readManual.ts";
import { project, tfshadow } from "../support/run.ts";
import { noteCase, noteConfig } from "./support.ts";

const GO_MOD = { "go.mod": "module example.com/terraform-provider-acme\n" };
const fenced = (text, language = "hcl") => `\`\`\`${language}\n${text}\n\`\`\`\n`;
const thing = (name, body = "") => `resource "acme_thing" "${name}" {\n${body}\n}\n`;

async function read(context, files, path = ".") {
  const root = project(context, files);
  const manual = await readManual([join(root, path)]);
  return { ...manual, examples: manual.examples.map((one) => ({ ...one, place: relative(root, one.place) })) };
}

const outline = ({ examples }) => examples.map((one) => [one.place, one.about, ...Object.keys(one.configuration)]);

test("a checkout gives the code blocks of its pages and the modules of its examples", async (context) => {
  const manual = await read(context, {
    ...GO_MOD,
    "docs/resources/thing.md": `# Thing\n\n${fenced(thing("a"))}${fenced(thing("b"), "")}${fenced("terraform import acme_thing.a x/y", "shell")}`,
    "docs/cdktf/python/resources/thing.md": fenced(thing("translated")),
    "website/docs/d/acme_thing.html.markdown": fenced('data "acme_thing" "a" {}', "terraform"),
    "examples/resources/acme_thing/resource.tf": thing("a"),
    "examples/resources/other/example_1.tf": thing("a", "size = 1"),
    "examples/resources/other/example_2.tf": thing("a", "size = var.size"),
    "examples/resources/other/variables.tf": 'variable "size" { default = 2 }',
    "examples/whole/a.tf": thing("a"),
    "examples/whole/b.tf": thing("b"),
    "internal/testdata/main.tf": thing("test"),
  });
  expect(outline(manual)).toEqual([
    ["docs/resources/thing.md:4", "acme_thing", "acme_thing.a"],
    ["docs/resources/thing.md:10", "acme_thing", "acme_thing.b"],
    ["website/docs/d/acme_thing.html.markdown:2", "data.acme_thing", "data.acme_thing.a"],
    ["examples/resources/other/example_1.tf:1", "acme_other", "acme_thing.a"],
    ["examples/resources/other/example_2.tf:1", "acme_other", "acme_thing.a"],
    ["examples/whole/a.tf:1", undefined, "acme_thing.a", "acme_thing.b"],
  ]);
  expect(manual.examples[4].configuration["acme_thing.a"].config).toEqual({ size: 2 });
  expect([...manual.importIds]).toEqual([["acme_thing", "x/y"]]);
});

test.for([
  ["an unknown function", thing("a", "size = 1\nat = timestamp()")],
  ["dots", thing("a", "...\nsize = 1\n…")],
  ["a stray word", thing("a", "skip\nsize = 1")],
  ["a reference that is no address", thing("a", "size = 1\nat = a\0b.c.d")],
  ["a comma", thing("a", "size = 1,")],
  ["a quote left open", thing("a", 'text = "a\nsize = 1')],
  ["an attribute set twice", thing("a", "size = 1\nsize = 1")],
  ["a broken lifecycle", thing("a", "size = 1\ncount = timestamp()\nlifecycle {\nprecondition {}\n}")],
  ["a block left open before it", `resource "acme_other" "b" {\n  rule {\n${thing("a", "size = 1")}`],
  ["no closing brace", 'resource "acme_thing" "a" {\n  size = 1\n'],
  ["blocks outside the subset", `module "m" {}\nlist "a" "b" {}\naction "a" "b" {}\nx = 1\n${thing("a", "size = 1")}`],
  ["its name declared again", thing("a", "size = 1") + thing("a", "size = 2")],
  ["locals in a circle", `locals {\na = local.b\nb = local.a\n}\n${thing("a", "size = 1")}`],
  ["a variable of no type", `variable "a" {\ntype = "string"\n}\n${thing("a", "size = 1")}`],
  ["a provisioner", thing("a", 'size = 1\nprovisioner "local-exec" {\ncommand = "false"\n}')],
])("an example with %s keeps the rest", async ([, text], context) => {
  const { examples } = await read(context, { "main.tf": text }, "main.tf");
  expect(examples[0].configuration["acme_thing.a"]).toEqual({ config: { size: 1 } });
});

test("a mistake deep in a block, or beside a heredoc, costs one attribute", async (context) => {
  const text = thing("a", "text = <<EOT\n{ [\nEOT\nrule {\nport = <PORT>\nlist = [1, ...]\n}");
  const { examples } = await read(context, { "main.tf": text });
  expect(examples[0].configuration["acme_thing.a"].config).toEqual({ text: "{ [\n", rule: [{ list: [1] }] });
});

test("a byte order mark and CRLF change nothing", async (context) => {
  const page = `${fenced(thing("a", "text = <<EOT\na\nEOT"))}\n* \`text\` - (Required) Text.\n`;
  const [plain, saved] = [page, `\ufeff${page.replaceAll("\n", "\r\n")}`].map((text) => ({ "r/thing.md": text }));
  expect(await read(context, saved)).toEqual(await read(context, plain));
});

test("long runs of one character are read in no time to speak of", async (context) => {
  const [gap, tildes] = [" ", "~"].map((one) => one.repeat(300_000));
  const page = `${tildes}\`\n${fenced(thing("a", `size = ${gap}1\nbroken = ${gap}?`))}`;
  const { examples } = await read(context, { "a.md": page });
  expect(examples[0].configuration).toEqual({ "acme_thing.a": { config: { size: 1 } } });
});

test("a folder past the limit is refused if it was named, and else read as far as the limit", async (context) => {
  const root = project(context, { ...GO_MOD, "docs/0.md": fenced(thing("a")).padEnd(2 ** 20, "a") });
  for (let copy = 1; copy <= 65; copy++) linkSync(join(root, "docs/0.md"), join(root, `docs/${copy}.md`));
  await expect(readManual([root])).rejects.toThrow("more than 64 MiB of them, which is the limit");
  expect((await manualOfRepository(root)(["acme_thing"])).examples).toHaveLength(1);
});

test("a repository is parsed only for a provider that it is about", async (context) => {
  const files = { ...GO_MOD, "docs/resources/thing.md": fenced(`${thing("a")}resource "random_id" "a" {}`) };
  const manualFor = manualOfRepository(project(context, files));
  expect(await manualFor(["random_id"])).toBeUndefined();
  expect((await manualFor(["acme_thing"])).examples).toHaveLength(1);
});

test("nothing outside the path is read, nor by an example outside its folder", async (context) => {
  const root = project(context, {
    "outside/main.tf": thing("outside"),
    "given/secret.txt": "secret",
    "given/a/own.txt": "own",
    "given/a/main.tf": thing("a", 'own = file("own.txt")\nother = file("../secret.txt")'),
    "given/large.tf": thing("large") + "#".repeat(2 ** 20),
  });
  symlinkSync(join(root, "outside"), join(root, "given/folder"));
  symlinkSync(join(root, "outside/main.tf"), join(root, "given/file.tf"));
  symlinkSync(join(root, "given"), join(root, "given/a/loop"));
  const { examples } = await readManual([join(root, "given")]);
  expect(examples.map(({ configuration }) => configuration)).toEqual([
    { "acme_thing.a": { config: { own: "own", other: { $hcl: 'file("../secret.txt")' } } } },
  ]);
});

test.for([
  ["missing", "cannot read the examples in missing: it does not exist"],
  ["notes.md", "notes.md holds no example"],
])("--examples %s is an error, unless only cases are run", async ([path, message], context) => {
  const cwd = project(context, { "tfshadow.config.mjs": noteConfig(), "notes.md": "# No", "a.json": noteCase("a") });
  const [generated, given] = await Promise.all(
    [[], ["--case", "a.json"]].map((flags) => tfshadow(["check", "--examples", path, ...flags], { cwd })),
  );
  expect([generated.status, given.status]).toEqual([2, 0]);
  expect(generated.stderr).toContain(message);
});

test("a provider's repository is read by default, and the rerun line says when it is not", async (context) => {
  const cwd = project(context, {
    ...GO_MOD,
    "tfshadow.config.mjs": noteConfig(),
    "examples/main.tf": 'resource "note" "a" { text = "lost" }',
    "a.json": noteCase("lost"),
  });
  const runs = [[], ["--no-examples"], ["--no-examples", "--parent", "no*", "--case", "a.json"]];
  const [read, unread, rerun] = await Promise.all(
    runs.map((flags) => tfshadow(["check", "--runs", "3", "--seed", "1", ...flags], { cwd })),
  );
  expect([read.status, unread.status], read.output).toEqual([1, 0]);
  expect(rerun.stdout).toContain("check --parent 'no*' --no-examples --case a.json");
});
