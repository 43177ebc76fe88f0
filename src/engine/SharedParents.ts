import type { Case } from "../config/Case.ts";
import type { Configuration } from "../config/Configuration.ts";
import { Stopped } from "../runtime/Limits.ts";
import type { Walk } from "../terraform/Walk.ts";
import { keysOf } from "./fingerprints.ts";
import { settling, type RunResult } from "./RunResult.ts";
import { StandingParents } from "./StandingParents.ts";
import type { Testbed } from "./Testbed.ts";

/** How many sets of parents may stand unused. */
const MAX_IDLE = 6;

/**
 * Keeps the generated parents of one loop standing between its sequences, each set for one sequence at a time. That only
 * saves time: whatever a run on them shows for the first time is run again with parents of its own.
 */
export class SharedParents {
  readonly #testbed: Testbed<Walk>;
  readonly #idle: { configuration: Configuration; parents: StandingParents }[] = [];
  /** Whether the runs of each configuration have left their own parents in good order. */
  readonly #sound = new WeakMap<Configuration, boolean>();
  /** The faults that runs with their own parents have shown. */
  readonly #shown = new Set<string>();
  #isSafe = true;

  constructor(testbed: Testbed<Walk>) {
    this.#testbed = testbed;
  }

  get areStanding(): boolean {
    return this.#idle.length > 0;
  }

  /** Runs a case on standing parents if it `may` and that is safe, and otherwise, or as well, by itself. */
  async run(sequence: Case, may: boolean, run: (testbed: Testbed) => Promise<RunResult>): Promise<RunResult> {
    const shared = may && this.#suits(sequence) ? await this.#runShared(sequence, run) : undefined;
    const keys = shared?.sightings.flatMap(keysOf) ?? [];
    if (shared && (shared.stopped || shared.leaked || (!shared.damaged && keys.every((key) => this.#shown.has(key)))))
      return shared;
    const own = await run(this.#testbed);
    const { configuration } = sequence;
    for (const key of own.sightings.flatMap(keysOf)) this.#shown.add(key);
    const isTroubled = [...own.sightings, ...own.results.filter(({ stage }) => stage)].some(
      ({ node }) => configuration[node]?.generated,
    );
    const isMade = own.results.some(({ node, state }) => node === sequence.focus && state !== null);
    if (isTroubled || own.leaked) this.#sound.set(configuration, false);
    else if (isMade) this.#sound.set(configuration, this.#sound.get(configuration) ?? true);
    // What only standing parents show is left over from an earlier sequence.
    this.#isSafe &&= own.stopped || keys.every((key) => this.#shown.has(key));
    return settling(shared?.sightings ?? [], own);
  }

  /** Destroys those that stand unused. */
  async close(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map(({ parents }) => parents.release()));
  }

  /** An object with no name of its own may be a setting of its parent, which its destroy need not undo. */
  #suits(sequence: Case): boolean {
    const { configuration, steps } = sequence;
    return (
      this.#isSafe &&
      this.#testbed.driver.within !== undefined &&
      this.#sound.get(configuration) === true &&
      Object.values(configuration).some(({ generated }) => generated) &&
      steps.every(({ op }) => op !== "handover" && op !== "drift") &&
      this.#testbed.driver.isNamed?.(sequence) === true
    );
  }

  async #runShared(sequence: Case, run: (testbed: Testbed) => Promise<RunResult>): Promise<RunResult | undefined> {
    const { configuration } = sequence;
    const at = this.#idle.findIndex((one) => one.configuration === configuration);
    const parents = at < 0 ? await this.#build(sequence) : this.#idle.splice(at, 1)[0]!.parents;
    if (!parents) return undefined;
    let result: RunResult | undefined;
    try {
      return (result = await run({ ...this.#testbed, driver: this.#testbed.driver.within!(parents) }));
    } finally {
      const isReusable =
        result && !result.damaged && !result.leaked && !result.stopped && result.sightings.every(({ halts }) => !halts);
      if (isReusable) this.#idle.push({ configuration, parents });
      await (isReusable ? this.#idle.length > MAX_IDLE && this.#idle.shift()!.parents.release() : parents.release());
    }
  }

  async #build({ configuration, focus }: Case): Promise<StandingParents | undefined> {
    const nodes = Object.fromEntries(Object.entries(configuration).filter(([address]) => address !== focus));
    const parents = new StandingParents(this.#testbed, { format: 2, configuration: nodes, steps: [{ op: "apply" }] });
    let isSound = false;
    try {
      isSound = (await parents.build(false)).length === 0 && !parents.isRefused;
    } catch (error) {
      // The run that follows meets the same limit.
      if (!(error instanceof Stopped)) throw error;
    } finally {
      if (!isSound) await parents.release();
    }
    if (!isSound) this.#sound.set(configuration, false);
    return isSound ? parents : undefined;
  }
}
