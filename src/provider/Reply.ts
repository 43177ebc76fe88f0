import type { Path } from "../values/Path.ts";
import type { Value } from "../values/Value.ts";

export interface Diagnostic {
  severity: "error" | "warning";
  summary: string;
  detail: string;
  /** The attribute that it concerns; empty if none. */
  path: Path;
  /** Set if the provider gave no diagnostic, but ended the call with this gRPC status. */
  status?: number;
}

export interface Reply {
  diagnostics: Diagnostic[];
}

/** What a call is about. */
export interface Target {
  /** A resource type, or `data.TYPE` for a data source. */
  type: string;
  /** The instance's address. The call log matches calls by it; plugins never see it. */
  address: string;
}

/** What travels with an object's value from call to call. */
export interface Carried {
  /** The provider's private bytes, in base64. */
  private: string;
  /** Null if the object has none. */
  identity: Value;
}

export interface ObjectState extends Carried {
  state: Value;
}

export interface DiffReply extends Reply, Carried {
  planned: Value;
  requiresReplace: Path[];
  /** The reply asks to be excused, as SDKv2 replies do. */
  legacy: boolean;
}

/** The key under which a reply holds the very object that in-process code returned, for the mutation check. */
export const RETURNED = Symbol("returned");

export function errorsIn(diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === "error");
}

export function errorDiagnostic(summary: string, path: Path = []): Diagnostic {
  return { severity: "error", summary, detail: "", path };
}
