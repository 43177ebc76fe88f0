import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Finding, Report } from "../../engine/Report.ts";
import { writing } from "../../files/writing.ts";
import { reproduction } from "./reproduction.ts";

const MAX_NAME = 100;

/** Makes a folder that did not exist, so that no earlier case, which may have been edited or committed, is lost. */
async function newFolder(parent: string, { resource, rule, path }: Finding): Promise<string> {
  const words = [resource, rule, path].filter(Boolean).join("-");
  const name = words.replace(/[^\w-]+/g, "_").slice(0, MAX_NAME);
  await mkdir(parent, { recursive: true });
  for (let count = 1; ; count++) {
    const folder = join(parent, count === 1 ? name : `${name}-${count}`);
    try {
      await mkdir(folder);
      return folder;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

/** A folder that cannot be completed is removed, since half a case would break the next run that reads it. */
async function fill(folder: string, files: Record<string, string>): Promise<void> {
  try {
    for (const [name, content] of Object.entries(files)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), content, { mode: name === "run.sh" ? 0o777 : 0o666 });
    }
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

/** The files for a finding that has a case, by relative path. */
export function findingFiles(report: Report, finding: Finding): Record<string, string> {
  return { "case.json": `${JSON.stringify(finding.case, null, 2)}\n`, ...reproduction(report, finding) };
}

/**
 * Writes a new folder for each finding that has a case: `case.json`, which `--case` runs, and its reproduction for the
 * real CLI. Resolves to the folders, by finding.
 */
export async function writeFindings(report: Report, directory: string): Promise<Map<Finding, string>> {
  const folders = new Map<Finding, string>();
  for (const finding of [...report.findings, ...report.releaseFindings]) {
    if (!finding.case) continue;
    const files = findingFiles(report, finding);
    await writing(`to ${directory}`, async () => {
      const folder = await newFolder(directory, finding);
      await fill(folder, files);
      folders.set(finding, folder);
    });
  }
  return folders;
}
