import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeFindings } from "../../src/report/hcl/writeFindings.ts";
import { tofuBinary } from "./binaries.ts";

/** The `TF_VAR_` variables for an input, given the same input with `$variable` in some places. */
function variablesOf(given, hidden) {
  if (given === undefined) return {};
  if (hidden?.$variable) return { [`TF_VAR_${hidden.$variable}`]: String(given.$number ?? given) };
  if (typeof hidden !== "object" || hidden === null) return {};
  return Object.assign({}, ...Object.keys(hidden).map((key) => variablesOf(given[key], hidden[key])));
}

/**
 * Writes a finding's reproduction and runs it under real OpenTofu, or the `CLI` in `env`. `providerConfig` and `given`
 * (the case as it was given) supply the values that the report hides.
 *
 * Resolves to `reproduced`, the exit `status`, the `output`, and what the CLI showed: `seen` lists each
 * `{ step, rule, note }`, where the note is the planned action or "excused".
 */
export async function runReproduction(context, report, finding, { providerConfig = {}, given, env = {} } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "reproduction-"));
  try {
    const listed = report.releaseFindings.includes(finding) ? "releaseFindings" : "findings";
    const folders = await writeFindings(
      { ...report, findings: [], releaseFindings: [], [listed]: [finding] },
      directory,
    );
    const variables = {
      ...Object.assign({}, ...report.providers.map(({ config }) => variablesOf(providerConfig, config))),
      ...variablesOf(given, finding.case),
    };
    const options = {
      env: { ...process.env, CLI: await tofuBinary(context), ...variables, ...env },
      maxBuffer: 2 ** 28,
    };
    const { status, output } = await new Promise((resolve) => {
      const script = join(folders.get(finding), "run.sh");
      execFile("sh", [script], options, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, output: stdout + stderr }),
      ).stdin.end();
    });
    const seen = [...output.matchAll(/^Seen in step (\d+): (\S+)(?: \((.*)\))?$/gm)].map(([, step, rule, note]) => ({
      step: Number(step) - 1,
      rule,
      note,
    }));
    return { reproduced: status === 1, status, seen, output };
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
