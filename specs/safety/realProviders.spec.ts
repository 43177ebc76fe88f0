import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { providerBinary } from "../support/binaries.ts";
import { project, tfshadow } from "../support/run.ts";
import { startPostgres } from "../support/startPostgres.ts";

test.for([
  ["local", "2.9.0"],
  ["archive", "2.8.0"],
])(
  "a run on %s leaves no file in the project, the home or the temporary directory",
  async ([name, version], context) => {
    const root = project(context, { "project/keep": "", "home/keep": "", "tmp/keep": "" });
    const env = { HOME: join(root, "home"), TMPDIR: join(root, "tmp") };
    const before = readdirSync(root, { recursive: true });
    const { stdout } = await tfshadow(
      ["check", await providerBinary(context, name, version), "--runs", "25", "--seed", "1", "--json"],
      { cwd: join(root, "project"), env },
    );
    expect(JSON.parse(stdout).resources[0].applies).toBeGreaterThan(20);
    expect(readdirSync(root, { recursive: true })).toEqual(before);
  },
);

test("a run on PostgreSQL leaves what was there untouched, and nothing of its own", async (context) => {
  const { providerConfig, sql } = await startPostgres(context);
  for (const statement of [
    "create role a login",
    "create role test",
    "grant test to a",
    "create database a owner a",
    "create schema a",
    "create table public.t ()",
    "grant select on t to a",
  ])
    sql(statement);
  const inventory = () =>
    [
      "pg_authid",
      "pg_auth_members",
      "pg_namespace",
      "pg_db_role_setting",
      "(select datname, datdba, datacl from pg_database)",
      "(select relacl from pg_class where relname = 't')",
    ].map((rows) => sql(`select r::text from ${rows} r order by 1`));
  const before = inventory();
  const cwd = project(context, { "provider.json": providerConfig });
  const types = ["role", "database", "schema"].flatMap((type) => ["--resource", `postgresql_${type}`]);
  const binary = await providerBinary(context, "postgresql", "1.26.0");
  const { stdout } = await tfshadow(
    ["check", binary, ...types, "--provider-config", "provider.json", "--runs", "12", "--seed", "1", "--json"],
    { cwd },
  );
  expect(JSON.parse(stdout).resources.map(({ creates }) => creates > 0)).toEqual([true, true, true]);
  expect(inventory()).toEqual(before);
});
