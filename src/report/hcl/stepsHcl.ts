import type { Step } from "../../config/Case.ts";
import type { Configuration } from "../../config/Configuration.ts";
import { configurationAt } from "../../config/configurationAt.ts";
import { fileOf } from "../../config/hcl/syntax.ts";
import { configurationHcl } from "../../config/hcl/write/configurationHcl.ts";
import { importHcl } from "./importHcl.ts";
import { comparedOutputs, expectationOutput } from "./outputs.ts";
import type { Scene } from "./Scene.ts";

export interface StepHcl {
  step: Step;
  /** The configuration that is in force after it. */
  configuration: Configuration;
  /** Unset for a step that changes no file, such as a refresh. An import's stands beside the last config. */
  hcl?: string;
  /** The same config with every value known, if that is another. */
  known?: string;
  /** The expectations at fault, to stand beside the config. */
  expected?: string;
}

/** The steps of a finding's case, up to the one that shows it, each with its HCL. */
export function stepsHcl(scene: Scene): StepHcl[] {
  const { sequence } = scene;
  let configuration: Configuration = {};
  // After a handover the objects are there, but the candidate has not been given their config.
  let applied: Configuration = {};
  return sequence.steps.map((step, index): StepHcl => {
    if (step.op === "apply") configuration = applied = configurationAt(sequence.configuration, step);
    if (step.op === "destroy") configuration = applied = {};
    if (step.op === "handover") applied = {};
    const context = scene.contextAt(index, configuration);
    const expected = index === scene.finding.step ? expectationOutput(scene, context) : undefined;
    const common = { step, configuration, expected };
    if (step.op === "apply") {
      const write = (unknowns?: string): string =>
        fileOf([...configurationHcl(context, unknowns), ...comparedOutputs(scene, context)]);
      const [hcl, known] = [write(`${scene.holders}${index + 1}`), write()];
      return hcl === known ? { ...common, hcl } : { ...common, hcl, known };
    }
    if (step.op !== "import") return common;
    const address = step.address ?? (sequence.focus as string);
    const declared = sequence.configuration[address] ?? configuration[address];
    if (!declared || !(applied[address] || (step.id !== undefined && step.config))) return common;
    const node = configuration[address] ?? declared;
    const config = step.config ? { ...declared.config, ...step.config } : node.config;
    return { ...common, hcl: importHcl(scene, step, [address, { ...node, config }], context) };
  });
}
