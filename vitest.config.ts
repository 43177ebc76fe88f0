import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  // Specs and examples import the package by name, as users do, and get the source.
  resolve: {
    alias: [
      { find: /^tfshadow$/, replacement: source("index.ts") },
      { find: /^tfshadow\/vitest$/, replacement: source("vitest/index.ts") },
    ],
  },
  test: {
    include: ["specs/**/*.spec.ts"],
    globalSetup: "specs/support/buildPackage.ts",
    testTimeout: 180_000,
    maxWorkers: 3,
  },
});
