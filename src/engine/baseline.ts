import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { applyEdits, modify } from "jsonc-parser";
import * as v from "valibot";
import { checkFormat, checkShape } from "../files/checkShape.ts";
import { readDataFile } from "../files/readDataFile.ts";
import { readText } from "../files/readText.ts";
import { RULES } from "../rules/RULES.ts";
import { UsageError } from "../values/UsageError.ts";
import { fingerprintsOf, matches } from "./fingerprints.ts";
import type { BaselineEntry, Finding } from "./Report.ts";

const name = v.pipe(v.string(), v.trim());
const isRule = (rule: string): boolean => Object.hasOwn(RULES, rule);

const shape = v.strictObject({
  format: v.literal(1),
  accepted: v.array(
    v.strictObject({
      rule: v.pipe(
        name,
        v.check(isRule, ({ received }) => `${received} is no rule; there are: ${Object.keys(RULES).join(", ")}`),
      ),
      resource: name,
      path: v.optional(name),
      cause: v.optional(v.string()),
      reason: v.pipe(v.string(), v.trim(), v.nonEmpty("say why this finding is accepted")),
    }),
  ),
});

export async function readBaseline(path?: string): Promise<BaselineEntry[]> {
  if (path === undefined) return [];
  const data = await readDataFile(path);
  checkFormat(data, 1, path);
  return checkShape(shape, data, path).accepted;
}

export function accepts(entry: BaselineEntry, finding: Finding): boolean {
  return fingerprintsOf(finding).some((one) => matches(entry, one));
}

/** Adds findings to a JSON baseline, which is made if need be. Its comments and other entries stay as they are. */
export async function addToBaseline(path: string, findings: Finding[], reason: string): Promise<void> {
  if (/\.ya?ml$/i.test(path)) throw new UsageError(`${path}: only a JSON baseline can be added to`);
  let text = existsSync(path) ? await readText(path) : '{\n  "format": 1,\n  "accepted": []\n}\n';
  const entries = findings.map(({ rule, resource, path: at, cause }) => ({
    rule,
    resource,
    path: at || undefined,
    cause,
    reason,
  }));
  for (const entry of new Map(entries.map((one) => [JSON.stringify(one), one])).values()) {
    text = applyEdits(
      text,
      modify(text, ["accepted", -1], entry, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  }
  await writeFile(path, text);
}
