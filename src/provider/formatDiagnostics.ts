import { formatPath } from "../values/Path.ts";
import type { Diagnostic } from "./Reply.ts";

/** Diagnostics as text, one after the other. The provider's words may hold secrets. */
export function formatDiagnostics(diagnostics: Diagnostic[]): string {
  return diagnostics
    .map(({ path, summary, detail }) => [formatPath(path), summary, detail].filter(Boolean).join(": "))
    .join("\n");
}
