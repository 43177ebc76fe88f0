import { RULES } from "../rules/RULES.ts";
import { Stopped } from "../runtime/Limits.ts";
import { UsageError } from "../values/UsageError.ts";
import { CaseLoop } from "./CaseLoop.ts";
import type { Sighting } from "./RunResult.ts";
import { StandingParents } from "./StandingParents.ts";
import { summarize } from "./summarize.ts";
import { Tally } from "./Tally.ts";

/**
 * The user's parents of a check: applied once, shared by its sequences, and built anew if one of those damages them. Its
 * testbed has a driver that takes a configuration as the user's own, and knows of no parents.
 */
export class Fixture extends StandingParents {
  /** Some sequence has damaged them, so from now on each runs alone, and they are repaired before it. */
  fragile = false;
  /** It could not be built anew, so no further sequence can run. */
  broken = false;

  /**
   * Applies it, and gives what it shows of its providers, which is confirmed while no other copy of it exists. If one of
   * those faults `halts`, it has not been applied.
   */
  async apply(): Promise<CaseLoop["sightings"]> {
    const errors = await this.build();
    refuseHalted(errors.filter(({ rule }) => RULES[rule].ofConfiguration));
    if (errors.length === 0) return [];
    await this.release();
    const loop = new CaseLoop(this.testbed, new Tally([]), "");
    await loop
      .runCases([{ name: "the fixture", sequence: this.written }], 1)
      .finally(() => this.testbed.workers.close());
    const confirmed = loop.errorsOfGiven();
    if (!confirmed.some(({ halts }) => halts)) refuseHalted(await this.build());
    return confirmed;
  }

  /** Builds it anew if it is damaged. No sequence may be running. */
  async repair(): Promise<void> {
    try {
      if (this.broken || (await this.inspect()).length === 0) return;
      this.broken = true;
      await this.release();
      this.broken = (await this.build()).some(({ halts }) => halts);
    } catch (error) {
      // The run that follows meets the same limit.
      if (!(error instanceof Stopped)) throw error;
    }
  }
}

/** Throws a `UsageError` if any of a fixture's errors has kept it from being applied. */
function refuseHalted(errors: Sighting[]): void {
  const halting = errors.filter(({ halts }) => halts);
  if (halting.length > 0) throw new UsageError(`the fixture could not be applied:\n${summarize(halting)}`);
}
