import type { Arbitrary } from "fast-check";
import type { ResourceCase } from "../config/ResourceCase.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import type { Manual } from "../repository/Manual.ts";
import type { Input, InputObject } from "../values/Input.ts";
import type { Block } from "../values/Schema.ts";
import type { Value } from "../values/Value.ts";
import type { Coverage } from "./Coverage.ts";

/** What a user knows about the configs of one type. */
export interface Hints {
  /** Valid configs to start from. */
  examples?: object[];
  /** A fixed value or a fast-check arbitrary, by attribute path such as `rule.port`. Null leaves the attribute out. */
  values?: Record<string, Arbitrary<unknown> | unknown>;
}

export interface GeneratorOptions {
  /** A resource type, or `data.TYPE`. */
  type: string;
  block: Block;
  seed: number;
  hints: Hints;
  /** What the provider's repository says. */
  manual?: Manual;
  /** Set if its first configs will be offered to it. True for a reference to a generated parent. */
  isParent?(reference: string): boolean;
  /** The provider may reach objects that are not ours. */
  backend: boolean;
  /** The sequences will only be validated, never planned or applied. */
  validateOnly: boolean;
  /** The steps to generate besides apply, read, refresh and destroy. */
  steps: { import: boolean; drift: string[]; handover: boolean; createBeforeDestroy: boolean };
  /** The errors that core and the provider find in a config, with its placeholder expanded and its unknowns known. */
  validate(config: InputObject): Promise<Diagnostic[]>;
}

/** What became of one step's config when it was run. Values and text hold the placeholder, not its expansion. */
export interface StepResult {
  /** The index of the step in its case. */
  step: number;
  /** Why the provider refused the config at validation, plan or apply. Empty if it did not. */
  errors: Diagnostic[];
  /** The object or data that the provider returned, with sensitive attributes null. Null if it refused. */
  state: Value;
}

/** Makes the sequences of one type. Given one seed and the same answers in the same order, it makes the same ones. */
export interface Generator {
  /** True while configs that it has been given, or has mended, wait for their turn. */
  readonly hasDrafts: boolean;
  /** A sequence whose configs passed validation, or undefined if none can be found. With `onlyBases`, none is varied. */
  next(onlyBases?: boolean): Promise<ResourceCase | undefined>;
  /** Takes a config to run next. With what was `written`, it is an example, and its values become ordinary ones. */
  offer(config: InputObject, written?: InputObject): void;
  /** Takes a config's references to parents as further values for their attributes. */
  note(config: InputObject): void;
  /** Gives up the configs and values that refer to a parent which cannot be made. */
  withdraw(isLost: (input: Input) => boolean): void;
  /** Learns from a run of a sequence that `next` gave. Steps that were not reached have no result. */
  observe(sequence: ResourceCase, results: StepResult[]): void;
  /** Steers away from whatever makes this shrunk case faulty. A `slow` case need not be shrunk: only its costly values count. */
  avoid(sequence: ResourceCase, slow?: boolean, again?: boolean): void;
  /** True if the sequence has all that makes one of the avoided cases faulty, so that shrinking it shows nothing new. */
  explains(sequence: ResourceCase): boolean;
  /** Simpler sequences, boldest first. Each is as safe to run as a generated one. */
  shrink(sequence: ResourceCase): Iterable<ResourceCase>;
  coverage(): Coverage;
}
