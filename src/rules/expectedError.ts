import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import { fault, type Fault } from "./Fault.ts";

/** True if the pattern is found in the errors, as a report shows them or as the CLI does. */
export function matchesErrors(pattern: RegExp, errors: Diagnostic[]): boolean {
  const asCli = errors.map(({ summary, detail }) => `Error: ${summary}\n\n${detail}`).join("\n");
  return pattern.test(formatDiagnostics(errors)) || pattern.test(asCli);
}

/** The fault of a step that went through, or met other `errors`, though it has an `expectError`. */
export function unmetErrorFault(expectError: string, errors?: Diagnostic[]): Fault {
  const message = `The step expects an error that matches /${expectError}/, but ${errors ? "meets another" : "is not refused"}`;
  return fault("expectation", message, {
    cause: `expectError ${expectError}`,
    detail: errors && formatDiagnostics(errors),
  });
}
