import { faultOf } from "../lifecycle/faultOf.ts";
import { Refusal } from "../lifecycle/Refusal.ts";
import { errorDiagnostic, type Diagnostic } from "../provider/Provider.ts";
import { fault, type Fault } from "../rules/Fault.ts";
import { ValueError } from "../values/ValueError.ts";
import type { Node } from "./Graph.ts";

/** A fault at one instance of a stack. */
export interface Problem {
  node: Node;
  address: string;
  fault: Fault;
  /** Core would stop here. */
  halts?: boolean;
  /** Set for a `stack-error`, which says nothing against the provider: what it, or a provisioner, turned down. */
  errors?: Diagnostic[];
  ofCandidate?: boolean;
}

/** The stack cannot be applied as it is, though no provider broke a rule. */
export class StackError extends Error {
  override name = "StackError";
  readonly errors: Diagnostic[];

  /** @param what The thing that failed, such as "create". */
  constructor(what: string, errors: Diagnostic[]) {
    super(what);
    this.errors = errors;
  }
}

/** The problem that an error at an instance stands for. Any other error is thrown on. */
export function problemOf({ node, address }: Pick<Problem, "node" | "address">, thrown: unknown): Problem {
  let error = thrown;
  if (error instanceof ValueError) error = new StackError("config", [errorDiagnostic(error.problem, error.path)]);
  if (error instanceof Refusal && error.ofConfig) error = new StackError(error.stage, error.errors);
  if (!(error instanceof StackError)) return { node, address, fault: faultOf(error), halts: true };
  const { message: cause, errors } = error;
  const violations = errors.map(({ path, summary }) => ({ path, message: summary }));
  const detail = errors.flatMap((one) => one.detail || []).join("\n") || undefined;
  const failed = cause === "config" || cause === "validate" ? "The config is not valid" : `The ${cause} failed`;
  return { node, address, fault: fault("stack-error", failed, { cause, violations, detail }), halts: true, errors };
}
