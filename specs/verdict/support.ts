import { checkProvider, defineProvider, Rejection } from "tfshadow";
import { smallSchema, storeProvider } from "../../fixtures/storeProvider.ts";
import { exitStatus } from "../../src/engine/Report.ts";

export const refuse = (message) => Promise.reject(new Rejection(message));

/** The report of a check, with the status that the CLI gives it. */
export async function checked(options) {
  const report = await checkProvider({ seed: 1, ...options });
  return { ...report, status: exitStatus(report) };
}

/** Checks the correct store, with some of its handlers changed. */
export const checkStore = (change, options = {}) => checked({ provider: storeProvider(change).provider, ...options });

/** A correct type that keeps nothing. */
export const item = {
  schema: smallSchema,
  create: ({ planned }) => ({ ...planned, id: "1" }),
  update: ({ planned }) => planned,
};
export const build = (resources, rest = {}) => defineProvider({ resources, ...rest });

/** The text of a module whose default export is a config with a provider of these types. */
export const configModule = (resources, rest = "") => `import { defineProvider, Rejection } from "tfshadow";
const schema = { attributes: { a: { type: "string", optional: true }, b: { type: "string", optional: true } } };
const thing = { schema, create: ({ planned }) => planned, update: ({ planned }) => planned };
const refuse = (message) => Promise.reject(new Rejection(message));
export default { provider: defineProvider({ resources: ${resources} }), seed: 1, ${rest} };`;
