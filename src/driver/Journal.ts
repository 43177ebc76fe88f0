import type { Diagnostic } from "../provider/Reply.ts";
import { matchesErrors } from "../rules/expectedError.ts";
import type { Fault } from "../rules/Fault.ts";
import type { Value } from "../values/Value.ts";

/** One instance, and the address of its node. */
export interface InstancePlace {
  node: { address: string };
  address: string;
}

/** A fault, and where it showed. */
export interface PlacedFault extends Fault {
  node: string;
  address: string;
  step: number;
  /** In a gate: the candidate is at fault, and not the release. */
  ofCandidate?: boolean;
  /** Core would stop here. */
  halts?: boolean;
}

/** What became of one instance's config in one step. */
export interface InstanceResult {
  node: string;
  step: number;
  /** Why the config was refused, and where. Empty and unset if it was not. */
  errors: Diagnostic[];
  stage?: string;
  /** The object or data that the provider returned. Null if there is none. */
  state: Value;
  /** An existing object was brought to the config in place. */
  updated?: boolean;
}

/** What one walk has met. */
export class Journal {
  readonly faults: PlacedFault[] = [];
  readonly results: InstanceResult[] = [];
  /** The index of the step that is being taken. */
  step = 0;
  /** No further step can be taken. */
  ended = false;
  /** Something was wrong with a parent that other sequences share. */
  damaged = false;
  /** What the step that is being taken is meant to be refused with. */
  expected?: RegExp;

  expects(errors: Diagnostic[]): boolean {
    return this.expected !== undefined && matchesErrors(this.expected, errors);
  }

  report({ node, address }: InstancePlace, found: Fault, rest: Partial<PlacedFault> = {}): PlacedFault {
    const placed = { ...found, node: node.address, address, step: this.step, ...rest };
    this.faults.push(placed);
    return placed;
  }

  /** Notes a config as accepted. The caller fills in what becomes of it. */
  accept({ node }: InstancePlace): InstanceResult {
    const result = { node: node.address, step: this.step, errors: [], state: null };
    this.results.push(result);
    return result;
  }
}
