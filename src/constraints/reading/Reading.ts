import type { Bounds } from "../Bounds.ts";
import type { Format } from "../formats.ts";

/** What one diagnostic says about valid values. */
export interface Reading {
  /** It is one of the SDKs' standard messages. Any other reading is a guess, and is withdrawn if it does not help. */
  exact: boolean;
  options?: string[];
  /** Limits of a number, of a string's length, and of a collection's size. */
  range?: Bounds;
  length?: Bounds;
  size?: Bounds;
  /** The numbers that are not allowed. */
  gap?: Bounds;
  /** What a number must be a multiple of. */
  step?: number;
  pattern?: string;
  lowercase?: boolean;
  formats?: Format[];
  /** Values that it gives as examples. */
  suggestions?: string[];
}
