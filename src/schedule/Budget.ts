/** Up to this part of a budget new work starts. What follows is kept for confirming what has been seen. */
const OPEN = 0.95;
/** At this part of it every call is ended. */
const END = 1.03;
/** The part of it that a change gets, once it is asked to stop, to say what it made. */
const GRACE = 0.04;
const GRACE_MS = { least: 200, most: 2000 };
/** Setting up may use no more than this part of it, or a slow fixture would leave nothing to check. */
const SET_UP = 0.5;

/** The time that a check may take. Its moments are by `performance.now`, and infinite if there is no limit. */
export class Budget {
  readonly ms: number;
  readonly closing: number;
  readonly end: number;
  readonly graceMs: number;

  /** @param since When the work began that it is for. */
  constructor(seconds = Infinity, since = performance.now()) {
    this.ms = seconds * 1000;
    const start = Math.max(since, performance.now() - SET_UP * this.ms);
    this.closing = start + OPEN * this.ms;
    this.end = start + END * this.ms;
    this.graceMs = Math.min(GRACE_MS.most, Math.max(GRACE_MS.least, GRACE * this.ms));
  }

  get isLimited(): boolean {
    return this.ms !== Infinity;
  }

  /** The milliseconds that are left for new work. */
  get left(): number {
    return Math.max(0, this.closing - performance.now());
  }
}
