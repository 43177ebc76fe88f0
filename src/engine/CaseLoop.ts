import type { Case } from "../config/Case.ts";
import type { NamedCase } from "../config/readCases.ts";
import type { CaseSource } from "../generate/CaseSource.ts";
import { isCostly } from "../generate/costly.ts";
import { StartFailure } from "../provider/StartFailure.ts";
import { OUT_OF_APPLIES, OUT_OF_TIME, type Ending } from "../schedule/Ending.ts";
import { Rota } from "../schedule/Rota.ts";
import type { Turn } from "../schedule/Turn.ts";
import { Controls } from "./Controls.ts";
import { runsFresh, windowAt } from "./generation.ts";
import { findingsHalting, GivenCases } from "./GivenCases.ts";
import { Headway } from "./Headway.ts";
import { inOrder } from "./inOrder.ts";
import { Investigator } from "./Investigator.ts";
import { LoopRunner } from "./LoopRunner.ts";
import { Opening } from "./Opening.ts";
import { failsRun, type RunResult, type Sighting } from "./RunResult.ts";
import { oneLine, type Tally } from "./Tally.ts";
import type { Testbed } from "./Testbed.ts";

/** Given cases teach nothing, so many may be under way, unless each could leave something in a backend. */
const CASES_AHEAD = 256;
/** Each sequence that hangs costs a whole timeout, and only some sources can steer away from that. */
const MAX_HANGS = 3;
const HELD_UP =
  "Sequences that held up other types were ended. A call that hangs shows only in a check with more time.";

/** How a loop takes the cases of one source. */
export interface Schedule {
  runs: number;
  /** The source gives just these, in turn. Each must get through. */
  given?: NamedCase[];
  /** How many sequences may be under way before the one at `index` has been learnt from. */
  window?(index: number): number;
  /** The source counts its configs as it validates them. */
  validated?: boolean;
  /** Its costly values are our own choice, and so are not worth a long wait. */
  impatient?: boolean;
  /** Until it has made the node in focus, each of its cases depends on the refusal of the last. */
  searches?: boolean;
  /** Says which sightings another run would only repeat, along with its side effects. */
  isFinal?(sighting: Sighting): boolean;
}

/** Takes what has been added. */
type OnProgress = (more: { sequences: number; findings: number }) => void;

/** Runs the cases of one type, one stack or one recording, and confirms and shrinks what they show. */
export class CaseLoop {
  /** Some sequence of it has run to its end. */
  isReached = false;
  /** Its last source has searched, and has made the node in focus. */
  hasMade = false;
  /** Why its last source was not run to its end. */
  ending?: Ending;
  readonly #testbed: Testbed;
  readonly #tally: Tally;
  readonly #type: string;
  readonly #runner: LoopRunner;
  readonly #investigator: Investigator;
  readonly #controls: Controls;
  readonly #turn: Turn;
  readonly #onProgress?: OnProgress;
  #hangs = 0;
  /** What shows that the backend no longer serves. */
  #outage?: string;

  /** @param type The type that it is about, which takes its notes. */
  constructor(testbed: Testbed, tally: Tally, type: string, turn = Rota.alone(), onProgress?: OnProgress) {
    this.#testbed = testbed;
    this.#tally = tally;
    this.#type = type;
    this.#turn = turn;
    this.#onProgress = onProgress;
    this.#runner = new LoopRunner(testbed, turn, (failure) => this.#lost(failure));
    this.#investigator = new Investigator(this.#runner, turn);
    this.#controls = new Controls((sequence) => this.#runner.run(sequence, { alone: true }));
  }

  /** What it has found, each with its smallest case. */
  get sightings(): (Sighting & { case: Case })[] {
    return this.#investigator.findings;
  }

  /** The errors so far, in what the user wrote. If that does not get through, a candidate has not been checked. */
  errorsOfGiven(): CaseLoop["sightings"] {
    for (const sighting of this.sightings) if (sighting.halts) sighting.side = undefined;
    return this.sightings.filter(({ severity }) => severity === "error");
  }

  /** Runs every case once, and then repeats them. */
  runCases(given: NamedCase[], repeats: number): Promise<void> {
    const { backend, workers } = this.#testbed;
    let next = 0;
    const source = { next: async () => given[next++ % given.length]?.sequence };
    return this.run(source, {
      runs: given.length * repeats,
      given,
      window: (index) => (backend ? workers.size : Math.min(CASES_AHEAD, 2 * workers.size + index)),
    });
  }

