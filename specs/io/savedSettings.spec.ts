import { checkProvider } from "tfshadow";
import { afterEach, expect, test, vi } from "vitest";
import { errorsOf } from "../support/run.ts";
import { configurable, noteCase } from "./support.ts";

const text = { type: "string", optional: true };
const PREFIX = "tfs\\d[a-z\\d]{6}";

afterEach(() => void vi.unstubAllEnvs());

/** Checks a provider that loses every text. Gives the saved case, and the first text that the provider got. */
async function check(options, sensitive = false) {
  const texts = [];
  const { provider } = configurable(
    { attributes: { namespace: text } },
    {
      schema: { attributes: { id: { type: "string", computed: true }, text: { ...text, sensitive } } },
      create: ({ planned }) => (texts.push(planned.text), { id: "1", text: "other" }),
    },
  );
  const settings = { providerConfig: { namespace: "team-dev" }, env: { ZONE: "north-pole" } };
  const report = await checkProvider({ provider, resources: ["note"], runs: 1, seed: 1, ...settings, ...options });
  expect(errorsOf(report)).not.toEqual([]);
  expect(JSON.stringify(report)).not.toMatch(/team-dev|north-pole|hunter/);
  return { saved: report.findings.find((one) => one.case).case, sent: texts[0] };
}

const node = (value) => ({
  format: 2,
  configuration: { "note.a": { config: { text: value } } },
  steps: [{ op: "apply" }],
});

test.for([
  ["a hint", { types: { note: { values: { text: "team-dev-{{unique}}" } } }, disposable: true }, `team-dev-${PREFIX}`],
  ["a whole value", { cases: [noteCase("team-dev")] }, "team-dev"],
  ["a variable that is passed", { cases: [noteCase("{{unique}}.north-pole")] }, `${PREFIX}.north-pole`],
  ["a node", { cases: [node("team-dev-{{unique}}")] }, `team-dev-${PREFIX}`],
  ["an expression", { cases: [node({ $hcl: 'lower("team-dev-{{unique}}")' })] }, `team-dev-${PREFIX}`],
])(
  "a case with a setting in %s is saved without it, and replays with the same options",
  async ([, options, pattern]) => {
    const { saved } = await check(options);
    const again = await check({ cases: [JSON.parse(JSON.stringify(saved))] });
    expect(again.sent).toMatch(new RegExp(`^${pattern}$`));
  },
);

test("the variable of a setting can be set from outside", async () => {
  const { saved } = await check({ cases: [noteCase("team-dev-{{unique}}")] });
  expect(saved.steps[0].config.text).toEqual({ $concat: [{ $variable: "provider_namespace" }, "-", "{{unique}}"] });
  vi.stubEnv("TF_VAR_provider_namespace", "theirs");
  expect((await check({ cases: [saved] })).sent).toMatch(new RegExp(`^theirs-${PREFIX}$`));
});

test("a secret keeps its placeholder, and is not given away in pieces", async () => {
  const { saved } = await check({ cases: [noteCase("{{unique}}team-dev:hunter")] }, true);
  expect(saved.steps[0].config.text).toEqual({ $concat: ["{{unique}}", { $variable: "text" }] });
  vi.stubEnv("TF_VAR_text", "team-dev:hunter");
  const again = await check({ cases: [saved] }, true);
  expect(again.sent).toMatch(new RegExp(`^${PREFIX}team-dev:hunter$`));
  expect(again.saved).toEqual(saved);
});
