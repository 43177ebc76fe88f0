import type { ResourceCase, ResourceStep } from "../config/ResourceCase.ts";
import { formatInput } from "../values/formatInput.ts";

export function formatStep(step: ResourceStep): string {
  const words: string[] = [step.op];
  if (step.op === "drift") words.push(JSON.stringify(step.hook));
  if (step.op === "import" && step.id !== undefined) words.push(formatInput(step.id));
  if ("config" in step && step.config) words.push(formatInput(step.config));
  if (step.op === "apply" && step.createBeforeDestroy) words.push("(create before destroy)");
  return words.join(" ");
}

/** The steps of a case, numbered, one a line. */
export function formatCase({ steps }: ResourceCase): string[] {
  return steps.map((step, index) => `${index + 1}. ${formatStep(step)}`);
}
