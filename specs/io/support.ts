import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { defineProvider } from "tfshadow";
import { PACKAGE } from "../support/run.ts";

/**
 * A config file with an in-process provider of `note`, which says "created" on standard error. It loses the text "lost".
 * `create` is source that runs in each create.
 */
export const noteConfig = (create = "") => `
import { defineProvider } from "${pathToFileURL(join(PACKAGE, "dist", "index.js"))}";
const attributes = { id: { type: "string", computed: true }, text: { type: "string", optional: true } };
async function create({ config }) {
  console.error("created");
  ${create};
  return { id: "1", text: config.text === "lost" ? null : config.text };
}
export default { provider: defineProvider({ resources: { note: { schema: { attributes }, create } } }) };
`;

export const noteCase = (text) => ({ format: 1, resource: "note", steps: [{ op: "apply", config: { text } }] });

/** A provider of `note` with this config block. `configs` lists what it was configured with. */
export function configurable(config, handlers = {}) {
  const configs = [];
  const attributes = { id: { type: "string", computed: true }, text: { type: "string", optional: true } };
  const provider = defineProvider({
    config,
    configure: (given) => void configs.push(given),
    resources: { note: { schema: { attributes }, create: ({ planned }) => ({ ...planned, id: "1" }), ...handlers } },
  });
  return { provider, configs };
}
