import { hasProvider, nameOf } from "../config/NodeName.ts";
import { noCounts } from "../driver/Walker.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { cached } from "../values/cached.ts";
import { messagePattern } from "./messagePattern.ts";
import { emptyResourceReport, type ResourceReport } from "./Report.ts";
import type { RunResult } from "./RunResult.ts";

const SHOWN_REFUSALS = 3;
const MAX_KINDS = 200;
const MAX_LENGTH = 500;

/** A provider's words as part of a sentence. */
export function oneLine(message: string): string {
  return message.replace(/\s+/g, " ").trim().replace(/\.$/, "").slice(0, MAX_LENGTH);
}

/** Adds up, by type, what the sequences of a run did. Reruns to confirm and shrink are not counted. */
export class Tally {
  /** One sequence may count for several types, but here it counts once. */
  sequences = 0;
  readonly #reports = new Map<string, ResourceReport>();
  readonly #notes = new Set<string>();
  readonly #refusals = new Map<string, Map<string, ResourceReport["refusals"][number]>>();

  /** @param types Those that are listed first, even if nothing is done with them. */
  constructor(types: string[]) {
    for (const type of types) this.of(type);
  }

  get reports(): ResourceReport[] {
    return [...this.#reports.values()];
  }

  of(type: string): ResourceReport {
    return cached(this.#reports, type, () => emptyResourceReport(type));
  }

  note(type: string, note: string): void {
    if (this.#notes.size < this.#notes.add(`${type} ${note}`).size) this.of(type).notes.push(note);
  }

  /** Says that something which was asked of a type has not been checked. */
  miss(type: string, reason: string): void {
    const { missing } = this.of(type);
    if (!missing.includes(reason)) missing.push(reason);
  }

  /** The type that a node's results count for. Those of an output or the like go to that of the `loop`. */
  typeOf(node: string, loop: string): string {
    return hasProvider(nameOf(node)) ? nameOf(node).type : loop;
  }

  /** @param validated The source of the case has counted its configs as it validated them. */
  add({ sequence, counts, results, stopped }: RunResult, loop: string, validated = false): void {
    this.sequences += stopped ? 0 : 1;
    // A generated parent is made for the loop's sake, and is no check of its own type.
    const isParent = (node: string): boolean => sequence.configuration[node]?.generated === true;
    const parents = Object.keys(sequence.configuration)
      .filter(isParent)
      .map((node) => nameOf(node).type);
    for (const type of new Set([loop, ...[...counts.keys()].filter((one) => !parents.includes(one))])) {
      const [report, { applies, creates, rereads, masked, notes }] = [this.of(type), counts.get(type) ?? noCounts()];
      report.sequences += stopped ? 0 : 1;
      report.applies += applies;
      report.creates += creates;
      report.rereads += rereads;
      for (const path of masked) if (!report.masked.includes(path)) report.masked.push(path);
      for (const note of notes) this.note(type, note);
    }
    for (const { node, stage, errors } of results) {
      const report = this.of(isParent(node) ? loop : this.typeOf(node, loop));
      if (!validated) report[stage === "validate" ? "rejected" : "accepted"]++;
      const whose = isParent(node) ? `Its parent, a ${nameOf(node).type}: ` : "";
      if (stage && stage !== "validate" && !stopped)
        this.#refuse(report, whose + formatDiagnostics(errors.slice(0, 1)));
    }
  }

  /** Counts an ordinary error from a valid config, and keeps the commonest. */
  #refuse(report: ResourceReport, message: string): void {
    const kinds = cached(this.#refusals, report.type, () => new Map());
    const refusal = kinds.get(messagePattern(message)) ?? { message: message.slice(0, MAX_LENGTH), count: 0 };
    refusal.count++;
    if (kinds.size < MAX_KINDS) kinds.set(messagePattern(message), refusal);
    report.refused++;
    report.refusals = [...kinds.values()].sort((a, b) => b.count - a.count).slice(0, SHOWN_REFUSALS);
  }
}
