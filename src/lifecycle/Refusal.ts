import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { errorsIn, type Diagnostic, type Reply } from "../provider/Provider.ts";

export type Stage = "validate" | "plan" | "create" | "update" | "destroy" | "upgrade" | "refresh" | "import" | "read";

/** The provider answered with an ordinary error. Whether that is a fault depends on what it was asked. */
export class Refusal extends Error {
  override name = "Refusal";
  readonly stage: Stage;
  readonly errors: Diagnostic[];

  constructor(stage: Stage, errors: Diagnostic[]) {
    super(formatDiagnostics(errors));
    this.stage = stage;
    this.errors = errors;
  }

  /** True if it is about the config, which a provider or its backend is free to turn down. */
  get ofConfig(): boolean {
    return ["validate", "plan", "create", "update", "read"].includes(this.stage);
  }
}

/** The reply, unless it has errors. */
export function accepted<R extends Reply>(stage: Stage, reply: R): R {
  const errors = errorsIn(reply.diagnostics);
  if (errors.length > 0) throw new Refusal(stage, errors);
  return reply;
}
