import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { readHcl } from "../../src/config/hcl/read/readHcl.ts";

export const read = (text, options = {}) => readHcl([{ name: "main.tf", text }], { directory: ".", ...options });

/** A resource whose attribute `value`, on line 2, is the expression. */
export const holding = (expression) => `resource "thing" "it" {\n  value = ${expression}\n}\n`;

/** What the reader makes of an expression, beside some declarations. */
export async function inputOf(expression, declarations = "", options = {}) {
  return (await read(holding(expression) + declarations, options)).configuration["thing.it"].config.value;
}

/** A folder with these files, for the running test. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "tfshadow-hcl-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
