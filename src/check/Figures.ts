import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { countRefusal } from "./countRefusal.ts";
import { emptyResourceReport, type ResourceReport } from "./Report.ts";
import type { Trial } from "./Trials.ts";

/** Adds up what the sequences of one type did. */
export class Figures {
  readonly report: ResourceReport;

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
      if (stage && stage !== "validate") countRefusal(report, formatDiagnostics(errors.slice(0, 1)));
    }
  }

  note(note: string): void {
    if (!this.report.notes.includes(note)) this.report.notes.push(note);
  }
}
