import type { Call } from "./Call.ts";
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
   * The time on top of that for a call on the world that may just be waiting: as long as its values ask for, and where
   * the user has `written` them, at least what a backend would get.
   */
  pause(call: Call, written: boolean): number {
    if (this.#fixedMs !== undefined || !(call.change ?? call.row.reads)) return 0;
    return Math.max(waitAskedBy(call), written && !this.backend ? REMOTE_MS - LOCAL_MS : 0);
  }

  /** After this long a call is not worth waiting for, where it was our own choice to try a costly value. */
  patience(kind: string): number {
    return Math.max(PATIENCE_MS, SLACK * (this.#slowest.get(kind) ?? 0));
  }
}
