import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { defineProvider, Rejection } from "tfshadow";
import { onTestFinished } from "vitest";
import { loadStack } from "../../src/config/loadStack.ts";
import { Session } from "../../src/engine/Session.ts";
import { prepareStack } from "../../src/engine/stack/prepareStack.ts";
import { Harness } from "../../src/runtime/Harness.ts";
import { Worker } from "../../src/runtime/Worker.ts";

export const manifest = (kind, name, spec, module?) => ({
  apiVersion: "tfshadow/v1",
  kind,
  metadata: { name, module },
  spec,
});

/** A `thing` that is named as its manifest is. */
export const thing = (name, config = {}, spec = {}) =>
  manifest("Resource", name, { type: "thing", config: { name, ...config }, ...spec });

export const ref = ($ref) => ({ $ref });

/** A directory of files that lasts as long as the test. */
export function directory(files = {}) {
  const root = mkdtempSync(join(tmpdir(), "stack-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    const text = Array.isArray(content) ? content.map((one) => JSON.stringify(one)).join("\n---\n") : content;
    writeFileSync(join(root, name), text);
  }
  return root;
}

const schema = {
  attributes: {
    id: { type: "string", computed: true, stable: true },
    name: { type: "string", required: true, forceNew: true },
    parent: { type: "string", optional: true, forceNew: true },
    note: { type: "string", optional: true },
    size: { type: "number", optional: true },
    others: { type: ["list", "string"], optional: true },
    password: { type: "string", optional: true, sensitive: true },
  },
};

/** A provider with a backend, which refuses names that start with `bad`, and to delete the parent of an object. */
export function world(handlers = (_objects) => ({}), definition = {}) {
  const objects = new Map();
  const log = [];
  let made = 0;
  const keep = (verb, state) => (log.push(`${verb} ${state.name}`), objects.set(state.id, { ...state }), { ...state });
  const provider = defineProvider({
    ...definition,
    resources: {
      thing: {
        schema,
        validate({ name }) {
          if (String(name).startsWith("invalid")) throw new Rejection(`${name} is no name`, { path: "name" });
        },
        create({ config }) {
          if (!config.name.startsWith("bad")) return keep("create", { ...config, id: `id${++made}` });
          log.push(`refuse ${config.name}`);
          throw new Rejection("the backend says no");
        },
        read: ({ state }) => (objects.has(state.id) ? { ...objects.get(state.id) } : null),
        update: ({ prior, config }) => keep("update", { ...config, id: prior.id }),
        delete({ state }) {
          if ([...objects.values()].some(({ parent }) => parent === state.id)) throw new Rejection("it has children");
          if (objects.delete(state.id)) log.push(`delete ${state.name}`);
        },
        ...handlers(objects),
      },
    },
    dataSources: {
      census: {
        schema: { attributes: { total: { type: "number", computed: true } } },
        read: () => ({ total: objects.size }),
      },
    },
  });
  return { objects, log, provider, providers: { world: provider } };
}

export const rules = ({ findings }) => findings.map(({ rule, stack }) => `${rule} ${stack?.address}`);

/** Lets `work` reach into one life of a stack, then destroys what is left and gives what the twins have found. */
export function withSession(options, work) {
  return Harness.run({}, async (harness) => {
    const stack = await loadStack(options.manifests);
    const { testbed } = await prepareStack(harness, stack, options);
    const session = new Session(testbed, new Worker(harness), stack.written, {});
    await work(session).finally(() => session.release());
    return session.verdict();
  });
}
