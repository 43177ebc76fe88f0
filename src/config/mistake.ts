import { formatPath, type Path } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";

const SHOWN = 20;

/** A mistake in what a user wrote: its file and line, its field, and what is wrong. */
export function mistake(place: string | undefined, field: Path, problem: string): string {
  return [place, formatPath(field), problem].filter(Boolean).join(": ");
}

/** Throws a `UsageError` that lists the mistakes, if there are any. */
export function refuseMistakes(mistakes: string[]): void {
  if (mistakes.length === 0) return;
  const more = mistakes.length > SHOWN ? [`… and ${mistakes.length - SHOWN} more`] : [];
  throw new UsageError([...mistakes.slice(0, SHOWN), ...more].join("\n"));
}
