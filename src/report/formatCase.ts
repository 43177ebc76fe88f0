import type { Case, Step } from "../generate/Case.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import { formatValue } from "../values/formatValue.ts";
import { isInputObject, markerOf, type Input, type InputObject } from "../values/Input.ts";
import type { Value } from "../values/Value.ts";

/** A config on one line, for reading. */
export function formatInput(input: Input): string {
  const object = input as InputObject;
  const marker = markerOf(input);
  if (marker === "$unknown") return `(unknown, then ${formatInput(object.$unknown ?? null)})`;
  if (marker === "$variable") return `var.${String(object.$variable)}`;
  if (marker === "$ref") return String(object.$ref);
  if (marker === "$type") return formatInput(object.$value ?? null);
  if (Array.isArray(input)) return `[${input.map(formatInput).join(", ")}]`;
  if (!isInputObject(input)) return formatValue(input as Value);
  const entries = Object.entries(input).map(([key, value]) => {
    const name = unescapeKey(key);
    return `${/^[a-z_][\w-]*$/i.test(name) ? name : JSON.stringify(name)} = ${formatInput(value)}`;
  });
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

export function formatStep(step: Step): string {
  const words: string[] = [step.op];
  if (step.op === "drift") words.push(JSON.stringify(step.hook));
  if (step.op === "import" && step.id !== undefined) words.push(formatInput(step.id));
  if ("config" in step && step.config) words.push(formatInput(step.config));
  if (step.op === "apply" && step.createBeforeDestroy) words.push("(create before destroy)");
  return words.join(" ");
}

/** The steps of a case, numbered, one a line. */
export function formatCase({ steps }: Case): string[] {
  return steps.map((step, index) => `${index + 1}. ${formatStep(step)}`);
}
