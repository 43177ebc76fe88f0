import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { readHcl } from "../../src/config/hcl/read/readHcl.ts";
import { linkGraph } from "../../src/config/linkGraph.ts";
import { folderWith, holding, inputOf, read } from "./read.ts";

afterEach(() => vi.unstubAllEnvs());

describe("an expression", () => {
  const declarations = `
    resource "thing" "one" {}
    resource "thing" "many" { count = 2 }
    resource "thing" "keyed" { for_each = {} }
    data "thing" "found" {}
    variable "size" { default = 2 }
    variable "token" {}
    variable "names" {
      type    = set(string)
      default = ["{{unique}}", "u"]
    }
    variable "port" { type = number }
    locals {
      double = local.single * 2
      single = var.size
      id     = thing.one.id
    }`;

  test.for([
    ["18446744073709551617", { $number: "18446744073709551617" }],
    ['"${path.module}/${local.double}"', "./4"],
    ['jsonencode({ b = "<", a = [1.5, null] })', '{"a":[1.5,null],"b":"\\u003c"}'],
    ['toset(["b", "a"])', { $type: ["set", "string"], $value: ["a", "b"] }],
    ['{ "$ref" = 1, __proto__ = 3 }', { $$ref: 1, $__proto__: 3 }],
    ['{ "$concat" = 2 }', { $hcl: '{ "$concat" = 2 }' }],
    ['[1 + 1, { id = "${thing.one.id}" }]', [2, { id: { $ref: "thing.one.id" } }]],
    ['data.thing.found.tags["a\\"b"]', { $ref: 'data.thing.found.tags["a\\"b"]' }],
    ["thing.many[var.size - 1].id", { $ref: "thing.many[1].id" }],
    ["thing.many.*.id", { $ref: "thing.many[*].id" }],
    ["thing.many", { $hcl: "thing.many" }],
    ["local.id", { $ref: "local.id" }],
    ["var.token", { $variable: "token" }],
    ["var.port", { $hcl: "tonumber(var.port)" }],
    ['"${thing.one.id}-${local.double}"', { $hcl: '"${thing.one.id}-${4}"' }],
    ["[for size in thing.one.sizes : size + var.size]", { $hcl: "[for size in thing.one.sizes : size + 2]" }],
    ['join("-", ["{{unique}}", var.size])', "{{unique}}-2"],
    ['jsonencode({ name = "{{unique}}" })', '{"name":"{{unique}}"}'],
    ['jsonencode({ "{{unique}}" = 1, u = 2 })', { $hcl: 'jsonencode({ u = 2, "{{unique}}" = 1 })' }],
    ['"a${upper("{{unique}}")}"', { $hcl: '"a${upper("{{unique}}")}"' }],
    ['join("", var.names)', { $hcl: 'join("", toset(["u", "{{unique}}"]))' }],
    ['"{{unique}}" == "a"', { $hcl: '"{{unique}}" == "a"' }],
    ["var.size == 2 ? 1 : 1 / (var.size - 2)", 1],
  ])("%s is stored as %j", async ([expression, input]) => {
    expect(await inputOf(expression, declarations)).toEqual(input);
  });

  test("takes a variable from the environment, by name only, if it is set there", async () => {
    vi.stubEnv("TF_VAR_size", "7");
    expect(await inputOf("var.size", declarations)).toEqual({ $variable: "size" });
    expect(await inputOf("var.size", declarations, { asExample: true })).toBe(2);
  });
});

