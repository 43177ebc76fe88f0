// The files in fixtures/formats are as release 0.1.0 wrote them.
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { checkProvider, checkStack, defineProvider, sweep } from "tfshadow";
import { expect, test } from "vitest";
import { directory, ref, rules, thing, world } from "../stack/support.ts";
import { ROOT } from "../support/binaries.ts";
import { errorsOf } from "../support/run.ts";

const stored = (name) => join(ROOT, "fixtures", "formats", name);
const forgetful = () =>
  world(() => ({ update: ({ prior, config }) => ({ ...config, id: prior.id, note: prior.note }) }));

test("a case shows its finding, which is of format 1 again, and a baseline accepts it", async () => {
  const options = { provider: forgetful().provider, cases: [stored("case-1.json")] };
  const report = await checkProvider(options);
  expect(errorsOf(report)).toEqual(["inconsistent-result note"]);
  expect(report.findings[0].case).toEqual((await import(stored("case-1.json"))).default);
  const accepted = await checkProvider({ ...options, baseline: stored("baseline-1.json") });
  expect(accepted).toMatchObject({ ok: true, baselined: [{ reason: "known" }] });
});

test("a stack's case shows its finding", async () => {
  const manifests = [thing("a"), thing("b", { parent: ref("thing.a.id") }), thing("c")];
  const report = await checkStack({
    manifests,
    providers: forgetful().providers,
    cases: [stored("stack-case-1.json")],
  });
  expect(rules(report)).toEqual(["inconsistent-result thing.c"]);
  expect(report.findings[0].stack.case).toEqual((await import(stored("stack-case-1.json"))).default);
});

test("a ledger is swept, dependants first", async () => {
  const { provider, objects, log } = world();
  objects.set("id1", { id: "id1", name: "a" }).set("id2", { id: "id2", name: "b", parent: "id1" });
  const ledger = directory();
  copyFileSync(stored("ledger-1.jsonl"), join(ledger, "run.jsonl"));
  expect((await sweep({ ledger, provider })).ok).toBe(true);
  expect(log).toEqual(["delete b", "delete a"]);
  expect(readdirSync(ledger)).toEqual([]);
});

test("in a case of format 1, a key that is an expression elsewhere stays a key", async () => {
  const sent = [];
  const schema = { attributes: { tags: { type: ["map", "string"], required: true } } };
  const provider = defineProvider({
    resources: { bag: { schema, create: ({ config }) => (sent.push(config.tags), config) } },
  });
  const tags = { $concat: "a", $hcl: "b", $path: "c", $$path: "d" };
  const report = await checkProvider({
    provider,
    cases: [{ format: 1, resource: "bag", steps: [{ op: "apply", config: { tags } }] }],
  });
  expect(report.findings).toEqual([]);
  expect(sent).toEqual([tags]);
});
