import type { NamedCase } from "../config/readCases.ts";
import { saysDown } from "../driver/errorWords.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { RULES } from "../rules/RULES.ts";
import { failsRun, type RunResult, type Sighting } from "./RunResult.ts";
import { oneLine, type Tally } from "./Tally.ts";

/** An error that says more of the backend, or of the credentials, than of the provider. */
const isDenied = (text: string): boolean =>
  saysDown(text) || /\b40[13]\b|permission denied|unauthori[sz]ed/i.test(text);

/** What has become of the faults that stopped a run. */
export function findingsHalting({ sightings }: RunResult, findings: Sighting[]): Sighting[] {
  const halts = sightings.filter((one) => one.halts);
  return findings.filter((one) =>
    halts.some(({ rule, site, cause }) => one.rule === rule && one.site === site && one.cause === cause),
  );
}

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

  take(given: NamedCase, run: RunResult, findings: Sighting[]): void {
    const { sightings, stopped, slowNode } = run;
    // The call that we ended only counts as refused for a generator.
    const results = slowNode === undefined ? run.results : run.results.slice(0, -1);
    const [tally, { name, sequence }] = [this.#tally, given];
    if (!stopped) this.#unfinished.delete(given);
    if (this.#spokenOf.has(given)) return;
    const errors = sightings.filter(({ severity }) => severity === "error");
    const halt = errors.find(({ halts }) => halts);
    // A release's own fault is often what the case was saved for, and so is no reason.
    const isCutShort = findingsHalting(run, findings).some(
      (one) => !failsRun(one) && (one.flaky || (!RULES[one.rule].conclusive && isDenied(one.output ?? ""))),
    );
    // A baseline may accept the finding, but that applies nothing.
    if (halt && RULES[halt.rule].ofConfiguration)
      tally.miss(tally.typeOf(halt.node, this.#type), `${name} cannot be applied as it is written.`);
    else if (halt && isCutShort)
      tally.miss(tally.typeOf(halt.node, this.#type), `${name} was cut short: ${oneLine(halt.output ?? halt.message)}`);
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