test("the files of a module give its nodes in order, with their places", async () => {
  const first = `resource "thing" "a" {
    provider = demo.west
    count    = "2"
    rule { port = count.index }
    rule {
      port = 2
    }
    setting "x" { on = true }
    depends_on = [data.thing.b, local.fixed]
    lifecycle {
      create_before_destroy = true
      prevent_destroy       = true
      ignore_changes        = [tags["a"], rule[0].port]
      replace_triggered_by  = [thing.c.id]
    }
    provisioner "local-exec" {
      command     = "true"
      environment = { ID = self.id }
    }
  }`;
  const second = `data "thing" "b" {}
    locals {
      fixed = 1
      id    = data.thing.b.id
    }
    resource "thing" "c" {
      for_each = toset(["k"])
      name     = each.key
      lifecycle { ignore_changes = all }
    }
    output "id" {
      value     = local.id
      sensitive = true
    }
    provider "demo" { alias = "west" }`;
  const files = [
    { name: "a.tf", text: first },
    { name: "b.tf", text: second },
  ];
  const { configuration, places, unresolved } = await readHcl(files, { directory: "." });
  expect(configuration).toEqual({
    "thing.a": {
      provider: "demo.west",
      count: 2,
      config: { rule: [{ port: { $ref: "count.index" } }, { port: 2 }], setting: { x: { on: true } } },
      dependsOn: ["data.thing.b"],
      createBeforeDestroy: true,
      ignoreChanges: ['tags["a"]', "rule[0].port"],
      replaceTriggeredBy: ["thing.c.id"],
      provisioners: [{ type: "local-exec", config: { command: "true", environment: { ID: { $ref: "self.id" } } } }],
    },
    "data.thing.b": { config: {} },
    "local.id": { config: { value: { $ref: "data.thing.b.id" } } },
    "thing.c": {
      forEach: { $type: ["set", "string"], $value: ["k"] },
      config: { name: { $hcl: "each.key" } },
      ignoreChanges: "all",
    },
    "output.id": { config: { value: { $ref: "local.id" } }, sensitive: true },
  });
  expect(Object.keys(configuration)).toEqual(["thing.a", "data.thing.b", "local.id", "thing.c", "output.id"]);
  expect(unresolved).toEqual([]);
  expect(linkGraph(configuration).find(({ address }) => address === "thing.a").dependencies).toEqual([
    "data.thing.b",
    "thing.c",
  ]);
  expect(places("thing.a", ["config", "rule", 1, "port"])).toBe("a.tf:6");
  expect(places("thing.a", ["config", "absent"])).toBe("a.tf:1");
  expect(places("local.id")).toBe("b.tf:4");
  expect(places("thing.absent")).toBeUndefined();
});

test("a dynamic block is expanded if its collection is constant, and kept otherwise", async () => {
  const { configuration } = await read(`resource "thing" "it" {
    rule { port = 0 }
    dynamic "rule" {
      for_each = { b = 2, a = 1 }
      content { port = "\${rule.key}\${rule.value}" }
    }
    dynamic "rule" {
      for_each = thing.other.ports
      iterator = port
      content { port = port.value }
    }
  }`);
  expect(configuration["thing.it"].config.rule).toEqual([
    { port: 0 },
    { port: "a1" },
    { port: "b2" },
    {
      $dynamic: { forEach: { $ref: "thing.other.ports" }, iterator: "port", content: { port: { $hcl: "port.value" } } },
    },
  ]);
});

test("providers have their source, an exact version and their settings", async () => {
  const { providers } = await read(`terraform {
    backend "s3" { bucket = var.never_read }
    required_providers {
      demo  = { source = "acme/demo", version = "= 1.2.3", configuration_aliases = [demo.west] }
      loose = { source = "acme/loose", version = "~> 1.2.3" }
      old   = "2.0.0"
    }
  }
  variable "port" { type = number }
  provider "demo" { port = var.port }
  provider "demo" {
    alias = "west"
    login { user = lower("ME") }
  }`);
  expect(providers).toEqual({
    demo: { source: "acme/demo@1.2.3", config: { port: { $variable: "port" } } },
    "demo.west": { source: "acme/demo@1.2.3", config: { login: [{ user: "me" }] } },
    loose: { source: "acme/loose" },
    old: { source: "hashicorp/old@2.0.0" },
  });
});

