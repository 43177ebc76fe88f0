import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkProvider, formatHtml, formatReport, plugin, writeFindings } from "tfshadow";
import { beforeAll, describe, expect, test } from "vitest";
import { caseOf } from "../fixtures/storeProvider.ts";
import { sourceHcl } from "../src/config/hcl/write/sourceHcl.ts";
import { Variables } from "../src/config/hcl/write/Variables.ts";
import { plainFinding } from "../src/engine/Report.ts";
import { loadHclParser } from "../src/hcl/syntax/hclParser.ts";
import { reproduction } from "../src/report/hcl/reproduction.ts";
import { providerBinary, tofuBinary } from "./support/binaries.ts";
import { knownFaults } from "./support/knownFaults.ts";
import { project } from "./support/run.ts";
import { runReproduction } from "./support/runReproduction.ts";
import { startPostgres } from "./support/startPostgres.ts";

const ODD = "${x} %{y} $(touch ran) `touch ran` ' \" \\ \n😀";
const APPLY = { op: "apply" };
const SAMPLES = {
  random: ["3.9.0", "random_pet"],
  tls: ["4.3.0", "tls_private_key"],
  time: ["0.9.1", "time_static"],
  local: ["2.9.0", "local_file"],
  postgresql: ["1.26.0", "postgresql_role"],
};
const ref = ($ref) => ({ $ref });
const hcl = ($hcl) => ({ $hcl });

beforeAll(() => loadHclParser());

/** A report of no findings, which names a real provider. */
async function emptyReport(context, name, { version = SAMPLES[name][0], ...options } = {}) {
  const provider = plugin(await providerBinary(context, name, version));
  const cases = [caseOf(SAMPLES[name][1], { op: "refresh" })];
  return { ...(await checkProvider({ provider, cases, ...options })), findings: [] };
}

async function providerInfo(context, name, { localName = name, role = "real", ...options } = {}) {
  return { ...(await emptyReport(context, name, options)).providers[0], localName, role };
}

