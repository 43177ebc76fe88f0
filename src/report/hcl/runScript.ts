import { nameOf } from "../../config/NodeName.ts";
import { RULES } from "../../rules/RULES.ts";
import { printable } from "../formatFinding.ts";
import { shellQuote } from "../shellQuote.ts";
import { forGrep, isUnmetError } from "./errorPatterns.ts";
import { firstObject, importIdOf } from "./importHcl.ts";
import type { Scene } from "./Scene.ts";
import { scriptSettings } from "./scriptSettings.ts";
import type { StepHcl } from "./stepsHcl.ts";

/** Seconds after which the script takes a provider to be hung. */
const TIME_LIMIT = 30;

export function stepFile(index: number, kind?: "known" | "expected"): string {
  return `steps/${index + 1}${kind ? `-${kind}` : ""}.tf`;
}

function commandsFor(scene: Scene, { step, configuration, hcl, known, expected }: StepHcl, index: number): string {
  const { finding, sequence } = scene;
  const files = [stepFile(index), ...(known ? [stepFile(index, "known")] : [])].join(" ");
  const compared = scene.compared && index === sequence.steps.length - 1;
  if (scene.report.validateOnly) return hcl ? `validate ${files}${compared ? " && compare validate" : ""}` : "";
  if (scene.report.dryRun && !compared) return hcl ? `plan ${files}` : "";
  // The candidate is also held to a config that the release validates, but then fails to apply.
  const refusedByCandidate = compared && hcl && finding.cause?.endsWith("validate");
  if (refusedByCandidate) return `validate ${stepFile(index, known ? "known" : undefined)} && compare validate`;
  if (scene.report.dryRun) return "";
  const manages = Object.keys(configuration).some((address) => nameOf(address).kind === "resource");
  const test = expected ? `expect ${stepFile(index, "expected")}` : compared ? "compare" : manages ? "replan" : "";
  const then = test && ` && ${test}`;
  const address = ("address" in step && step.address) || (sequence.focus as string);
  switch (step.op) {
    case "apply":
      return `apply ${files}${then}`;
    case "refresh":
      return compared ? test : `refresh${then}`;
    case "import": {
      if (compared && hcl) return `compare_import ${files}`;
      const guessed = step.id === undefined && importIdOf(scene, address) === undefined;
      return hcl ? `import ${files} ${guessed ? "refused" : "import-diff"}` : "";
    }
    case "drift": {
      const node = configuration[address];
      return node ? shellQuote(["drift", printable(step.hook), firstObject(scene.flatName(address), node)]) + then : "";
    }
    case "destroy":
      return RULES[finding.rule].cliShows === "leftover" && index === (finding.step ?? sequence.steps.length)
        ? "destroy_and_look"
        : step.op;
    case "handover":
      return step.op;
  }
}

function linesFor(scene: Scene, one: StepHcl, index: number): string[] {
  const { op, expectError } = one.step;
  const isUnmet = index === scene.finding.step && isUnmetError(scene.finding);
  return [
    "",
    `step ${index + 1} ${op}`,
    ...(expectError === undefined ? [] : ["expect_error"]),
    commandsFor(scene, one, index),
    ...(isUnmet ? [shellQuote(["unmet", forGrep(expectError ?? "")])] : []),
  ];
}

/** The script that takes the steps. */
export function runScript(scene: Scene, steps: StepHcl[]): string {
  const { finding, providers, report } = scene;
  const env = [...new Set(providers.flatMap(({ real, candidate }) => [...real.env, ...(candidate?.env ?? [])]))];
  // Validation takes every variable as unknown.
  const needed = [...(report.validateOnly ? [] : scene.variables.names).map((name) => `TF_VAR_${name}`), ...env];
  const settings = scriptSettings(scene, steps);
  const preset = (name: string, value = ""): string => `[ -n "$${name}" ] || ${name}=${shellQuote([value])}`;
  const builds = providers.map(({ name, real, candidate }, index) => {
    const suffix = index === 0 ? "" : `_${name.toUpperCase().replace(/\W/g, "_")}`;
    const sides = Object.entries({ PROVIDER: real, ...(candidate && { CANDIDATE: candidate }) });
    return {
      presets: sides.map(([side, { executable }]) => preset(side + suffix, executable)),
      command: [shellQuote(["provider", name]), ...sides.map(([side]) => `"$${side}${suffix}"`)].join(" "),
    };
  });
  const atTeardown = (finding.step ?? steps.length) >= steps.length && !report.validateOnly;
  const teardown = commandsFor(scene, { step: { op: "destroy" }, configuration: {} }, steps.length);
  const lines = [
    "#!/bin/sh",
    "# Takes the steps of a finding with tofu or terraform, offline, and destroys what they made.",
    "# Exit status: 1 if the fault showed, 0 if it did not, 2 if that could not be decided.",
    "# Set CLI to choose the program, and PROVIDER or CANDIDATE to try another build.",
    "",
    ...builds.flatMap(({ presets }) => presets),
    ...(RULES[finding.rule].hangs ? [preset("TIME_LIMIT", String(TIME_LIMIT))] : []),
    "",
    ...Object.entries(settings).map(([name, value]) => `${name}=${shellQuote([value])}`),
    "",
    'here=$(cd "$(dirname "$0")" && pwd) && . "$here/lib.sh" || exit 2',
    ...(needed.length > 0 ? [shellQuote(["need", ...needed])] : []),
    shellQuote(["begin", ...env]),
    ...builds.map(({ command }) => command),
    ...steps.flatMap((one, index) => linesFor(scene, one, index)),
    ...(settings.unjudged && !report.validateOnly ? ["show"] : []),
    ...(atTeardown ? ["", `step ${steps.length + 1} teardown`, teardown] : []),
    "",
    "finish",
  ];
  return `${lines.join("\n")}\n`;
}
