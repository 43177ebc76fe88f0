import { printable } from "../formatFinding.ts";
import { shellQuote } from "../shellQuote.ts";
import type { Scene } from "./Scene.ts";
import type { StepHcl } from "./stepsHcl.ts";

/** Seconds after which the script takes a provider to be hung. */
const TIME_LIMIT = 30;
/** How core's log begins for what it excuses. */
const LOGGED: Record<string, string> = {
  "invalid-plan": "produced an invalid plan",
  "inconsistent-result": "produced an unexpected new value",
};
const EXCUSED =
  "The CLI lets this pass, and only logs it, because the reply asks for the legacy type system (SDKv2). " +
  "It becomes an error once the resource moves to the Framework, which is what --strict looks ahead to.";

export function stepFile(index: number, known = false): string {
  return `steps/${index + 1}${known ? "-known" : ""}.tf`;
}

function commandsFor(scene: Scene, { step, hcl, known }: StepHcl, index: number): string {
  const files = [stepFile(index), ...(known ? [stepFile(index, true)] : [])].join(" ");
  const compared = scene.compared && index === scene.steps.length - 1;
  if (scene.validateOnly) return hcl ? `validate ${files}${compared ? " && compare validate" : ""}` : "";
  // The candidate is also held to a config that the release validates, but then fails to apply.
  const refusedByCandidate = compared && hcl && scene.finding.cause?.endsWith("validate");
  if (refusedByCandidate) return `validate ${stepFile(index, known !== undefined)} && compare validate`;
  const then = compared ? "compare" : "replan";
  switch (step.op) {
    case "apply":
      return `apply ${files} && ${then}`;
    case "read":
      return `apply ${files}${compared ? " && compare" : ""}`;
    case "refresh":
      return compared ? "compare" : "refresh && replan";
    case "import": {
      const guessed = step.id === undefined && scene.importId === undefined;
      return hcl ? `import ${files} ${guessed ? "refused" : "import-diff"}` : "";
    }
    case "drift":
      return `${shellQuote(["drift", printable(step.hook)])} && ${then}`;
    default:
      return step.op;
  }
}

/** The script that takes the steps. `variables` are the HCL variables that the user must set. */
export function runScript(scene: Scene, steps: StepHcl[], source: string, variables: string[]): string {
  const { finding, real, candidate } = scene;
  const { rule, resource, path, flaky } = finding;
  const env = [...new Set([real, candidate].flatMap((info) => info?.env ?? []))];
  const needed = [...variables.map((name) => `TF_VAR_${name}`), ...env];
  const faultStep = (finding.step ?? steps.length) + 1;
  // The CLI has neither a user's invariants nor a twin of the same build.
  const unjudged = rule === "invariant" || (rule === "shadow-mismatch" && !candidate);
  const rate = flaky ? ` (flaky: it showed in ${flaky.failed} of ${flaky.runs} runs)` : "";
  const settings = {
    summary: printable(`${rule} in ${[resource, path].filter(Boolean).join(".")}: ${finding.message}${rate}`),
    rule,
    fault_step: String(faultStep),
    source,
    address: `${resource}.this`,
    imported: `${resource}.imported`,
    unjudged: unjudged ? "yes" : "",
    excused: finding.excused ? (LOGGED[rule] as string) : "",
    attribute: path ? `.${path.split(".")[0]}` : "",
    note: finding.excused ? EXCUSED : "",
  };
  const binary = (name: string, executable = ""): string => `[ -n "$${name}" ] || ${name}=${shellQuote([executable])}`;
  const lines = [
    "#!/bin/sh",
    "# Takes the steps of a finding with tofu or terraform, offline, and destroys what they made.",
    "# Exit status: 1 if the fault showed, 0 if it did not, 2 if that could not be decided.",
    "# Set CLI to choose the program, and PROVIDER or CANDIDATE to try another build.",
    "",
    binary("PROVIDER", real?.executable),
    ...(candidate ? [binary("CANDIDATE", candidate.executable)] : []),
    ...(rule === "timeout" ? [binary("TIME_LIMIT", String(TIME_LIMIT))] : []),
    "",
    ...Object.entries(settings).map(([name, value]) => `${name}=${shellQuote([value])}`),
    "",
    'here=$(cd "$(dirname "$0")" && pwd) && . "$here/lib.sh" || exit 2',
    ...(needed.length > 0 ? [shellQuote(["need", ...needed])] : []),
    shellQuote(["begin", ...env]),
    ...(candidate ? ['use "$CANDIDATE"'] : []),
    'use "$PROVIDER"',
    ...steps.flatMap((one, index) => ["", `step ${index + 1} ${one.step.op}`, commandsFor(scene, one, index)]),
    ...(unjudged && !scene.validateOnly ? ["show"] : []),
    ...(faultStep > steps.length && !scene.validateOnly ? ["", `step ${faultStep} teardown`, "destroy"] : []),
    "",
    "finish",
  ];
  return `${lines.join("\n")}\n`;
}