/** A report whose one finding is as given, and shows in the last step. Providers are names, or come from `providerInfo`. */
async function staged(
  context,
  { providers = ["random"], configuration, steps = [APPLY], focus, rule, address, ...rest },
) {
  const sequence = { format: 2, configuration, focus, steps };
  const type = address.replace(/^(module\.\w+\.)*|\.[\w-]+(\[.*)?$/g, "");
  const finding = plainFinding(rule, type, "staged", { case: sequence, address, step: steps.length - 1, ...rest });
  const infos = await Promise.all(providers.map((one) => (one.role ? one : providerInfo(context, one))));
  return [{ ...(await emptyReport(context, "random")), providers: infos, findings: [finding] }, finding];
}

const run = async (context, scene, options) => runReproduction(context, ...(await staged(context, scene)), options);

/** Has the CLI say whether a value is as expected, in a configuration that it must first apply. */
function expecting(context, value, expected, { configuration, ...scene }, options) {
  const output = { config: { value }, expect: { value: expected } };
  const finding = { rule: "expectation", address: "output.seen", details: [{ path: "value", message: "" }] };
  return run(context, { ...scene, ...finding, configuration: { ...configuration, "output.seen": output } }, options);
}

describe.concurrent("a fault counts only in its own instance", () => {
  const configuration = {
    "time_static.now": { config: {} },
    "random_pet.sound": { config: { prefix: ref("time_static.now.id") } },
    "module.m.random_pet.pet": {
      count: 2,
      config: { prefix: hcl('count.index == 1 ? "" : "a"'), keepers: { k: ref("random_pet.sound[0].id") } },
    },
  };
  const scene = { providers: ["time", "random"], configuration, rule: "inconsistent-result" };

  test("it shows there, and PROVIDER is that node's provider", async (context) => {
    const [report, finding] = await staged(context, { ...scene, address: "module.m.random_pet.pet[1]" });
    expect(reproduction(report, finding)["run.sh"]).toMatch(/ PROVIDER=\S*random\S*\n.* PROVIDER_TIME=\S*time/);
    const { status, output } = await runReproduction(context, report, finding);
    expect(status, output).toBe(1);
  });

  test.for(["module.m.random_pet.pet[0]", "random_pet.sound"])(
    "it is not taken for one in %s",
    async (address, context) => {
      const { status, output } = await run(context, { ...scene, address });
      expect(status, output).toBe(2);
      expect(output).toContain("inconsistent-result in another instance");
    },
  );

  test.for([
    ["a count of 1", { count: 1 }, "random_pet.pet"],
    ["a key with the prefix of another run", { forEach: ["{{unique}}-a"] }, 'random_pet.pet["tfs1abcdef-a"]'],
    ["a key", { forEach: ['a.*"b'] }, 'random_pet.pet["a.*\\"b"]'],
  ])("it is found under %s", async ([, repetition, address], context) => {
    const configuration = { "random_pet.pet": { ...repetition, config: { prefix: "" } } };
    const { status, output } = await run(context, { configuration, rule: "inconsistent-result", address });
    expect(status, output).toBe(1);
  });
});

describe.concurrent("on PostgreSQL", () => {
  const configuration = {
    "postgresql_role.member": { config: { name: "{{unique}}_member" } },
    "postgresql_role.group": { config: { name: "{{unique}}_group" } },
    "postgresql_grant_role.this": {
      config: { role: ref("postgresql_role.member.name"), grant_role: ref("postgresql_role.group.name") },
    },
  };
  const focus = "postgresql_grant_role.this";

  test.for([
    ["postgresql_role.member", 1],
    [focus, 0],
  ])("a parent's perpetual diff, sought in %s, exits %i and leaves nothing", async ([address, expected], context) => {
    const { providerConfig, sql } = await startPostgres(context);
    const { providers } = await emptyReport(context, "postgresql", { providerConfig });
    const steps = [{ op: "apply", remove: [focus] }, APPLY];
    const scene = { providers, configuration, focus, steps, rule: "perpetual-diff", address, path: "roles" };
    const { status, output } = await run(context, scene, { providerConfig });
    expect(status, output).toBe(expected);
    expect(sql("select count(*) from pg_roles where rolname like 'tfs%'")).toBe("0");
  });
});

describe.concurrent("a diff that only follows a parent's is not the child's", () => {
  test.for([
    ["local_file.overwritten", "", 1],
    ["random_pet.pet", "keepers", 2],
  ])("%s at %j exits %i", async ([address, path, expected], context) => {
    const filename = join(project(context), "file");
    const configuration = {
      "local_file.overwritten": { config: { filename, content: "a" } },
      "local_file.later": { config: { filename, content: "b" }, dependsOn: ["local_file.overwritten"] },
      "random_pet.pet": { config: { keepers: { k: ref("local_file.overwritten.id") } } },
    };
    const scene = { providers: ["local", "random"], configuration, rule: "perpetual-diff", address, path };
    const { status, output } = await run(context, scene);
    expect(status, output).toBe(expected);
  });
});

describe.concurrent("the CLI gives an expression the value that it has in a case", () => {
  const data = (input, rest) => ({ config: { input }, ...rest });
  const configuration = {
    "terraform_data.one": data("one"),
    "terraform_data.many": data({ $concat: ["n", ref("count.index")] }, { count: 2 }),
    "terraform_data.matching": data({ $unknown: ref("terraform_data.many[count.index].output") }, { count: 2 }),
    "terraform_data.keyed": data({ $unknown: hcl("each.value") }, { forEach: { a: "x", b: "y" } }),
    "terraform_data.step_1": data(ref("count.index")),
    "module.m.var.given": { config: { value: ref("terraform_data.one[0].output") } },
    "module.m.terraform_data.one": data(ref("module.m.var.given")),
    "module.m.output.result": { config: { value: { inner: ref("module.m.terraform_data.one.output") } } },
    "module.m": { config: {}, dependsOn: ["module.m.terraform_data.one", "module.m.output.result"] },
    "terraform_data.m_one": data(ODD, { dependsOn: ["module.m"] }),
    "local.text": { config: { value: hcl("<<EOT\n  var.none ${var.a-secret} {{unique}}\nEOT") } },
  };
  const pairs = [
    [ref("terraform_data.one[*].output"), ["one"]],
    [ref("terraform_data.many.output"), "n0"],
    [ref("terraform_data.matching[*].output"), ["n0", "n1"]],
    [ref('terraform_data.keyed["b"].output'), "y"],
    [ref("terraform_data.keyed[*].output"), ["x", "y"]],
    [ref("terraform_data.step_1.output"), 0],
    [ref("module.m.output.result.inner"), "one"],
    [ref("terraform_data.m_one.output"), ODD],
    [{ $concat: [1, true, { $variable: "a-secret" }] }, "1trueshh"],
    [ref("local.text"), "  var.none shh {{unique}}\n"],
  ];
  const [values, expected] = [pairs.map(([value]) => value), pairs.map(([, value]) => value)];
  const options = { env: { TF_VAR_a_secret: "shh" } };

  test("so the right expectation holds", async (context) => {
    const { status, output } = await expecting(context, values, expected, { configuration, providers: [] }, options);
    expect(status, output).toBe(0);
    expect(output).toMatch(/tfshadow_expected += true/);
  });

  test("and a wrong one shows", async (context) => {
    const wrong = expected.with(1, "n1");
    const { status, output } = await expecting(context, values, wrong, { configuration, providers: [] }, options);
    expect(status, output).toBe(1);
  });
});

describe.concurrent("under OpenTofu", () => {
  test.for([
    ["^pet1-", 0],
    ["^pet0-", 1],
    ["^(?=pet1)", 2],
  ])("the pattern %s exits %i", async ([$matches, expected], context) => {
    const config = { prefix: { $concat: ["pet", ref("count.index")] } };
    const configuration = { "random_pet.pet": { count: 2, config, expect: { id: { $matches }, length: 7 } } };
    const scene = { configuration, rule: "expectation", address: "random_pet.pet[1]", details: [{ path: "id" }] };
    const { status, output } = await run(context, scene);
    expect(status, output).toBe(expected);
  });

  test.for([
    ["Invalid Attribute Value", 1],
    ["Some other error", 2],
  ])("a stack-error that said %s exits %i", async ([message, expected], context) => {
    const configuration = {
      "random_string.a": { config: { length: 1 } },
      "random_string.b": { config: { length: 0 } },
    };
    const scene = { configuration, rule: "stack-error", address: "random_string.b", details: [{ path: "", message }] };
    const { status, output } = await run(context, scene);
    expect(status, output).toBe(expected);
  });

  test("a provisioner gets its values as data, and its failure shows", async (context) => {
    const directory = project(context);
    const exec = (config) => ({ type: "local-exec", config });
    const script = 'cd "$TO" && printf %s "$1$2" >words && cat >input';
    const provisioners = [
      exec({ command: ["sh", "-c", script, "sh", ref("self.output"), ""], stdin: ODD, environment: { TO: directory } }),
      exec({ command: 'test "${WORD}" = right', environment: ref("local.environment") }),
    ];
    const configuration = {
      "local.environment": { config: { value: { WORD: "wrong" } } },
      "terraform_data.a": { config: { input: ODD }, provisioners },
    };
    const scene = { providers: [], configuration, rule: "stack-error", address: "terraform_data.a" };
    const { status, output } = await run(context, { ...scene, cause: "provisioner local-exec" });
    expect(status, output).toBe(1);
    expect(readFileSync(join(directory, "words"), "utf8")).toBe(ODD);
    expect(readFileSync(join(directory, "input"), "utf8")).toBe(ODD);
    expect(existsSync(join(directory, "ran"))).toBe(false);
  });

  test("blocks may be dynamic, or copied from a reference", async (context) => {
    const key = ref("tls_private_key.key.private_key_pem");
    const subject = [{ $dynamic: { forEach: ["a.test"], iterator: "it", content: { common_name: hcl("it.value") } } }];
    const configuration = {
      "tls_private_key.key": { config: { algorithm: "ED25519" } },
      "tls_cert_request.first": { config: { private_key_pem: key, subject } },
      "tls_cert_request.second": { config: { private_key_pem: key, subject: ref("tls_cert_request.first.subject") } },
    };
    const value = ref("tls_cert_request.second.subject[0].common_name");
    const { status, output } = await expecting(context, value, "a.test", { providers: ["tls"], configuration });
    expect(status, output).toBe(0);
  });

  test("lifecycle settings and changes of count take effect", async (context) => {
    const configuration = {
      "terraform_data.trigger": { count: 1, config: { input: 1 } },
      "random_pet.kept": { config: { keepers: { k: "1" } }, ignoreChanges: ['keepers["k"]'] },
      "random_pet.triggered": {
        config: {},
        replaceTriggeredBy: ["terraform_data.trigger.input"],
        createBeforeDestroy: true,
      },
      "random_pet.last": { config: {} },
    };
    const config = { "terraform_data.trigger": { input: 2 }, "random_pet.kept": { keepers: { k: "2" } } };
    const steps = [APPLY, { op: "apply", config, count: { "random_pet.last": 2 } }];
    const { status, output } = await run(context, {
      configuration,
      steps,
      rule: "crash",
      address: "random_pet.last[1]",
    });
    const second = output.split("=== Step 2")[1].split("=== Cleaning up")[0];
    expect(status, output).toBe(0);
    expect(second).toMatch(/random_pet.triggered will be replaced due to[^]*\+\/- resource/);
    expect(second).toContain("random_pet.last has moved to random_pet.last[0]");
    expect(second).not.toMatch(/# random_pet.kept/);
  });

  test.for([
    ["count", { count: 2 }, ref("count.index"), "random_integer.n"],
    ["for_each", { forEach: { b: 1, a: 0 } }, hcl("each.value"), 'random_integer.n["a"]'],
  ])(
    "a node with %s is imported with the config of its first instance",
    async ([, repetition, min, address], context) => {
      const outcomes = [];
      for (const keepers of [null, { k: ref("random_pet.parent.id") }]) {
        const configuration = {
          "random_pet.parent": { config: {} },
          "random_integer.n": { ...repetition, config: { min, max: 9, keepers } },
        };
        const steps = [APPLY, { op: "import", address: "random_integer.n" }];
        const [report, finding] = await staged(context, { configuration, steps, rule: "import-diff", address });
        report.resources = [{ type: "random_integer", importId: "{result},{min},{max}" }];
        outcomes.push(await runReproduction(context, report, finding));
      }
      expect(outcomes[0], outcomes[0].output).toMatchObject({ status: 0, seen: [] });
      expect(outcomes[1], outcomes[1].output).toMatchObject({ status: 1, seen: [{ note: "replace" }] });
    },
  );

  test.for([
    ["changed", 0],
    ["other", 1],
  ])("a drift is judged by its own node: removing the file %j exits %i", async ([victim, expected], context) => {
    const directory = project(context);
    const file = (name) => ({ config: { filename: join(directory, name), content: "a" } });
    const configuration = { "local_file.changed": file("changed"), "local_file.other": file("other") };
    const steps = [APPLY, { op: "drift", hook: "remove", address: "local_file.changed" }];
    const scene = { providers: ["local"], configuration, steps, rule: "drift-missed", address: "local_file.changed" };
    const { status, output } = await run(context, scene, { env: { DRIFT: `rm ${join(directory, victim)}` } });
    expect(status, output).toBe(expected);
  });

  test("a destroy that leaves an object shows while its parent stands", async (context) => {
    const configuration = {
      "random_pet.parent": { config: {} },
      "random_pet.child": { config: { prefix: ref("random_pet.parent.id") } },
    };
    const scene = { configuration, rule: "destroy-incomplete", address: "random_pet.child", step: 1 };
    const { status, output } = await run(context, scene);
    expect(status, output).toBe(1);
    expect(output.split("=== Cleaning up")[0]).not.toContain("random_pet.parent: Destroying");
  });

  test("a candidate is compared on the node at fault", async (context) => {
    const fault = knownFaults.find(({ rule, provider }) => rule === "upgrade-diff" && provider === "random");
    const address = `${fault.case.resource}.old`;
    const configuration = {
      "time_static.parent": { config: {} },
      [address]: { config: fault.case.steps[0].config, dependsOn: ["time_static.parent"] },
    };
    const providers = [
      "time",
      await providerInfo(context, "random", { version: fault.real }),
      await providerInfo(context, "random", { version: fault.shadow, role: "candidate" }),
    ];
    const scene = { providers, configuration, rule: fault.rule, address };
    const faulty = await run(context, scene);
    const same = await run(context, scene, { env: { CANDIDATE: providers[1].executable } });
    expect(faulty.status, faulty.output).toBe(1);
    expect(same.status, same.output).toBe(0);
  });

  test("an alias has its own binary", async (context) => {
    const fixed = await providerInfo(context, "time", { localName: "time.fixed", version: "0.9.2" });
    const config = { rfc3339: "2000-01-01T00:00:00+00:00" };
    const scene = { providers: [fixed, "time"], rule: "inconsistent-result", address: "time_static.b" };
    const configuration = {
      "time_static.a": { config, provider: "time.fixed" },
      "time_static.b": { config, dependsOn: ["time_static.a"] },
    };
    const { status, output } = await run(context, { ...scene, configuration });
    expect(status, output).toBe(1);
    expect(output).toContain("time_static.a: Creation complete");
  });

  test("after a handover the candidate takes the steps", async (context) => {
    const providers = [
      await providerInfo(context, "time", { version: "0.9.2" }),
      await providerInfo(context, "time", { role: "candidate" }),
      "random",
    ];
    const config = { rfc3339: "2000-01-01T00:00:00+00:00" };
    const configuration = { "random_pet.parent": { config: {} }, "time_static.a": { config } };
    const steps = [APPLY, { op: "handover" }, { op: "apply", nodes: { "time_static.b": { config } } }];
    const scene = { providers, configuration, steps, rule: "inconsistent-result", address: "time_static.b" };
    const { status, output } = await run(context, scene);
    expect(status, output).toBe(1);
  });

  test("a refused step leaves the earlier config in force", async (context) => {
    const configuration = { "random_string.a": { config: { length: 1 } } };
    const steps = [APPLY, { op: "apply", config: { "random_string.a": { length: 0 } } }, { op: "refresh" }];
    const result = await run(context, { configuration, steps, rule: "provider-error", address: "random_string.a" });
    expect(result, result.output).toMatchObject({ status: 0, seen: [{ step: 1, rule: "refused" }] });
  });
});

test("depends_on names only the resources that no reference implies, and the files are formatted", async (context) => {
  const parents = {
    "random_pet.far": { config: {} },
    "random_pet.near": { config: { prefix: ref("random_pet.far.id") } },
    "random_pet.unnamed": { config: {} },
    "output.behind": { config: { value: ref("random_pet.unnamed.id") } },
  };
  const focus = "random_id.this";
  const configuration = { ...parents, [focus]: { config: {}, dependsOn: Object.keys(parents) } };
  const steps = [{ op: "apply", config: { [focus]: { byte_length: 1, prefix: ref("random_pet.near.id") } } }];
  const [report] = await staged(context, { configuration, focus, steps, rule: "crash", address: focus });
  const [folder] = (await writeFindings(report, project(context))).values();
  expect(readFileSync(join(folder, "steps/1.tf"), "utf8").match(/depends_on.*/g)).toEqual([
    "depends_on  = [random_pet.unnamed]",
  ]);
  execFileSync(await tofuBinary(context), ["fmt", "-check", "-diff", "-recursive", folder], {
    env: { CHECKPOINT_DISABLE: "1" },
  });
});

test("a parent whose provider is in-process leaves nothing to run", async (context) => {
  const providers = ["random", { ...(await providerInfo(context, "time")), executable: undefined }];
  const configuration = { "time_static.a": { config: {} }, "random_pet.b": { config: {} } };
  const [report, finding] = await staged(context, { providers, configuration, rule: "crash", address: "random_pet.b" });
  expect(reproduction(report, finding)).toBeUndefined();
});

test.for([
  ['"${var.a} var.b $${var.c} \\" var.d" == var.e', ["a", "e"]],
  ['{ k = "%{if var.a}}${{ x = "var.b" }.x}%{endif} var.c" }[var.d]', ["a", "d"]],
  ["x.var.a + my_var.b /* var.c */ - var.d", ["d"]],
  ['[<<-EOT\n  "var.a ${var.b}\n  EOT\n, var.c, <<A\nA\n, var.d]', ["b", "c", "d"]],
])("the variables of %j are %j", ([source, names]) => {
  const variables = new Variables();
  sourceHcl(source, variables);
  expect(variables.names).toEqual(names);
});

describe("views", () => {
  const linesOf = (report) => formatReport(report).split("staged\n")[1].split("\n\n")[0].split("\n");

  test("a focus has its steps, and a line for its parents", async (context) => {
    const focus = "random_id.this";
    const configuration = {
      "random_pet.a": { config: {} },
      "random_pet.b": { config: { length: 1 } },
      [focus]: { config: {} },
    };
    const config = { prefix: { $concat: ["x", ref("random_pet.a.id")] }, byte_length: hcl("1 +\n 1") };
    const steps = [{ op: "apply", remove: [focus] }, { op: "apply", config: { [focus]: config } }, { op: "import" }];
    const [report] = await staged(context, { configuration, focus, steps, rule: "crash", address: "random_pet.b" });
    expect(linesOf(report)).toEqual([
      "  Parents: random_pet.b { length = 1 }, random_pet.a",
      "  1. apply the parents",
      '  2. apply { prefix = concat(["x", random_pet.a.id]), byte_length = 1 + 1 }',
      "  3. import",
    ]);
    expect(formatHtml(report)).toContain("The provider panicked, exited or threw.");
  });

  test("a case of 10,000 nodes stays short, and is still written", async (context) => {
    const addresses = Array.from({ length: 10_000 }, (_, index) => `random_pet.p${index}`);
    const configuration = Object.fromEntries(
      addresses.map((address, index) => [address, { config: {}, dependsOn: addresses.slice(index - 1, index) }]),
    );
    const count = Object.fromEntries(addresses.map((address) => [address, 2]));
    const steps = [
      { op: "apply", count },
      { op: "apply", remove: addresses.slice(9) },
    ];
    const [report, finding] = await staged(context, { configuration, steps, rule: "crash", address: "random_pet.p7" });
    expect(linesOf(report)).toHaveLength(3);
    expect(formatReport(report).length).toBeLessThan(2000);
    expect(formatHtml(report).length).toBeLessThan(20_000);
    expect(reproduction(report, finding)["steps/1.tf"].match(/^resource/gm)).toHaveLength(10_000);
  });
});