test("what nothing declares is kept, and listed with its line", async () => {
  const { configuration, unresolved } = await read(
    holding("[thing.gone.id,\n upper(local.gone),\n var.gone, module.m.id, each.key]"),
  );
  expect(configuration["thing.it"].config.value).toEqual([
    { $ref: "thing.gone.id" },
    { $hcl: "upper(local.gone)" },
    { $variable: "gone" },
    { $hcl: "module.m.id" },
    { $hcl: "each.key" },
  ]);
  expect(unresolved).toEqual([
    { reference: "thing.gone", place: "main.tf:2" },
    { reference: "local.gone", place: "main.tf:3" },
    { reference: "var.gone", place: "main.tf:4" },
    { reference: "module.m", place: "main.tf:4" },
    { reference: "each.key", place: "main.tf:4" },
  ]);
});

test("a byte order mark and CRLF change nothing, in a heredoc either", async () => {
  const text = holding("<<-EOT\n    a\n     b\n  EOT");
  const { configuration } = await read(`\ufeff${text.replaceAll("\n", "\r\n")}`);
  expect(configuration["thing.it"].config.value).toBe("a\n b\n");
});

describe("files", () => {
  const files = {
    "in/a.txt": "é ${kept}\r\n",
    "in/a.bin": Buffer.from([255, 0]),
    "in/list.tpl": "%{ for name in names ~}\n${name}@${host}\n%{ endfor ~}\n",
    "in/bad.tpl": "a\n${timestamp()}",
    "secret.txt": "outside",
  };
  const inFolder = () => ({ directory: join(folderWith(files), "in") });

  test.for([
    ['file("${path.module}/a.txt")', "é ${kept}\r\n"],
    ['file("../secret.txt")', "outside"],
    ['filebase64("a.bin")', "/wA="],
    ['templatefile("list.tpl", { names = ["a", "b"], host = "h" })', "a@h\nb@h\n"],
    [
      'templatefile("list.tpl", { names = ["a"], host = thing.one.id })',
      {
        $hcl: '[for vars in [{ names = ["a"], host = thing.one.id }] : join("", [for name in vars.names : "${name}@${vars.host}\\n"])][0]',
      },
    ],
  ])("%s is put in", async ([expression, input]) => {
    expect(await inputOf(expression, "", inFolder())).toEqual(input);
  });

  test.for([
    ['file("absent")', /^main.tf:2: file: cannot read absent: ENOENT/],
    ['file(".")', "main.tf:2: file: cannot read .: it is not a regular file"],
    ['file("a.bin")', "it is not UTF-8; use filebase64"],
    ['templatefile("list.tpl", { names = ["a"] })', "main.tf:2: there is no attribute host"],
    ['templatefile("bad.tpl", {})', "main.tf:2: templatefile: bad.tpl:2: the function timestamp is outside"],
  ])("%s is refused", async ([expression, message]) => {
    await expect(inputOf(expression, "", inFolder())).rejects.toThrow(message);
  });

  test.for(["../secret.txt", "link", "absent"])("an example cannot read %s, which stays unresolved", async (path) => {
    const { directory } = inFolder();
    symlinkSync("../secret.txt", join(directory, "link"));
    const { configuration, unresolved } = await read(holding(`[file("${path}"), filebase64("a.bin")]`), {
      directory,
      asExample: true,
    });
    expect(configuration["thing.it"].config.value).toEqual([{ $hcl: `file("${path}")` }, "/wA="]);
    expect(unresolved).toEqual([{ reference: `file("${path}")`, place: "main.tf:2" }]);
  });
});

test("an example loses its provisioners and the settings of its providers", async () => {
  const text = `provider "demo" { host = thing.it.host }
    resource "thing" "it" {
      provisioner "local-exec" { command = "true" }
    }`;
  const { configuration, providers } = await read(text, { asExample: true });
  expect(configuration).toEqual({ "thing.it": { config: {} } });
  expect(providers).toEqual({ demo: {} });
});
