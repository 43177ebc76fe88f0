import type { Step } from "../config/Case.ts";
import type { Owner } from "../provider/Call.ts";
import type { Components } from "../shadow/ComponentFactory.ts";
import type { Journal } from "./Journal.ts";

/** What a run did with one type. Interceptors count the calls, and the walk adds what only it knows. */
export interface Counts {
  /** Real apply calls that succeeded, and how many of them were creates. For a data source, `creates` counts reads. */
  applies: number;
  creates: number;
  rereads: number;
  /** Attributes that vary by themselves, and so were not compared between the sides. */
  masked: string[];
  notes: string[];
}

export function noCounts(): Counts {
  return { applies: 0, creates: 0, rereads: 0, masked: [], notes: [] };
}

/** What one side of a run walks in. */
export interface WalkSetting {
  components: Components;
  /** What `{{unique}}` stands for. */
  prefix: string;
  variable(name: string): string;
  /** Starts a command, so that the next calls go to fresh processes. Unset where processes are reused. */
  renew?(): Promise<unknown>;
  counts(type: string): Counts;
  /** Waits, as far as the time budget allows. */
  pause(ms: number): Promise<void>;
  /** Says that an object is known to be gone, so that its ID is no longer ours to delete. */
  disown(owner?: Owner): void;
}

/** One side of a run. Its calls follow from the case and the replies alone, so that a twin can repeat it from the log. */
export interface Walker {
  readonly journal: Journal;
  take(step: Step): Promise<void>;
  /** Does what is implied after the last step, or after one that has ended the walk. */
  finish(): Promise<void>;
  /** By instance address, what the other side must also have come to. Plain data. */
  snapshot(): Record<string, unknown>;
}