  /** A few cases run ahead, but their results are taken in strictly in order, so timing never changes what is found. */
  async run(source: CaseSource, schedule: Schedule): Promise<void> {
    const { runs, given, window = windowAt, validated, impatient, isFinal, searches = false } = schedule;
    const [investigator, controls, tally, type] = [this.#investigator, this.#controls, this.#tally, this.#type];
    const { harness, options } = this.#testbed;
    const cases = given && new GivenCases(given, tally, type);
    const opening = new Opening(this.#turn, harness.limits, searches);
    const headway = new Headway(runs, searches, options.validateOnly);
    const examine = (run: RunResult): Promise<void> => investigator.examine(run, source, isFinal);
    let ending: Ending | undefined;
    try {
      await inOrder<RunResult>({
        window: (index) => (opening.isSearching ? 1 : window(opening.ordinalOf(index))),
        start: async (index) => {
          if (index >= runs + headway.cuts) return undefined;
          await this.#runner.takeTurn();
          const pass = given ? Math.floor(index / given.length) : opening.ordinalOf(index);
          const optional = !given || pass > 0;
          if ((ending ??= this.#ending(optional) ?? (given ? undefined : opening.ending(index)))) return undefined;
          const sequence = await source.next().catch((error: unknown) => this.#lost(error));
          if (!sequence) return void (ending ??= this.#ending(false));
          const fresh = !options.validateOnly && (investigator.needsFresh || runsFresh(pass));
          return { job: this.#runner.run(sequence, { fresh, optional, impatient: impatient && isCostly(sequence) }) };
        },
        take: async (result, index) => {
          if (source.shrink && !source.avoid && result.sightings.some(({ slow }) => slow)) this.#hangs++;
          if (result.stopped) ending ??= this.#ending(true);
          else this.isReached = true;
          headway.observe(result, ending !== undefined);
          source.observe?.(result.sequence, result.results, result.sightings.find(({ halts }) => halts)?.node);
          controls.observe(result, given !== undefined);
          tally.add(result, type, validated);
          const found = this.sightings.length;
          this.#onProgress?.({ sequences: 1, findings: 0 });
          for (const run of await opening.take(result)) await examine(run);
          cases?.take(given![index % given!.length]!, await this.#pastFlakes(result, source), this.sightings);
          if (controls.isDue) this.#outage ??= await controls.outage();
          if (this.sightings.length > found)
            this.#onProgress?.({ sequences: 0, findings: this.sightings.length - found });
        },
      });
      for (const run of await opening.close()) await examine(run);
      for (const run of this.#runner.unreported(investigator.findings)) await investigator.examine(run, source);
      this.#outage ??= await controls.outage();
      if (!this.#outage) await controls.judgeUpdates(tally, type, () => this.#turn.isSpent);
    } finally {
      await this.#runner.close();
    }
    this.hasMade = opening.hasMade;
    if (headway.cuts > 0) tally.note(type, HELD_UP);
    if (headway.isHeldUp && !given) ending ??= OUT_OF_TIME;
    if (this.#outage) {
      ending = { reason: this.#outage };
      investigator.doubtUnconfirmed();
    }
    this.ending = ending;
    if (ending) tally.note(type, `Ended early: ${ending.reason}.`);
    if (ending) cases?.close(ending.reason);
    const missed = cases ? [] : headway.missedBy(ending, this.isReached);
    for (const reason of [...missed, ...headway.unsettled(this.sightings)]) tally.miss(type, reason);
    const halts = this.sightings.filter((one) => one.halts);
    if (!given && !this.#outage && controls.isStuck && halts[0] && !halts.some(failsRun))
      tally.miss(type, `No apply got as far as the plan after it: ${oneLine(halts[0].output ?? halts[0].message)}`);
    for (const [own, coverage] of source.coverage?.() ?? []) tally.of(own).coverage = coverage;
    if (investigator.needsFresh)
      tally.note(type, "It answers otherwise when a process is reused, so later sequences had fresh ones.");
  }

  /** A given case that a flaky fault has cut short is run once more, for the sake of its other steps. */
  async #pastFlakes(result: RunResult, source: CaseSource): Promise<RunResult> {
    const isFlake = findingsHalting(result, this.sightings).some((one) => one.flaky && !failsRun(one));
    if (!isFlake || this.#runner.exhausted) return result;
    const again = await this.#runner.run(result.sequence, { alone: true });
    await this.#investigator.examine(again, source);
    return again;
  }

  /** Takes a provider that can no longer be configured as an outage. One that never could is the user's to mend. */
  #lost(error: unknown): undefined {
    if (!(error instanceof StartFailure) || this.#tally.sequences === 0) throw error;
    this.#outage ??= oneLine(this.#testbed.harness.secrets.scrub(error.message));
  }

  #ending(optional: boolean): Ending | undefined {
    const { stopped } = this.#testbed.harness.limits;
    if (stopped === "interrupted") return { reason: "it was interrupted" };
    if (this.#outage) return { reason: this.#outage };
    if (this.#testbed.fixture?.broken) return { reason: "the fixture was damaged, and could not be built anew" };
    if (stopped === "applies") return OUT_OF_APPLIES;
    if (stopped === "time") return OUT_OF_TIME;
    if (this.#runner.exhausted) return { reason: "objects could not be destroyed" };
    if (this.#hangs >= MAX_HANGS) return { reason: "calls keep hanging" };
    return optional && this.#turn.isLate ? OUT_OF_TIME : undefined;
  }
}
