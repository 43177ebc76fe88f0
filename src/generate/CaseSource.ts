import type { Case } from "../config/Case.ts";
import type { InstanceResult } from "../driver/Journal.ts";
import type { Fault } from "../rules/Fault.ts";
import type { Coverage } from "./Coverage.ts";

/** Gives the cases of one loop. Given one seed and the same results in the same order, it gives the same ones. */
export interface CaseSource {
  /** Undefined if there are no more. */
  next(): Promise<Case | undefined>;
  /** Learns from a run. Values and text in the results hold the placeholder, not its expansion. A fault may have `halted` it at a node. */
  observe?(sequence: Case, results: InstanceResult[], halted?: string): void;
  /** Simpler cases that may still show a fault at a node, boldest first. Without this, a case stays as it is. */
  shrink?(sequence: Case, fault: { node: string; severity: Fault["severity"]; halts?: boolean }): Iterable<Case>;
  /**
   * Steers away from whatever makes this shrunk case faulty. Of a `slow` one, only the costly values count. It shows
   * its fault `again` if another case has been avoided for that.
   */
  avoid?(sequence: Case, slow?: boolean, again?: boolean): void;
  /** True if the case has all that makes an avoided one faulty. Without this, a fault that comes again is only counted. */
  explains?(sequence: Case): boolean;
  /** By type. */
  coverage?(): Map<string, Coverage>;
}
