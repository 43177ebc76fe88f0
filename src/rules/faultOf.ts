import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import { blamesProvider } from "./blamesProvider.ts";
import { fault, Halt, type Fault } from "./Fault.ts";
import { Refusal } from "./Refusal.ts";
import type { Rule } from "./RULES.ts";

const EXHAUSTED = /out of memory|cannot allocate|SIGKILL/;
/** The rule that a reply breaks if it cannot even be read. */
const UNREADABLE: Record<string, Rule> = { diff: "invalid-plan", apply: "inconsistent-result" };

/** The function that panicked or threw: the first frame that is not the runtime's. */
function origin(trace: string): string {
  const go = /^(?!runtime[./]|panic\(|goroutine )(\S+)\(.*\)\n\t/m.exec(trace)?.[1];
  return go?.slice(go.lastIndexOf("/") + 1) ?? /^\s+at (?:async )?([^\s/]+) \(/m.exec(trace)?.[1] ?? "";
}

function internalError({ stage, errors }: Refusal): Fault {
  // The order of diagnostics changes from call to call.
  const own = errors.filter(blamesProvider).sort((a, b) => (formatDiagnostics([a]) < formatDiagnostics([b]) ? -1 : 1));
  const [{ summary, detail, status }] = own as [Diagnostic];
  const how = status === undefined ? "an error that is always the provider's fault" : `gRPC status ${status}`;
  return fault("provider-error", `${stage} failed with ${how}`, {
    cause: stage,
    words: status === undefined ? summary : detail,
    detail: formatDiagnostics(own),
    violations: own.map(({ path, summary: message }) => ({ path, message })),
  });
}

/** The fault that an error from the lifecycle stands for. Any other error is thrown on. */
export function faultOf(error: unknown): Fault {
  if (error instanceof Halt) return error.fault;
  if (error instanceof Refusal && error.isInternal) return internalError(error);
  if (error instanceof Refusal) {
    const message = `${error.stage} failed on an object that the provider itself created`;
    return fault("provider-error", message, {
      cause: error.stage,
      words: error.errors[0]?.summary,
      detail: error.message,
    });
  }
  if (!(error instanceof ProviderFailure)) throw error;
  const { kind, message, trace } = error;
  const method = error.call?.method ?? "";
  const call = error.call?.row.label ?? method;
  if (kind === "crash") {
    return fault("crash", `The provider crashed in ${call}: ${message}`, {
      cause: origin(trace) || call,
      words: message,
      detail: trace || undefined,
      slow: EXHAUSTED.test(message),
    });
  }
  if (kind !== "garbage") return fault("timeout", `The provider hung in ${call}: ${message}`, { cause: call });
  const rule = UNREADABLE[method] ?? "invalid-object";
  return fault(rule, `The reply to ${call} cannot be read: ${message}`, { cause: `unreadable reply to ${call}` });
}
