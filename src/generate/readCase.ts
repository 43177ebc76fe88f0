import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import * as v from "valibot";
import type { ResourceCase } from "../config/ResourceCase.ts";
import { checkFormat, checkShape } from "../files/checkShape.ts";
import { readDataFile } from "../files/readDataFile.ts";
import { isInputObject, markerOf, toInput, type Input, type InputObject } from "../values/Input.ts";

const MAX_STEPS = 10_000;

const config = v.custom<InputObject>(isInputObject, "expected an object of attributes");
const id = v.custom<Input>((given) => typeof given === "string" || markerOf(given) !== undefined, "expected a string");

const step = v.variant("op", [
  v.strictObject({ op: v.literal("apply"), config, createBeforeDestroy: v.optional(v.boolean()) }),
  v.strictObject({ op: v.literal("read"), config }),
  v.strictObject({ op: v.literal("import"), id: v.optional(id), config: v.optional(config) }),
  v.strictObject({ op: v.literal("drift"), hook: v.string() }),
  v.strictObject({ op: v.picklist(["refresh", "handover", "destroy"]) }),
]);

const shape = v.strictObject({
  format: v.literal(1),
  resource: v.string(),
  steps: v.pipe(
    v.array(step),
    v.minLength(1, "a case needs at least one step"),
    v.maxLength(MAX_STEPS, `a case may have at most ${MAX_STEPS} steps`),
  ),
});

/** A case, and where it came from. */
export interface NamedCase {
  name: string;
  sequence: ResourceCase;
}

function toCase(data: Input, name: string): NamedCase {
  checkFormat(data, 1, name);
  return { name, sequence: checkShape(shape, data, name) };
}

/** Checks the form of cases that are given as data, as files, or as directories of `.json` files. */
export async function readCases(sources: readonly (string | object)[]): Promise<NamedCase[]> {
  const cases: NamedCase[] = [];
  for (const [index, source] of sources.entries()) {
    if (typeof source !== "string") cases.push(toCase(toInput(source), `case ${index + 1}`));
    else for (const file of await filesAt(source)) cases.push(toCase(await readDataFile(file), file));
  }
  return cases;
}

async function filesAt(path: string): Promise<string[]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [path];
  const names = (await readdir(path)).filter((name) => !name.startsWith(".")).sort();
  // `--out` writes a folder for each finding.
  return names
    .map((name) => (/\.json$/i.test(name) ? join(path, name) : join(path, name, "case.json")))
    .filter(existsSync);
}
