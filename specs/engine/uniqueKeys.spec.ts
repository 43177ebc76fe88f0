import { join } from "node:path";
import { checkProvider, checkStack, recording, recordProvider } from "tfshadow";
import { expect, test, vi } from "vitest";
import { caseOf, storeProvider } from "../../fixtures/storeProvider.ts";
import { sceneOf } from "../../src/report/hcl/Scene.ts";
import { stepsHcl } from "../../src/report/hcl/stepsHcl.ts";
import { manifest } from "../stack/support.ts";
import { project } from "../support/run.ts";

const config = { name: "a", labels: { "{{unique}}-k": "v" } };
const hcl = (labels) => `resource "store_item" "a" {\n name = "a"\n labels = ${labels}\n}\n`;

/** A provider that lists the keys of the labels that it is asked to plan. */
function watching(change = (_correct) => ({})) {
  const keys = new Set();
  const plan = ({ config: given }) => void Object.keys(given.labels ?? {}).forEach((key) => keys.add(key));
  const { provider } = storeProvider((correct) => ({ plan, ...change(correct) }));
  return { provider, keys: () => [...keys] };
}
const PREFIXED = [expect.stringMatching(/^tfs\d\w{6}-k$/)];

test.for([
  ["a JSON case", { "case.json": caseOf(config) }],
  ["HCL", { "case.tf": hcl('{ "{{unique}}-k" = "v" }') }],
  ["an expression", { "case.tf": hcl('{ for end in ["K"] : "{{unique}}-${lower(end)}" => "v" }') }],
])("the placeholder is replaced in the keys of %s", async ([, files], context) => {
  const { provider, keys } = watching();
  const cases = [join(project(context, files), Object.keys(files)[0])];
  expect((await checkProvider({ provider, cases })).findings).toEqual([]);
  expect(keys()).toEqual(PREFIXED);
});

test("and in those of a manifest and its expectations", async () => {
  const { provider, keys } = watching();
  const expected = { labels: config.labels, 'labels["{{unique}}-k"]': "v" };
  const manifests = [manifest("Resource", "a", { type: "store_item", config, expect: expected })];
  expect((await checkStack({ manifests, providers: { store: provider } })).findings).toEqual([]);
  expect(keys()).toEqual(PREFIXED);
});

test("a finding keeps it, and its reproduction has a prefix", async () => {
  const { provider } = watching(({ create }) => ({ create: (request) => ({ ...create(request), labels: {} }) }));
  const report = await checkProvider({ provider, cases: [caseOf(config)] });
  const [finding] = report.findings;
  expect(finding.case.steps[0].config).toEqual(config);
  expect(stepsHcl(sceneOf(report, finding))[0].hcl).toMatch(/tfs\d\w{6}-k"? = "v"/);
});

test("a recording keeps it, and a gate puts the recorded prefix back", async (context) => {
  vi.stubEnv("CI", "");
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const path = join(project(context), "recording.json");
  const { types } = await recordProvider(path, { provider: watching().provider, cases: [caseOf(config)] });
  expect(types.store_item.objects[0].config.labels).toEqual(config.labels);
  const { provider: shadow, keys } = watching();
  expect((await checkProvider({ provider: recording(path), shadow })).findings).toEqual([]);
  expect(keys()).toEqual([`${types.store_item.objects[0].unique}-k`]);
});
