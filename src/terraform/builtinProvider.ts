import { randomUUID } from "node:crypto";
import { defineProvider } from "../provider/defineProvider.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { equal } from "../values/equal.ts";
import { unknown } from "../values/Value.ts";

/** The provider that is part of core. Its one type keeps a value, which is unknown until it has been applied. */
export const builtinProvider: ProviderSource = defineProvider({
  resources: {
    terraform_data: {
      schema: {
        attributes: {
          id: { type: "string", computed: true, stable: true },
          input: { type: "dynamic", optional: true },
          output: { type: "dynamic", computed: true },
          triggers_replace: { type: "dynamic", optional: true, forceNew: true },
        },
      },
      plan({ prior, config, planned }) {
        const isKept = prior !== null && equal(prior.input, config.input);
        return { planned: { ...planned, output: isKept ? prior.output : config.input === null ? null : unknown() } };
      },
      create: ({ config }) => ({ ...config, id: randomUUID(), output: config.input }),
      update: ({ prior, config }) => ({ ...config, id: prior.id, output: config.input }),
    },
  },
});
