import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { errorsIn, type Diagnostic, type Reply } from "../provider/Reply.ts";
import { blamesProvider } from "./blamesProvider.ts";
import type { Violation } from "./Fault.ts";

const ABOUT_CONFIG = ["validate", "plan", "create", "update", "read"];

/** The provider answered with an ordinary error. Whether that is a fault depends on what it was asked. */
export class Refusal extends Error {
  override name = "Refusal";
  /** What failed, such as `create`. */
  readonly stage: string;
  readonly errors: Diagnostic[];
  /** It is about the config, which a provider or its backend is free to turn down. */
  readonly ofConfig: boolean;
  /** It is the provider's own failure, whatever it was asked. */
  readonly isInternal: boolean;

  constructor(stage: string, errors: Diagnostic[], ofConfig = ABOUT_CONFIG.includes(stage)) {
    super(formatDiagnostics(errors));
    this.stage = stage;
    this.errors = errors;
    // A config that validation has a reason to reject is owed nothing more.
    this.isInternal = errors.some(blamesProvider) && (stage !== "validate" || errors.every(blamesProvider));
    this.ofConfig = ofConfig && !this.isInternal;
  }

  get violations(): Violation[] {
    return this.errors.map(({ path, summary }) => ({ path, message: summary }));
  }
}

/** The reply, unless it has errors. */
export function accepted<R extends Reply>(stage: string, reply: R): R {
  const errors = errorsIn(reply.diagnostics);
  if (errors.length > 0) throw new Refusal(stage, errors);
  return reply;
}
