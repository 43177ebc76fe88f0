import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { defineProvider, recordProvider } from "tfshadow";
import { project } from "../support/run.ts";
import { checkWith, fixed, needed, refuse, SPACE, text, within, world } from "./parentsSupport.ts";

const ID = { type: "string", computed: true };
const QUEUE = within("queue", { note: text() });

test("a recording has the placeholder in what refers to a parent", async (context) => {
  vi.stubEnv("CI", "false");
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const { provider } = world({ x_space: SPACE, x_queue: QUEUE });
  const options = { provider, resources: ["x_queue"], parents: ["x_space"], runs: 20, seed: 1 };
  const { types } = await recordProvider(join(project(context), "r.json"), { ...options, ledger: project(context) });
  expect(types.x_queue.objects.length).toBeGreaterThan(5);
  expect(types.x_queue.objects.filter(({ config }) => !config.space.startsWith("{{unique}}"))).toEqual([]);
});

test("a gate checks a type whose parent's type the candidate has dropped", async (context) => {
  const backend = world({ x_space: SPACE, x_queue: QUEUE });
  const read = ({ state }) => backend.store.get(`x_queue/${state.id}`) ?? null;
  const shadow = defineProvider({
    config: { attributes: { endpoint: text() } },
    resources: { x_queue: { schema: { attributes: { id: ID, ...QUEUE.attributes } }, read } },
  });
  const report = await checkWith(context, backend, "x_queue", {}, { parents: ["x_space"], shadow, runs: 6 });
  expect([report.findings, report.incomplete, backend.store.size]).toEqual([[], [], 0]);
});

test("with no backend, a reference to a parent with no name is changed too", async (context) => {
  let made = 0;
  const create = ({ planned }) =>
    /^id-\d+$/.test(planned.key_id ?? "id-0") ? { ...planned, id: `id-${made++}` } : refuse("that is no key");
  const provider = defineProvider({
    resources: {
      x_key: { schema: { attributes: { id: ID, algorithm: fixed() } }, create },
      x_request: { schema: { attributes: { id: ID, key_id: needed({ forceNew: true }) } }, create },
    },
  });
  const x_request = 'resource "x_key" "k" {\nalgorithm = "RSA"\n}\nresource "x_request" "r" {\nkey_id = x_key.k.id\n}';
  const report = await checkWith(context, { provider }, "x_request", { x_request }, { parents: ["x_key"], runs: 6 });
  expect(report.resources[0].coverage.attributes.key_id.change).toBeGreaterThan(0);
});
