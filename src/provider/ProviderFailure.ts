import type { Call } from "./Call.ts";
import type { Reply } from "./Reply.ts";

/**
 * - `crash`: the process died, or in-process code threw.
 * - `timeout`: no reply came in time.
 * - `overload`: the call was ended for the memory or processor time that it took.
 * - `garbage`: the reply cannot be decoded under the provider's own schema.
 */
export type FailureKind = "crash" | "timeout" | "overload" | "garbage";

/** A call got no usable reply. */
export class ProviderFailure extends Error {
  override name = "ProviderFailure";
  readonly kind: FailureKind;
  /** The panic or stack trace, if there is one. */
  readonly trace: string;
  /** The call that failed, once the supervisor has seen it. */
  call?: Call;
  /** What an apply that timed out returned once it was asked to stop. */
  partial?: Reply;

  /** It came only because we had no more time to wait, and so says nothing of the provider. */
  outOfTime = false;

  constructor(kind: FailureKind, message: string, trace = "") {
    super(message);
    this.kind = kind;
    this.trace = trace;
  }
}
