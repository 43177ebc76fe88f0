import { availableParallelism } from "node:os";
import type { ResourceCase } from "../config/ResourceCase.ts";
import type { Check } from "./Check.ts";
import { Lane } from "./Lane.ts";
import { Lanes } from "./Lanes.ts";
import { runSequence, type Mode, type Outcome } from "./runSequence.ts";

/** A crowd has this many processes, and this many sequences in each. */
export const CROWD = { processes: Math.min(8, availableParallelism()), each: 8 };
/** How many uneventful sequences in a row it takes before the next ones may share. */
const CALM = 16;

interface Host {
  lane: Lane;
  guests: number;
}

function isUneventful({ sightings, usedFiles }: Outcome): boolean {
  return !usedFiles && sightings.every(({ severity }) => severity === "warning");
}

/**
 * Lets the sequences of one type share processes, which saves a third of the time. That needs a plugin with no backend
 * that has not been seen to use its directory. A shared run counts only if it is uneventful: otherwise it is made again
 * on a lane of its own, so sharing can cause no finding.
 */
export class Crowd {
  readonly #check: Check;
  readonly #hosts: Host[] = [];
  readonly #places = new Lanes(CROWD.processes * CROWD.each, () => ({ close: async () => {} }));
  #calm: number;

  constructor(check: Check) {
    const { real, candidate, options, harness } = check;
    const plugins = [real, candidate ?? real].every(({ source, backend }) => source.kind === "plugin" && !backend);
    // The log is scrubbed by sequence, a recording takes each state once, and limits are the user's to set.
    this.#calm = plugins && !(options.concurrency ?? options.maxApplies ?? harness.log ?? check.record) ? 0 : -Infinity;
    this.#check = check;
  }

  async run(sequence: ResourceCase, mode: Mode): Promise<Outcome> {
    if (this.#calm >= CALM && !mode.fresh && !mode.impatient && !mode.alone) {
      const outcome = this.#seen(await this.#places.use(() => this.#runShared(sequence)));
      if (isUneventful(outcome)) return outcome;
    }
    const job = (lane: Lane): Promise<Outcome> => runSequence(this.#check, lane, sequence, mode);
    return this.#seen(await this.#check.lanes.use(job, mode.alone));
  }

  /** Call this once no sequence runs. */
  async close(): Promise<void> {
    await Promise.all(this.#hosts.map(({ lane }) => lane.close()));
  }

  async #runShared(sequence: ResourceCase): Promise<Outcome> {
    while (this.#hosts.length < CROWD.processes) this.#hosts.push({ lane: new Lane(this.#check), guests: 0 });
    const host = this.#hosts.reduce((a, b) => (b.guests < a.guests ? b : a));
    // A worn host takes this last guest, and closes once all have left.
    if (host.lane.real.worn) this.#hosts.splice(this.#hosts.indexOf(host), 1);
    host.guests++;
    try {
      return await runSequence(this.#check, new Lane(this.#check, host.lane), sequence, {});
    } finally {
      if (--host.guests === 0 && !this.#hosts.includes(host)) await host.lane.close();
    }
  }

  #seen(outcome: Outcome): Outcome {
    this.#calm = outcome.usedFiles ? -Infinity : isUneventful(outcome) ? this.#calm + 1 : Math.min(this.#calm, 0);
    return outcome;
  }
}
