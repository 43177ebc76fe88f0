import type { Case } from "../config/Case.ts";
import type { NamedCase } from "../config/readCases.ts";
import type { CaseSource } from "../generate/CaseSource.ts";
import { isCostly } from "../generate/costly.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { runsFresh, windowAt } from "./generation.ts";
import { inOrder } from "./inOrder.ts";
import { Investigator } from "./Investigator.ts";
import { Runner } from "./Runner.ts";
import type { RunResult, Sighting } from "./RunResult.ts";
import type { Tally } from "./Tally.ts";
import type { Testbed } from "./Testbed.ts";

/** Given cases teach nothing, so many may be under way, unless each could leave something in a backend. */
const CASES_AHEAD = 256;
/** Each sequence that hangs costs a whole timeout, and only some sources can steer away from that. */
const MAX_HANGS = 3;

/** How a loop takes the cases of one source. */
export interface Schedule {
  runs: number;
  /** How many sequences may be under way before the one at `index` has been learnt from. */
  window?(index: number): number;
  /** How many cases make one round. Default 1. Every case of the first round runs, whatever the time. */
  round?: number;
  /** The source counts its configs as it validates them. */
  validated?: boolean;
  /** Its costly values are our own choice, and so are not worth a long wait. */
  impatient?: boolean;
  /** Says which sightings another run would only repeat, along with its side effects. */
  isFinal?(sighting: Sighting): boolean;
  onResult?(result: RunResult, index: number): void;
}

/** Runs the cases of one type, one stack or one recording, and confirms and shrinks what they show. */
export class CaseLoop {
  readonly #testbed: Testbed;
  readonly #tally: Tally;
  readonly #type: string;
  readonly #runner: Runner;
  readonly #investigator: Investigator;
  readonly #deadline: number;
  readonly #onSequence?: (findings: number) => void;
  #hangs = 0;

  /**
   * @param type The type that it is about, which takes its notes.
   * @param deadline The time, by `performance.now`, after which no sequence starts.
   */
  constructor(
    testbed: Testbed,
    tally: Tally,
    type: string,
    deadline = Infinity,
    onSequence?: (findings: number) => void,
  ) {
    this.#testbed = testbed;
    this.#tally = tally;
    this.#type = type;
    this.#deadline = deadline;
    this.#onSequence = onSequence;
    this.#runner = new Runner(testbed);
    this.#investigator = new Investigator(this.#runner, () => performance.now() > deadline);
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

  /** Runs every case once, and then repeats them. One that validation rejects is stale. */
  runCases(cases: NamedCase[], repeats: number): Promise<void> {
    const { backend, workers } = this.#testbed;
    let next = 0;
    const source = { next: async () => cases[next++ % cases.length]?.sequence };
    return this.run(source, {
      runs: cases.length * repeats,
      round: cases.length,
      window: (index) => (backend ? workers.size : Math.min(CASES_AHEAD, 2 * workers.size + index)),
      onResult: ({ results }, index) => {
        for (const { node, step, stage, errors } of index < cases.length ? results : []) {
          if (stage !== "validate") continue;
          const { name, sequence } = cases[index] as NamedCase;
          const reason = `${node === sequence.focus ? "" : `${node}: `}${formatDiagnostics(errors)}`;
          this.#tally
            .of(this.#tally.typeOf(node, this.#type))
            .staleCases.push(`${name}: step ${step + 1} is rejected at validation: ${reason}`);
        }
      },
    });
  }

  /** A few cases run ahead, but their results are taken in strictly in order, so timing never changes what is found. */
  async run(source: CaseSource, schedule: Schedule): Promise<void> {
    const { runs, round = 1, window = windowAt, validated, impatient, isFinal, onResult } = schedule;
    const investigator = this.#investigator;
    await inOrder<RunResult>({
      window,
      start: async (index) => {
        const turn = Math.floor(index / round);
        const sequence = index < runs && this.#mayStart(turn) ? await source.next() : undefined;
        const fresh = !this.#testbed.options.validateOnly && (investigator.needsFresh || runsFresh(turn));
        return sequence && { job: this.#runner.run(sequence, { fresh, impatient: impatient && isCostly(sequence) }) };
      },
      take: async (result, index) => {
        if (source.shrink && !source.avoid && result.sightings.some(({ slow }) => slow)) this.#hangs++;
        source.observe?.(result.sequence, result.results);
        onResult?.(result, index);
        this.#tally.add(result, this.#type, validated);
        await investigator.examine(result, source, isFinal);
        this.#onSequence?.(investigator.findings.length);
      },
    }).finally(() => this.#runner.close());
    for (const [type, coverage] of source.coverage?.() ?? []) this.#tally.of(type).coverage = coverage;
    if (investigator.needsFresh)
      this.#tally.note(this.#type, "It answers otherwise when a process is reused, so later sequences had fresh ones.");
  }

  #mayStart(turn: number): boolean {
    const { stopped } = this.#testbed.harness.limits;
    const reasons: [unknown, string][] = [
      [stopped === "interrupted", "it was interrupted"],
      [stopped === "applies", "the limit on applies was reached"],
      [this.#testbed.fixture?.broken, "the fixture was damaged, and could not be built anew"],
      [this.#runner.exhausted, "objects could not be destroyed"],
      [this.#hangs >= MAX_HANGS, "calls keep hanging"],
      [turn > 0 && performance.now() >= this.#deadline, "the time budget ran out"],
    ];
    const [, reason] = reasons.find(([holds]) => holds) ?? [];
    if (reason) this.#tally.note(this.#type, `Ended early: ${reason}.`);
    return !reason;
  }
}
