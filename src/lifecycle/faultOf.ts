import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { fault, Halt, type Fault } from "../rules/Fault.ts";
import { Refusal } from "./Refusal.ts";

const CALLS: Record<string, string> = { diff: "plan", read: "a data source read" };

/** The function that panicked or threw: the first frame that is not the runtime's. */
function origin(trace: string): string {
  const go = /^(?!runtime[./]|panic\(|goroutine )(\S+)\(.*\)\n\t/m.exec(trace)?.[1];
  return go?.slice(go.lastIndexOf("/") + 1) ?? /^\s+at (?:async )?([^\s/]+) \(/m.exec(trace)?.[1] ?? "";
}

/** The fault that an error from the lifecycle stands for. Any other error is thrown on. */
export function faultOf(error: unknown): Fault {
  if (error instanceof Halt) return error.fault;
  if (error instanceof Refusal) {
    const message = `${error.stage} failed on an object that the provider itself created`;
    return fault("provider-error", message, {
      cause: error.stage,
      words: error.errors[0]?.summary,
      detail: error.message,
    });
  }
  if (!(error instanceof ProviderFailure)) throw error;
  const { kind, method = "", message, trace } = error;
  const call = CALLS[method] ?? method;
  if (kind === "crash") {
    return fault("crash", `The provider crashed in ${call}: ${message}`, {
      cause: origin(trace) || call,
      words: message,
      detail: trace || undefined,
    });
  }
  if (kind !== "garbage") return fault("timeout", `The provider hung in ${call}: ${message}`, { cause: call });
  const rule = method === "diff" ? "invalid-plan" : method === "apply" ? "inconsistent-result" : "invalid-object";
  return fault(rule, `The reply to ${call} cannot be read: ${message}`, { cause: `unreadable reply to ${call}` });
}
