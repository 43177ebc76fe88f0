import { existsSync } from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import * as v from "valibot";
import { checkFormat, checkShape } from "../files/checkShape.ts";
import { OUTPUT_KINDS } from "../files/OUTPUT_KINDS.ts";
import { checkOutput, writeOutput } from "../files/outputs.ts";
import { readDataFile } from "../files/readDataFile.ts";
import { readText } from "../files/readText.ts";
import { RULES } from "../rules/RULES.ts";
import { UsageError } from "../values/UsageError.ts";
import { fingerprintsOf, matches, type Fingerprint } from "./fingerprints.ts";
import type { BaselineEntry, Finding, Report } from "./Report.ts";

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

/** True if an entry is about some of a finding. */
export function concerns(entry: BaselineEntry, finding: Finding): boolean {
  return fingerprintsOf(finding).some((one) => matches(entry, one));
}

function unaccepted(baseline: BaselineEntry[], finding: Finding): Fingerprint[] {
  return fingerprintsOf(finding).filter((one) => !baseline.some((entry) => matches(entry, one)));
}

/** Sets aside the findings whose every path a baseline accepts. The others are named by a path that it does not. */
export function applyBaseline(baseline: BaselineEntry[], all: Finding[]): Pick<Report, "findings" | "baselined"> {
  const lists: ReturnType<typeof applyBaseline> = { findings: [], baselined: [] };
  for (const finding of all) {
    const open = unaccepted(baseline, finding).map(({ path = "" }) => path);
    const reasons = new Set(baseline.filter((entry) => concerns(entry, finding)).map(({ reason }) => reason));
    if (open.length === 0) lists.baselined.push({ ...finding, reason: [...reasons].join("; ") });
    else lists.findings.push(open.includes(finding.path) ? finding : { ...finding, path: open[0] as string });
  }
  return lists;
}

/** Rejects, before a run, if a baseline could not be added to after it. */
export async function checkBaselineOutput(path: string): Promise<void> {
  if (/\.ya?ml$/i.test(path)) throw new UsageError(`${path}: only a JSON baseline can be added to`);
  await checkOutput(path, OUTPUT_KINDS.baseline);
}

/** Adds findings to a JSON baseline, which is made if need be. Its comments and other entries stay as they are. */
export async function addToBaseline(path: string, findings: Finding[], reason: string): Promise<void> {
  let text = existsSync(path) ? await readText(path) : '{\n  "format": 1,\n  "accepted": []\n}\n';
  const baseline = await readBaseline(existsSync(path) ? path : undefined);
  const entries = findings.flatMap((finding) => unaccepted(baseline, finding)).map((one) => ({ ...one, reason }));
  for (const entry of new Map(entries.map((one) => [JSON.stringify(one), one])).values()) {
    text = applyEdits(
      text,
      modify(text, ["accepted", -1], entry, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  }
  await writeOutput(path, OUTPUT_KINDS.baseline, text);
}
