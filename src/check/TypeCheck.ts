import { mapInputs, type Case } from "../generate/Case.ts";
import { isCostly } from "../generate/costly.ts";
import type { Generator } from "../generate/Generator.ts";
import { hasLiteralName } from "../generate/hasLiteralName.ts";
import type { NamedCase } from "../generate/readCase.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { isDataSource, schemaOf, type Block } from "../values/Schema.ts";
import type { Check } from "./Check.ts";
import { runsFresh, windowAt } from "./generation.ts";
import { gist } from "./gist.ts";
import { Investigator } from "./Investigator.ts";
import { emptyResourceReport, plainFinding, type Finding, type ResourceReport } from "./Report.ts";
import { sequenceSource } from "./sequenceSource.ts";
import { Trials, type Trial } from "./Trials.ts";
import { variableNamer } from "./variables.ts";

/** Given cases teach nothing, so many may be under way. */
const CASES_AHEAD = 256;
const KEPT_REFUSALS = 3;
const MAX_REFUSAL_KINDS = 1000;

export interface TypeResult {
  report: ResourceReport;
  findings: Finding[];
  releaseFindings: Finding[];
}

/** Checks one resource type or data source: its given cases, then generated ones. */
export class TypeCheck {
  readonly #check: Check;
  readonly #block: Block;
  readonly #report: ResourceReport;
  readonly #trials: Trials;
  readonly #investigator: Investigator;
  readonly #deadline: number;
  readonly #onSequence: (findings: number) => void;
  readonly #refusals = new Map<string, { message: string; count: number }>();
  readonly #others: Finding[] = [];

  /** @param deadline The time, by `performance.now`, after which no sequence starts. */
  constructor(check: Check, type: string, deadline: number, onSequence: (findings: number) => void) {
    this.#check = check;
    this.#block = schemaOf(check.real.schema, type)!.block;
    this.#report = emptyResourceReport(type);
    this.#deadline = deadline;
    this.#onSequence = onSequence;
    this.#trials = new Trials(check, this.#report, (sequence) => hasLiteralName(this.#block, sequence));
    this.#investigator = new Investigator(this.#trials, () => performance.now() > deadline);
  }

