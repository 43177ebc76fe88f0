import { join } from "node:path";
import { checkProvider, Rejection } from "tfshadow";
import { afterEach, expect, test, vi } from "vitest";
import { CLI, project, startNode } from "../support/run.ts";
import { configurable, noteCase, noteConfig } from "./support.ts";

const text = { type: "string", optional: true };
const SCHEMA = {
  attributes: { host: text, port: { type: "number", optional: true }, extra: { type: "dynamic", optional: true } },
  blocks: { login: { nesting: "list", attributes: { user: text } } },
};

/** What the provider is configured with, given the first of the files. */
async function configured(context, files, handlers?) {
  const { provider, configs } = configurable(SCHEMA, handlers);
  const providerConfig = join(project(context, files), Object.keys(files)[0]);
  const report = await checkProvider({ provider, providerConfig, cases: [noteCase("a")] });
  return { ...configs[0], report };
}

afterEach(() => void vi.unstubAllEnvs());

const BARE = 'host = "db"\nport = 5000 + 432\nlogin {\n  user = lower("ME")\n}\n';
const block = (body, name = "x") => `provider "${name}" {\n${body}}\n`;

test.for([
  ["bare assignments", { "p.tfvars": BARE }],
  ["the same from Windows", { "p.tf": `\uFEFF${BARE.replaceAll("\n", "\r\n")}` }],
  ["a provider block", { "p.tf": block(`version = "1.0"\n${BARE}`) }],
  ["the block without an alias", { "p.tf": block('alias = "b"\n') + block(BARE) }],
  [
    "a module, whatever else it holds",
    {
      "main.tf": `terraform {\n backend "s3" {}\n}\nmodule "m" {\n source = "./m"\n}
        locals {\n port = var.base + 432\n id = other_thing.a.id\n}
        ${block("host = var.host\nport = local.port\nlogin {\n user = var.user\n}\n")}
        variable "host" { default = "db" }`,
      "variables.tf": 'variable "base" { default = 5000 }\nvariable "user" { default = "nobody" }\n',
    },
  ],
])("HCL: %s", async ([, files], context) => {
  vi.stubEnv("TF_VAR_user", "me");
  expect(await configured(context, files)).toMatchObject({ host: "db", port: 5432, login: [{ user: "me" }] });
});

test("HCL: a variable inside an expression is a secret", async (context) => {
  vi.stubEnv("TF_VAR_key", "only-in-part");
  const files = { "p.tf": `variable "key" {}\n${block('host = "db/${var.key}"\n')}` };
  const read = () => Promise.reject(new Rejection("only-in-part is wrong"));
  const { host, report } = await configured(context, files, { read });
  expect(host).toBe("db/only-in-part");
  expect(report.findings[0].output).toBe("(sensitive) is wrong");
});

test.for([
  ["p.tf", block("") + block("", "y"), "it configures x and y"],
  ["p.tf", 'variable "a" {}\n', "it has no provider block"],
  ["p.tf", `port = 1\n${block("")}`, "p.tf:1: port is set outside the provider block"],
  ["p.tf", `variable "a" {}\n${block("host = var.a\n")}`, "TF_VAR_a"],
  ["p.tf", `locals {\n a = local.a\n}\n${block("host = local.a\n")}`, "p.tf:2: local.a depends on itself"],
  ["p.tfvars", "\nhost = localhost\n", "p.tfvars:2: a name here is no variable or local value; quote a string"],
  ["p.tf", "host = var.a\n", "p.tf:1: var.a is no declared variable"],
  ["p.yaml", "host: a\nport: 1\nhost: b\n", 'line 3: not valid YAML (the key "host" appears twice)'],
  ["p.yaml", "host: *secret\n", "line 1: not valid YAML (no anchor comes before this alias"],
  ["p.yaml", "host: {{ host }}\n", "line 1: not valid YAML (a key must be a string"],
  ["p.yaml", `a: &a ${"x".repeat(100_000)}\nb: [${"*a,".repeat(1000)}]`, "line 2: not valid YAML (its aliases stand"],
])("a mistake in %s is named, %$", async ([name, content, message], context) => {
  await expect(configured(context, { [name]: content })).rejects.toThrow(message);
});

test("YAML: a map of 100,000 keys, many of which use one anchor", async (context) => {
  const entries = Array.from({ length: 100_000 }, (_, n) => `  k${n}: ${n % 4 === 1 ? "*a" : n === 0 ? "&a x" : n}\n`);
  const { extra } = await configured(context, { "p.yaml": `extra:\n${entries.join("")}` });
  expect(JSON.stringify(extra)).toContain('"k99997":"x","k99998":99998');
}, 60_000);

test.for([
  ...["!Zq8hunter", "|Zq8hunter", ">Zq8hunter", "&Zq8hunter", "!Zq8!hunter", "]Zq8hunter", '"\\UZq8hunter"'].map(
    (one) => ["p.yaml", `host: ${one}`],
  ),
  ...["Zq8hunter", "Zq8.hunter", '"a${Zq8hunter}"'].map((one) => ["p.tfvars", `host = ${one}`]),
])("a mistake in %s does not show what may be a password: %s", async ([name, content], context) => {
  const { message } = await configured(context, { [name]: `${content}\n` }).catch((error) => error);
  expect(message).toMatch(/(line |:)1: .*quote/);
  expect(message).not.toMatch(/Zq8|hunter/);
});

test.for([
  ["p.yaml", "host: 8392017465"],
  ["p.json", '{ "host": 83920174658392017465 }'],
])("a setting that %s has as a number is a secret", async ([name, content], context) => {
  const read = () => Promise.reject(new Rejection(`${/\d+/.exec(content)} is wrong`));
  const { report } = await configured(context, { [name]: content }, { read });
  expect(report.findings[0].output).toBe("(sensitive) is wrong");
});

test.for(["012345678901", "1.10", "+31", "12e3", "0x1F"])(
  "YAML: %s reaches a string as written",
  async (host, context) => {
    expect(await configured(context, { "p.yaml": `host: ${host}\nport: 080.0\n` })).toMatchObject({ host, port: 80 });
  },
);

test("YAML: a case keeps leading zeros too", async (context) => {
  const texts = [];
  const create = ({ planned }) => (texts.push(planned.text), { ...planned, id: "1" });
  const files = { "case.yaml": "{ format: 1, resource: note, steps: [{ op: apply, config: { text: 0644 } }] }" };
  await checkProvider({
    provider: configurable(undefined, { create }).provider,
    cases: [join(project(context, files), "case.yaml")],
  });
  expect(texts[0]).toBe("0644");
});

test("YAML: lines may end with CR alone", async (context) => {
  expect(await configured(context, { "p.yaml": "host: db\rport: 1\r" })).toMatchObject({ host: "db", port: 1 });
});

test("YAML: an anchor may be merged any number of times", async (context) => {
  const { login } = await configured(context, { "p.yaml": `login:\n- &a {user: me}\n${"- <<: *a\n".repeat(500)}` });
  expect(login).toEqual(Array.from({ length: 501 }, () => ({ user: "me" })));
});

test("SIGTERM ends a run that is still busy with its input", async (context) => {
  const cwd = project(context, { "tfshadow.config.mjs": `${noteConfig()}console.error("busy"); for (;;);` });
  const { child, done } = startNode(CLI, ["check"], { cwd });
  context.onTestFinished(() => void child.kill("SIGKILL"));
  child.stderr.once("data", () => child.kill("SIGTERM"));
  await done;
  expect(child.signalCode).toBe("SIGTERM");
}, 30_000);
