import { expect, test } from "vitest";
import { project, tfshadow } from "../support/run.ts";
import { noteConfig } from "./support.ts";

test.for([
  "--html r --out r",
  "--html r --out ./r/cases",
  "--html b.json --baseline ./b.json --accept known",
  "--html own.json --accept known",
])("outputs that are in each other's way are refused before the run: %s", async (flags, context) => {
  const config = noteConfig().replace("export default {", 'export default { baseline: "own.json",');
  const cwd = project(context, { "tfshadow.config.mjs": config });
  const { stderr } = await tfshadow(["check", ...flags.split(" ")], { cwd });
  expect(stderr).toMatch(/^tfshadow: --html \S+ is in the way of --(out|baseline) .*\n$/);
});
