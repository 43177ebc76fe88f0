import type { Fault } from "../rules/Fault.ts";
import type { Secrets } from "../runtime/Secrets.ts";
import { attributePath, formatPath } from "../values/Path.ts";
import type { Block } from "../values/Schema.ts";
import { messagePattern } from "./messagePattern.ts";
import type { Finding } from "./Report.ts";

const MAX_DETAILS = 50;
const MAX_OUTPUT = 8000;

/** A fault as it may be shown: values as text, and no secret. The case is the caller's to add. */
export function toFinding(fault: Fault, resource: string, secrets: Secrets, block?: Block): Finding {
  const { rule, severity, sides, action, excused, violations } = fault;
  const paths = [...new Set(violations.map(({ path }) => attributePath(path)))].filter(Boolean);
  const details = violations.slice(0, MAX_DETAILS).map(({ path, message, expected, actual }) => ({
    path: secrets.scrub(formatPath(path)),
    message: secrets.scrub(message),
    ...((expected !== undefined || actual !== undefined) && {
      expected: secrets.show(expected, block, path),
      actual: secrets.show(actual, block, path),
    }),
  }));
  const message = secrets.scrub(fault.message).slice(0, MAX_OUTPUT);
  // The provider's words are scrubbed before they are cut, so that no part of a secret is left.
  const cause =
    [fault.words && messagePattern(secrets.scrub(fault.words)), fault.cause].filter(Boolean).join(" in ") || undefined;
  const output = fault.detail && secrets.scrub(fault.detail).slice(0, MAX_OUTPUT);
  return {
    rule,
    severity,
    resource,
    path: paths[0] ?? "",
    paths,
    message,
    cause,
    details,
    sides,
    output,
    action,
    excused,
    case: null,
    occurrences: 1,
  };
}
