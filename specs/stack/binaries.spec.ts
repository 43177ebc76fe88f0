import { execFile } from "node:child_process";
import { symlinkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { checkProvider, checkStack, plugin, withStack } from "tfshadow";
import { expect, test } from "vitest";
import { providerBinary, ROOT, tofuBinary } from "../support/binaries.ts";
import { startPostgres } from "../support/startPostgres.ts";
import { directory, manifest, ref } from "./support.ts";

const fixture = (name) => join(ROOT, "fixtures/stacks", name);
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error");

test("a tls chain passes, with a second process as its twin", async (context) => {
  const tls = plugin(await providerBinary(context, "tls", "4.3.0"));
  const report = await checkStack({ manifests: fixture("tls.yaml"), providers: { tls } });
  expect(report).toMatchObject({ ok: true, twin: "live", findings: [] });
  expect(report.resources.map(({ creates }) => creates)).toEqual([2, 1, 1, 1, 1]);
});

test("a candidate that would replace the chain's certificates fails it", async (context) => {
  const [source, shadow] = [
    await providerBinary(context, "tls", "4.1.0"),
    await providerBinary(context, "tls", "4.2.0"),
  ];
  const tls = { source: plugin(source), shadow: plugin(shadow) };
  expect(await checkStack({ manifests: fixture("tls.yaml"), providers: { tls } }).then(errorsOf)).toContainEqual(
    expect.objectContaining({ rule: "upgrade-diff", resource: "tls_self_signed_cert", path: "max_path_length" }),
  );
});

async function postgres(context) {
  const source = plugin(await providerBinary(context, "postgresql", "1.26.0"));
  const { providerConfig, sql } = await startPostgres(context);
  const catalog = () =>
    sql(`select rolname from pg_roles union all select datname || coalesce(datacl::text, '') from pg_database
         union all select nspname || coalesce(nspacl::text, '') from pg_namespace order by 1`);
  return { source, providerConfig, catalog, before: catalog(), ledger: directory() };
}

test("a role, database, schema and grant pass, and leave the server as it was", async (context) => {
  const { source, providerConfig, catalog, before, ledger } = await postgres(context);
  const env = { PGHOST: "127.0.0.1", PGPORT: String(providerConfig.port), PGUSER: "postgres", PGSSLMODE: "disable" };
  const report = await checkStack({ manifests: fixture("postgresql"), providers: { postgresql: source }, env, ledger });
  expect(errorsOf(report)).toEqual([]);
  expect(report.resources.map(({ creates }) => creates)).toEqual([1, 1, 1, 1]);
  expect(catalog()).toBe(before);
});

test("postgresql_grant is checked with generated configs on a fixture", async (context) => {
  const { source, providerConfig, catalog, before, ledger } = await postgres(context);
  const values = {
    role: ref("postgresql_role.reader.name"),
    database: ref("postgresql_database.app.name"),
    schema: ref("postgresql_schema.sales.name"),
  };
  const report = await checkProvider({
    provider: source,
    providerConfig,
    fixture: fixture("postgresql/objects.yaml"),
    resources: ["postgresql_grant"],
    types: { postgresql_grant: { values, examples: [{ object_type: "schema", privileges: ["USAGE"] }] } },
    runs: 8,
    seed: 1,
    timeBudget: 60,
    ledger,
  });
  expect(report.resources[0].creates).toBeGreaterThan(0);
  expect(report.leaks).toEqual([]);
  expect(catalog()).toEqual(before);
});

test("count 1, 3, 1 keeps the first pet, as it does under OpenTofu", async (context) => {
  const [binary, tofu] = [await providerBinary(context, "random", "3.9.0"), await tofuBinary(context)];
  /** For each count, which of the pets is the first one. */
  const history = async (apply) => {
    const seen = [];
    for (const count of [1, 3, 1]) seen.push(await apply(count));
    return seen.map((ids) => ids.map((id) => id === seen[0][0]));
  };

  const manifests = [manifest("Resource", "pet", { type: "random_pet", config: { length: 4 } })];
  const ours = await withStack({ manifests, providers: { random: plugin(binary) } }, (stack) =>
    history(
      async (count) => (await stack.apply({ count: { "random_pet.pet": count } }), stack.get("random_pet.pet[*].id")),
    ),
  );

  const cwd = directory({
    "main.tf": `variable "n" {}\nresource "random_pet" "pet" {\n  count = var.n\n  length = 4\n}\noutput "ids" { value = random_pet.pet[*].id }`,
  });
  mkdirSync(join(cwd, "plugins"));
  symlinkSync(binary, join(cwd, "plugins/terraform-provider-random"));
  const overrides = `provider_installation {\n  dev_overrides { "hashicorp/random" = ${JSON.stringify(join(cwd, "plugins"))} }\n}`;
  const env = { CHECKPOINT_DISABLE: "1", HOME: cwd, TF_CLI_CONFIG_FILE: join(directory({ rc: overrides }), "rc") };
  const run = async (...args) => (await promisify(execFile)(tofu, args, { cwd, env })).stdout;
  const theirs = await history(async (count) => {
    await run("apply", "-auto-approve", `-var=n=${count}`);
    return JSON.parse(await run("output", "-json", "ids"));
  });

  expect(ours).toEqual([[true], [true, false, false], [true]]);
  expect(theirs).toEqual(ours);
});
