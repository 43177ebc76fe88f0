import type { Coverage, Transition } from "../../generate/Coverage.ts";
import { allKnown } from "../../values/allKnown.ts";
import { equal } from "../../values/equal.ts";
import { unescapeKey } from "../../values/escapeKey.ts";
import { markerOf, type InputObject } from "../../values/Input.ts";
import { countRefusal } from "../countRefusal.ts";
import { emptyResourceReport, type ResourceReport } from "../Report.ts";
import type { Trial } from "../Trials.ts";

/** Counts what the sequences of a dynamic provider did. The inputs are known only from the values that came by. */
export class DynamicTally {
  /** Why `check` last turned inputs down. */
  rejection?: string;
  readonly report: ResourceReport;
  readonly #inputs = new Map<string, Record<Transition, number> & { given: number }>();
  #configs = 0;

  constructor(name: string) {
    this.report = emptyResourceReport(name);
  }

  add({ sequence, results, applies, creates, masked, stopped }: Trial): void {
    const { report } = this;
    report.sequences += stopped ? 0 : 1;
    report.applies += applies;
    report.creates += creates;
    report.masked = [...new Set([...report.masked, ...masked])];
    let deployed: InputObject = {};
    for (const [index, step] of sequence.steps.entries()) {
      const result = results.find((one) => one.step === index);
      if (step.op === "destroy") deployed = {};
      if (step.op !== "apply" || !result) continue;
      const message = result.errors[0]?.summary.slice(0, 500) ?? "";
      report[result.stage === "validate" ? "rejected" : "accepted"]++;
      if (result.stage === "validate") this.rejection = message;
      else if (result.stage) countRefusal(report, message);
      this.#see(step.config, result.state === null ? undefined : deployed);
      if (result.state !== null) deployed = allKnown(step.config);
    }
  }

  coverage(unknowns: string[]): Coverage {
    const entries = [...this.#inputs].map(([key, { set, change, unset, unknown, given }]) => {
      const name = unescapeKey(key);
      return [
        name,
        { set, change, ...(given < this.#configs && { unset }), ...(unknowns.includes(name) && { unknown }) },
      ];
    });
    return { attributes: Object.fromEntries(entries) as Coverage["attributes"] };
  }

  /** `before` is unset if the config was not deployed. */
  #see(config: InputObject, before?: InputObject): void {
    const after = allKnown(config);
    this.#configs++;
    for (const name in { ...before, ...after }) {
      const counts = this.#inputs.get(name) ?? { set: 0, change: 0, unset: 0, unknown: 0, given: 0 };
      this.#inputs.set(name, counts);
      if (name in after) counts.given++;
      if (!before) continue;
      if (markerOf(config[name]) === "$unknown") counts.unknown++;
      if (!equal(before[name], after[name])) counts[!(name in before) ? "set" : name in after ? "change" : "unset"]++;
    }
  }
}
