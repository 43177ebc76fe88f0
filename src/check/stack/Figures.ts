import { countRefusal } from "../countRefusal.ts";
import { emptyResourceReport, type ResourceReport } from "../Report.ts";

/** What a run has done with each type of a stack. */
export class Figures {
  readonly #reports = new Map<string, ResourceReport>();

  of(type: string): ResourceReport {
    if (!this.#reports.has(type)) this.#reports.set(type, emptyResourceReport(type));
    return this.#reports.get(type) as ResourceReport;
  }

  refuse(type: string, message: string): void {
    countRefusal(this.of(type), message);
  }

  reports(): ResourceReport[] {
    return [...this.#reports.values()];
  }
}
