import { gist } from "../gist.ts";
import { emptyResourceReport, type ResourceReport } from "../Report.ts";

const KEPT_REFUSALS = 3;

/** What a run has done with each type of a stack. */
export class Figures {
  readonly #reports = new Map<string, ResourceReport>();

  of(type: string): ResourceReport {
    if (!this.#reports.has(type)) this.#reports.set(type, emptyResourceReport(type));
    return this.#reports.get(type) as ResourceReport;
  }

  /** Counts an ordinary error. The message must hold no secret. */
  refuse(type: string, message: string): void {
    const report = this.of(type);
    report.refused++;
    const known = report.refusals.find((one) => gist(one.message) === gist(message));
    if (known) known.count++;
    else report.refusals.push({ message: message.slice(0, 500), count: 1 });
  }

  reports(): ResourceReport[] {
    return [...this.#reports.values()].map((report) => ({
      ...report,
      refusals: report.refusals.toSorted((a, b) => b.count - a.count).slice(0, KEPT_REFUSALS),
    }));
  }
}
