import { safeParse, type BaseIssue, type GenericSchema, type InferOutput } from "valibot";
import { formatPath, type Path } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";

/** Says what is wrong with data, and where. Text is quoted only where one of a few words was expected. */
export function describeIssue(issue: BaseIssue<unknown>): { path: Path; problem: string } {
  const path = (issue.path ?? []).map(({ key }) => key as string | number);
  if (issue.expected === "never") return { path, problem: "no such field" };
  if (issue.input === undefined) return { path, problem: "this field is required" };
  if (!issue.message.startsWith("Invalid ")) return { path, problem: issue.message };
  const quotable = typeof issue.input !== "string" || issue.expected?.includes('"') || issue.type === "number";
  return { path, problem: `expected ${issue.expected ?? issue.type}, found ${quotable ? issue.received : "a string"}` };
}

/** The data if it has the shape; otherwise a `UsageError` that names the source and the place. */
export function checkShape<S extends GenericSchema>(shape: S, data: unknown, source: string): InferOutput<S> {
  const result = safeParse(shape, data, { abortEarly: true });
  if (result.success) return result.output;
  const { path, problem } = describeIssue(result.issues[0]);
  throw new UsageError([source, formatPath(path), problem].filter(Boolean).join(": "));
}

/** Refuses a file from a later release by its format number, before its shape can mislead. */
export function checkFormat(data: unknown, newest: number, source: string): void {
  const format = (data as { format?: unknown } | null)?.format;
  if (typeof format === "number" && format > newest) {
    throw new UsageError(`${source}: format: this release reads format ${newest}, not ${format}; upgrade tfshadow`);
  }
}
