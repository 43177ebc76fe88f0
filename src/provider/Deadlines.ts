import type { Value } from "../values/Value.ts";
import type { Call, Owner } from "./Call.ts";
import { waitAskedBy } from "./waitAskedBy.ts";

/** A provider without a backend only computes. */
const LOCAL_MS = 10_000;
const REMOTE_MS = 60_000;
/** Real infrastructure can take this long, and until one change has ended we cannot know better. */
const FIRST_REMOTE_APPLY_MS = 30 * 60_000;
const PATIENCE_MS = 2000;
/** How many times longer than the slowest of its kind so far a call may take. */
const SLACK = 20;

/** Calls of one kind should take about as long as each other. */
export function kindOfCall({ type, method, change }: Call): string {
  return change ? `${type} ${change} apply` : `${type} ${method}`;
}

/** How long calls may take, from what the user said or else from how long their like have taken. */
export class Deadlines {
  /** The provider may be waiting for something other than itself. */
  readonly backend: boolean;
  readonly #fixedMs?: number;
  readonly #slowest = new Map<string, number>();
  /** The last config that was applied to each object, since a delete or a refresh comes without one. */
  readonly #configs = new WeakMap<Owner, Value>();

  constructor(backend: boolean, fixedMs?: number) {
    this.backend = backend;
    this.#fixedMs = fixedMs;
  }

  /** Notes a call that succeeded. */
  note(kind: string, ms: number): void {
    if (ms > (this.#slowest.get(kind) ?? -1)) this.#slowest.set(kind, ms);
  }

  /** After this long a call has hung. */
  timeout(kind: string): number {
    if (this.#fixedMs !== undefined) return this.#fixedMs;
    if (this.backend && kind.endsWith(" apply") && !this.#slowest.has(kind)) return FIRST_REMOTE_APPLY_MS;
    return Math.max(this.backend ? REMOTE_MS : LOCAL_MS, SLACK * (this.#slowest.get(kind) ?? 0));
  }

  /**
   * Gives the time on top of that for a call on the world that may just be waiting: as long as its config asks for, and
   * where the user has `written` that, at least what a backend would get.
   */
  pauseFor(call: Call, written: boolean): () => number {
    const { row, request, change, owner } = call;
    if (this.#fixedMs !== undefined || !(change ?? row.reads)) return () => 0;
    const config = row.config?.(request) ?? (owner && this.#configs.get(owner));
    if (owner && config) this.#configs.set(owner, config);
    return () => Math.max(waitAskedBy(call, config), written && !this.backend ? REMOTE_MS - LOCAL_MS : 0);
  }

  /** After this long a call is not worth waiting for, where it was our own choice to try a costly value. */
  patience(kind: string): number {
    return Math.max(PATIENCE_MS, SLACK * (this.#slowest.get(kind) ?? 0));
  }
}