  async runCases(cases: NamedCase[], repeats: number): Promise<void> {
    for (const { name, sequence } of cases) {
      await this.#runAll(
        repeats,
        () => CASES_AHEAD,
        async () => sequence,
        (trial, index) => {
          const rejections = trial.results.filter(({ stage }) => stage === "validate");
          this.#report.accepted += trial.results.length - rejections.length;
          this.#report.rejected += rejections.length;
          for (const { step, errors } of index === 0 ? rejections : []) {
            this.#report.staleCases.push(
              `${name}: step ${step + 1} is rejected at validation: ${formatDiagnostics(errors)}`,
            );
          }
        },
      );
    }
  }

  async generate(runs: number): Promise<void> {
    const { generator, next } = await sequenceSource(this.#check, this.#report);
    await this.#runAll(
      runs,
      windowAt,
      next,
      ({ sequence, results }) => generator.observe(sequence, results),
      generator,
    );
    const coverage = (this.#report.coverage = generator.coverage());
    const { type, accepted, creates } = this.#report;
    const { options, harness } = this.#check;
    if ((options.validateOnly ? accepted : creates) > 0 || harness.limits.stopped === "interrupted") return;
    const { rejection } = coverage;
    const refusal = accepted > 0 ? this.#commonestRefusals()[0]?.message : undefined;
    const what =
      accepted === 0 ? "No valid config was found" : isDataSource(type) ? "No read succeeded" : "No create succeeded";
    const advice = rejection ? `Try: ${rejection.override}` : `Give an example config in types["${type}"].examples`;
    this.#others.push(
      plainFinding("never-created", type, `${what}, so nothing has been checked. ${advice}`, {
        // A data source often reads what only its user can make exist.
        severity: isDataSource(type) && accepted > 0 ? "warning" : "error",
        output: refusal ?? rejection?.message,
      }),
    );
  }

  result(): TypeResult {
    const { harness, candidate } = this.#check;
    const { importId } = this.#check.optionsFor(this.#report.type);
    const report = {
      ...this.#report,
      refusals: this.#commonestRefusals(),
      importId: typeof importId === "function" || importId,
    };
    if (this.#investigator.needsFresh)
      report.notes.push("It answers otherwise when a process is reused, so later sequences had fresh ones.");
    const result: TypeResult = { report, findings: [...this.#others], releaseFindings: [] };
    for (const { ofCandidate, ...finding } of this.#investigator.findings) {
      const hide = variableNamer((leaf, path) => harness.secrets.covers(leaf, this.#block, path));
      result[candidate && !ofCandidate ? "releaseFindings" : "findings"].push({
        ...finding,
        case: mapInputs(finding.case, hide),
      });
    }
    return result;
  }

  /** Runs sequences side by side, but takes in their outcomes strictly in order, so that timing changes nothing. */
  async #runAll(
    count: number,
    window: (index: number) => number,
    next: () => Promise<Case | undefined>,
    learn: (trial: Trial, index: number) => void,
    generator?: Generator,
  ): Promise<void> {
    const running: { trial: Promise<Trial>; fresh: boolean }[] = [];
    try {
      for (let started = 0, done = 0; ; done++) {
        while (started < count && running.length < window(done) && this.#mayStart(started)) {
          const sequence = await next();
          if (!sequence) count = started;
          else running.push(this.#start(sequence, started++, generator !== undefined));
        }
        const first = running.shift();
        if (!first) break;
        const trial = await first.trial;
        this.#count(trial);
        learn(trial, done);
        await this.#investigator.examine(trial, first.fresh, generator);
        this.#onSequence(this.#investigator.findings.length);
      }
    } finally {
      await Promise.allSettled(running.map(({ trial }) => trial));
    }
  }

  #mayStart(index: number): boolean {
    if (!this.#trials.exhausted && (index === 0 || performance.now() < this.#deadline)) return true;
    const why = { interrupted: "it was interrupted", applies: "the limit on applies was reached" };
    const { stopped } = this.#check.harness.limits;
    this.#note(
      `Ended early: ${stopped ? why[stopped] : this.#trials.exhausted ? "objects could not be destroyed" : "the time budget ran out"}.`,
    );
    return false;
  }

  #start(sequence: Case, index: number, generated: boolean): { trial: Promise<Trial>; fresh: boolean } {
    const fresh = !this.#check.options.validateOnly && (this.#investigator.needsFresh || runsFresh(index));
    const trial = this.#trials.run(sequence, { fresh, impatient: generated && isCostly(sequence) });
    // It is awaited in its turn.
    trial.catch(() => {});
    return { trial, fresh };
  }

  #count({ applies, creates, rereads, masked, notes, results, stopped, slowStep }: Trial): void {
    const report = this.#report;
    report.sequences += stopped ? 0 : 1;
    report.applies += applies;
    report.creates += creates;
    report.rereads += rereads;
    for (const path of masked) if (!report.masked.includes(path)) report.masked.push(path);
    for (const note of notes) this.#note(note);
    if (slowStep !== undefined)
      this.#note("Some configs asked for more time or memory than a check gives. They were ended, and are no fault.");
    for (const { stage, errors } of stopped ? [] : results) {
      if (!stage || stage === "validate") continue;
      report.refused++;
      const message = formatDiagnostics(errors.slice(0, 1));
      const refusal = this.#refusals.get(gist(message)) ?? { message: message.slice(0, 500), count: 0 };
      refusal.count++;
      if (this.#refusals.size < MAX_REFUSAL_KINDS) this.#refusals.set(gist(message), refusal);
    }
  }

  #note(note: string): void {
    if (!this.#report.notes.includes(note)) this.#report.notes.push(note);
  }

  #commonestRefusals(): ResourceReport["refusals"] {
    return [...this.#refusals.values()].sort((a, b) => b.count - a.count).slice(0, KEPT_REFUSALS);
  }
}
