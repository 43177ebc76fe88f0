import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { gist } from "./gist.ts";
import { emptyResourceReport, type ResourceReport } from "./Report.ts";
import type { Trial } from "./Trials.ts";

const KEPT_REFUSALS = 3;
const MAX_REFUSAL_KINDS = 1000;
const MAX_REFUSAL_LENGTH = 500;

/** Adds up what the sequences of one type did. */
export class Figures {
  readonly report: ResourceReport;
  readonly #refusals = new Map<string, ResourceReport["refusals"][number]>();

  constructor(type: string) {
    this.report = emptyResourceReport(type);
  }

  add({ applies, creates, rereads, masked, notes, results, stopped, slowStep }: Trial): void {
    const { report } = this;
    report.sequences += stopped ? 0 : 1;
    report.applies += applies;
    report.creates += creates;
    report.rereads += rereads;
    for (const path of masked) if (!report.masked.includes(path)) report.masked.push(path);
    for (const note of notes) this.note(note);
    if (slowStep !== undefined)
      this.note("Some configs asked for more time or memory than a check gives. They were ended, and are no fault.");
    for (const { stage, errors } of stopped ? [] : results) {
      if (stage && stage !== "validate") this.#refused(formatDiagnostics(errors.slice(0, 1)));
    }
  }

  note(note: string): void {
    if (!this.report.notes.includes(note)) this.report.notes.push(note);
  }

  commonestRefusals(): ResourceReport["refusals"] {
    return [...this.#refusals.values()].sort((a, b) => b.count - a.count).slice(0, KEPT_REFUSALS);
  }

  #refused(message: string): void {
    const kind = gist(message);
    const refusal = this.#refusals.get(kind) ?? { message: message.slice(0, MAX_REFUSAL_LENGTH), count: 0 };
    refusal.count++;
    this.report.refused++;
    if (this.#refusals.size < MAX_REFUSAL_KINDS) this.#refusals.set(kind, refusal);
  }
}
