import type { NamedCase } from "../config/readCases.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { RULES } from "../rules/RULES.ts";
import type { RunResult } from "./RunResult.ts";
import { oneLine, type Tally } from "./Tally.ts";

/** Accounts for the cases that a user has given: each is run to its end, is stale, or is named as missing. */
export class GivenCases {
  readonly #tally: Tally;
  readonly #type: string;
  readonly #unfinished: Set<NamedCase>;
  /** Repeats of a case add nothing to these. */
  readonly #spokenOf = new Set<NamedCase>();

  constructor(cases: NamedCase[], tally: Tally, type: string) {
    this.#unfinished = new Set(cases);
    this.#tally = tally;
    this.#type = type;
  }

  take(given: NamedCase, { results, sightings, stopped }: RunResult): void {
    const [tally, { name, sequence }] = [this.#tally, given];
    if (!stopped) this.#unfinished.delete(given);
    if (this.#spokenOf.has(given)) return;
    const errors = sightings.filter(({ severity }) => severity === "error");
    const halt = errors.find(({ halts }) => halts);
    // A baseline may accept the finding, but that applies nothing.
    if (halt && RULES[halt.rule].ofConfiguration)
      tally.miss(tally.typeOf(halt.node, this.#type), `${name} cannot be applied as it is written.`);
    else if (halt && halt.step < sequence.steps.length - 1)
      tally.note(this.#type, `${name}: a fault in step ${halt.step + 1} keeps the later steps from being taken.`);

    for (const { node, step, stage, errors: diagnostics } of results) {
      const isFinding = errors.some((one) => one.step === step && one.node === node && one.side !== "release");
      if (!stage || step >= sequence.steps.length || isFinding) continue;
      const type = tally.typeOf(node, this.#type);
      const reason = `${node === sequence.focus ? "" : `${node}: `}${formatDiagnostics(diagnostics)}`;
      const at = `${name}: step ${step + 1}`;
      this.#spokenOf.add(given);
      if (stage === "validate") tally.of(type).staleCases.push(`${at} is rejected at validation: ${reason}`);
      else tally.miss(type, `${at} has no expectError, and was refused at ${stage}: ${oneLine(reason)}`);
    }
  }

  /** Names each case that no run has got through. */
  close(reason: string): void {
    for (const { name } of this.#unfinished) this.#tally.miss(this.#type, `${name} was not run to its end: ${reason}.`);
  }
}
