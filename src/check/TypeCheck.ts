import { mapResourceInputs, type ResourceCase } from "../config/ResourceCase.ts";
import { hasLiteralName } from "../constraints/hasLiteralName.ts";
import { isCostly } from "../generate/costly.ts";
import type { Generator } from "../generate/Generator.ts";
import type { NamedCase } from "../generate/readCase.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { isDataSource, schemaOf, type Block } from "../values/Schema.ts";
import type { Check } from "./Check.ts";
import { Figures } from "./Figures.ts";
import { runsFresh, windowAt } from "./generation.ts";
import { inOrder } from "./inOrder.ts";
import { Investigator } from "./Investigator.ts";
import { plainFinding, type Finding, type ResourceReport } from "./Report.ts";
import { sequenceSource } from "./sequenceSource.ts";
import { Trials, type Trial } from "./Trials.ts";
import { variableNamer } from "./variables.ts";

/** Given cases teach nothing, so many may be under way, unless each could leave something in a backend. */
const CASES_AHEAD = 256;

export interface TypeResult {
  report: ResourceReport;
  findings: Finding[];
  releaseFindings: Finding[];
}

interface Run {
  trial: Trial;
  fresh: boolean;
}

/** Checks one resource type or data source: its given cases, then generated ones. */
export class TypeCheck {
  readonly #check: Check;
  readonly #block: Block;
  readonly #figures: Figures;
  readonly #trials: Trials;
  readonly #investigator: Investigator;
  readonly #deadline: number;
  readonly #onSequence: (findings: number) => void;
  readonly #others: Finding[] = [];

  /** @param deadline The time, by `performance.now`, after which no sequence starts. */
  constructor(check: Check, type: string, deadline: number, onSequence: (findings: number) => void) {
    this.#check = check;
    this.#block = schemaOf(check.real.schema, type)!.block;
    this.#figures = new Figures(type);
    this.#deadline = deadline;
    this.#onSequence = onSequence;
    this.#trials = new Trials(check, this.#figures.report, (sequence) => hasLiteralName(this.#block, sequence));
    this.#investigator = new Investigator(this.#trials, () => performance.now() > deadline);
  }

  /** Runs every case once, whatever the time, and then repeats them. */
  runCases(cases: NamedCase[], repeats: number): Promise<void> {
    const { real, lanes } = this.#check;
    const { report } = this.#figures;
    return inOrder<Run>({
      window: (index) => (real.backend ? lanes.size : Math.min(CASES_AHEAD, 2 * lanes.size + index)),
      start: async (index) => {
        const round = Math.floor(index / cases.length);
        if (index >= cases.length * repeats || !this.#mayStart(round)) return undefined;
        return this.#start(cases[index % cases.length]!.sequence, round, false);
      },
      take: (run, index) => {
        const rejections = run.trial.results.filter(({ stage }) => stage === "validate");
        report.accepted += run.trial.results.length - rejections.length;
        report.rejected += rejections.length;
        for (const { step, errors } of index < cases.length ? rejections : []) {
          report.staleCases.push(
            `${cases[index]?.name}: step ${step + 1} is rejected at validation: ${formatDiagnostics(errors)}`,
          );
        }
        return this.#take(run);
      },
    });
  }

  async generate(runs: number): Promise<void> {
    const { report } = this.#figures;
    const { generator, next } = await sequenceSource(this.#check, report);
    await inOrder<Run>({
      window: windowAt,
      start: async (index) => {
        const sequence = index < runs && this.#mayStart(index) ? await next() : undefined;
        return sequence && this.#start(sequence, index, isCostly(sequence));
      },
      take: (run) => (generator.observe(run.trial.sequence, run.trial.results), this.#take(run, generator)),
    });
    report.coverage = generator.coverage();
    const { options, harness } = this.#check;
    const achieved = (options.validateOnly ? report.accepted : report.creates) > 0;
    if (!achieved && harness.limits.stopped !== "interrupted") this.#others.push(this.#neverCreated());
  }

  close(): Promise<void> {
    return this.#trials.close();
  }

  result(): TypeResult {
    const { harness, candidate, optionsFor } = this.#check;
    if (this.#investigator.needsFresh)
      this.#figures.note("It answers otherwise when a process is reused, so later sequences had fresh ones.");
    const { report } = this.#figures;
    const { importId } = optionsFor(report.type);
    const result: TypeResult = {
      report: {
        ...report,

        importId: typeof importId === "function" || importId,
      },
      findings: [...this.#others],
      releaseFindings: [],
    };
    for (const { ofCandidate, ...finding } of this.#investigator.findings) {
      const hide = variableNamer((leaf, path) => harness.secrets.covers(leaf, this.#block, path));
      result[candidate && !ofCandidate ? "releaseFindings" : "findings"].push({
        ...finding,
        case: mapResourceInputs(finding.case, hide),
      });
    }
    return result;
  }

  #mayStart(round: number): boolean {
    if (!this.#trials.exhausted && (round === 0 || performance.now() < this.#deadline)) return true;
    const { stopped } = this.#check.harness.limits;
    const why = stopped
      ? { interrupted: "it was interrupted", applies: "the limit on applies was reached" }[stopped]
      : this.#trials.exhausted
        ? "objects could not be destroyed"
        : "the time budget ran out";
    this.#figures.note(`Ended early: ${why}.`);
    return false;
  }

  #start(sequence: ResourceCase, round: number, impatient: boolean): { job: Promise<Run> } {
    const fresh = !this.#check.options.validateOnly && (this.#investigator.needsFresh || runsFresh(round));
    return { job: this.#trials.run(sequence, { fresh, impatient }).then((trial) => ({ trial, fresh })) };
  }

  async #take({ trial, fresh }: Run, generator?: Generator): Promise<void> {
    this.#figures.add(trial);
    await this.#investigator.examine(trial, fresh, generator);
    this.#onSequence(this.#investigator.findings.length);
  }

  #neverCreated(): Finding {
    const { type, accepted, coverage, refusals } = this.#figures.report;
    const rejection = coverage?.rejection;
    const what =
      accepted === 0 ? "No valid config was found" : isDataSource(type) ? "No read succeeded" : "No create succeeded";
    const advice = rejection ? `Try: ${rejection.override}` : `Give an example config in types["${type}"].examples`;
    return plainFinding("never-created", type, `${what}, so nothing has been checked. ${advice}`, {
      // A data source often reads what only its user can make exist.
      severity: isDataSource(type) && accepted > 0 ? "warning" : "error",
      output: refusals[0]?.message ?? rejection?.message,
    });
  }
}
