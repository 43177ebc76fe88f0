import type { Finding, Report } from "../../check/Report.ts";
import { escapeText, fileOf, hclBlock, type Assignment } from "../../config/hcl/syntax.ts";
import type { ResourceStep } from "../../config/ResourceCase.ts";
import { markerOf, type InputObject } from "../../values/Input.ts";
import { hasFlag } from "../../values/visitAttributes.ts";
import { expression } from "./expression.ts";
import { resourceHcl } from "./resourceHcl.ts";
import { sceneOf, type Scene } from "./Scene.ts";
import { Variables } from "./Variables.ts";

export interface StepHcl {
  step: ResourceStep;
  /** Unset for a step that changes no file, such as a refresh. An import's stands beside the last config. */
  hcl?: string;
  /** The same config with every value known, if that is another. */
  known?: string;
}

/** The steps of a finding's case, up to the one that shows it, each with its HCL. Empty with no case or no schema. */
export function stepsHcl(report: Report, finding: Finding): StepHcl[] {
  const scene = sceneOf(report, finding);
  return scene ? writeSteps(scene, new Variables()) : [];
}

export function writeSteps(scene: Scene, variables: Variables): StepHcl[] {
  const type = scene.finding.resource;
  let applied: InputObject | undefined;
  return scene.steps.map((step, index): StepHcl => {
    const common = { type, name: "this", block: scene.blockAt(index) };
    if (step.op === "apply" || step.op === "read") {
      applied = step.config;
      const write = (unknowns?: string): string =>
        fileOf([...resourceHcl({ ...common, ...step, unknowns }, variables), ...outputs(scene, index, variables)]);
      const [hcl, known] = [write(`step_${index + 1}`), write()];
      return hcl === known ? { step, hcl } : { step, hcl, known };
    }
    if (step.op === "destroy" || step.op === "handover") applied = undefined;
    const config = step.op === "import" && (step.id !== undefined || applied) && (step.config ?? applied);
    if (!config) return { step };
    const target: Assignment[] = [
      ["to", `${type}.imported`],
      ["id", importId(scene, step, variables)],
    ];
    const resource = resourceHcl({ ...common, name: "imported", config }, variables);
    return { step, hcl: fileOf([...(scene.validateOnly ? [] : [hclBlock("import", target)]), ...resource]) };
  });
}

/** The CLI takes no sensitive value as an import ID. */
function importId(
  { finding, importId: given }: Scene,
  { id }: ResourceStep & { op: "import" },
  variables: Variables,
): string {
  if (id !== undefined) {
    const text = expression(id, { name: "id", type: "string" }, { variables });
    return markerOf(id) === "$variable" || markerOf(id) === "$ref" ? `nonsensitive(${text})` : text;
  }
  if (given === true)
    return `nonsensitive(${variables.use("import_id", "string", "What importId gives for the object")})`;
  const own = (name: string): string => `${finding.resource}.this.${name}`;
  if (given === undefined) return `nonsensitive(sensitive(${own("id")}))`;
  const parts = given.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? `\${${own(part)}}` : literalPart(part)));
  return `nonsensitive(sensitive("${parts.join("")}"))`;
}

/** A last `$` would escape the interpolation that follows it. */
function literalPart(text: string): string {
  return escapeText(text).replace(/\$$/, "\\u0024");
}

/** Where two builds give different values, outputs make the CLI's plan show it. */
function outputs({ finding, compared, blockAt }: Scene, index: number, variables: Variables): string[] {
  if (!compared || finding.rule !== "shadow-mismatch" || finding.sides?.[1] !== "candidate") return [];
  const hidden = variables.names.length > 0 || hasFlag(blockAt(index), "sensitive");
  return [...new Set(finding.paths.map((path) => path.split(".")[0] as string))].map((name) =>
    hclBlock(`output "${name}"`, [
      ["value", `${finding.resource}.this.${name}`],
      ...(hidden ? [["sensitive", "true"] as Assignment] : []),
    ]),
  );
}
