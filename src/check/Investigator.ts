import type { Case } from "../generate/Case.ts";
import { isCostly } from "../generate/costly.ts";
import type { Generator } from "../generate/Generator.ts";
import { RESHRINKS, SHRINK, SHRINK_COSTLY } from "./generation.ts";
import type { Mode, Sighting } from "./runSequence.ts";
import { shrink } from "./shrink.ts";
import { isHang, type Trial, type Trials } from "./Trials.ts";

/** How often a finding that did not repeat at once is run in all, to give its rate. */
const RERUNS = 5;
const CONFIRM: Mode = { fresh: true, alone: true };

/** What makes a sighting the same as another: one mark for each attribute at fault. */
function marksOf({ rule, severity, cause = "", paths, ofCandidate }: Sighting): string[] {
  const kind = `${rule} ${severity} ${ofCandidate} ${cause}`;
  // Warnings of one rule make one finding, whatever their attributes.
  return severity === "warning" || paths.length === 0 ? [kind] : paths.map((path) => `${kind} ${path}`);
}

/** The case without the steps after the one that shows the fault. */
function upTo(sequence: Case, step: number): Case {
  return { ...sequence, steps: sequence.steps.slice(0, step + 1) };
}

/** Turns the sightings of one type into findings: each distinct one once, confirmed and shrunk. */
export class Investigator {
  readonly findings: (Sighting & { case: Case })[] = [];
  /** Set once the provider has shown that it answers otherwise when its processes are reused. */
  needsFresh = false;
  readonly #trials: Trials;
  readonly #overtime: () => boolean;
  readonly #known = new Map<string, Sighting | "reuse">();

  constructor(trials: Trials, overtime: () => boolean) {
    this.#trials = trials;
    this.#overtime = overtime;
  }

  /** Looks into everything new in a trial. Only a case from the `generator` is shrunk. */
  async examine(trial: Trial, fresh: boolean, generator?: Generator): Promise<void> {
    const counted = new Set<Sighting>();
    for (const sighting of trial.sightings) {
      const marks = marksOf(sighting);
      const mark = marks.find((one) => this.#isNew(one, fresh));
      if (mark === undefined) await this.#seenAgain(trial, sighting, counted, generator);
      else counted.add(await this.#investigate(trial, sighting, mark, fresh, generator));
    }
    if (generator && trial.slowStep !== undefined) {
      const slow = async (sequence: Case): Promise<{ result?: true; hung: boolean } | "stop"> => {
        if (this.#trials.exhausted || this.#overtime()) return "stop";
        const hung =
          isCostly(sequence) && (await this.#trials.run(sequence, { impatient: true })).slowStep !== undefined;
        return { result: hung || undefined, hung };
      };
      const start = { sequence: upTo(trial.sequence, trial.slowStep), result: true as const };
      generator.avoid((await shrink(start, (sequence) => generator.shrink(sequence), slow, SHRINK_COSTLY)).sequence);
    }
  }

  /** What only looked flaky gets a few more chances, since another sequence may show it for certain. */
  #isNew(mark: string, fresh: boolean): boolean {
    const known = this.#known.get(mark);
    return known === "reuse" ? fresh : !known || (known.flaky !== undefined && known.occurrences <= RESHRINKS);
  }

  async #seenAgain(trial: Trial, sighting: Sighting, counted: Set<Sighting>, generator?: Generator): Promise<void> {
    const mark = marksOf(sighting)[0] as string;
    const finding = this.#known.get(mark) as Sighting | "reuse";
    if (finding === "reuse") return;
    if (sighting.severity === "warning") finding.paths = [...new Set([...finding.paths, ...sighting.paths])];
    if (counted.size === counted.add(finding).size) return;
    finding.occurrences++;
    this.#keepUnknownCreates(finding, trial);
    const reshrinks = isHang(sighting) ? 1 : RESHRINKS;
    if (!generator || finding.severity !== "error" || finding.occurrences > reshrinks + 1 || trial.leaked) return;
    const seen: Trial[] = [];
    generator.avoid((await this.#shrink(trial.sequence, sighting, mark, false, generator, seen)).sequence);
    this.#keepUnknownCreates(finding, ...seen);
  }

  async #investigate(
    trial: Trial,
    sighting: Sighting,
    mark: string,
    fresh: boolean,
    generator?: Generator,
  ): Promise<Sighting> {
    const seen = [trial];
    const rerun = async (sequence: Case, mode: Mode): Promise<Sighting | undefined> => {
      seen.push(await this.#trials.run(sequence, mode));
      return seen.at(-1)?.sightings.find((other) => marksOf(other).includes(mark));
    };
    let best = { sequence: trial.sequence, result: sighting };
    let flaky: Sighting["flaky"];

    const confirmed = this.#trials.exhausted ? undefined : await rerun(trial.sequence, CONFIRM);
    if (confirmed) {
      best.result = confirmed;
      if (generator && !(trial.leaked && this.#trials.leaksMatter)) {
        const needsFresh = fresh && !(await rerun(trial.sequence, {}));
        const small = await this.#shrink(trial.sequence, confirmed, mark, needsFresh, generator, seen);
        const result = this.#trials.exhausted ? undefined : await rerun(small.sequence, CONFIRM);
        if (result) best = { sequence: small.sequence, result };
        if (sighting.severity === "error") generator.avoid(best.sequence);
      }
    } else if (this.#trials.exhausted) {
      best.result = { ...sighting, message: `${sighting.message} (a limit left no room to confirm this)` };
    } else {
      flaky = { failed: 1, runs: 2 };
      for (; flaky.runs <= RERUNS && !this.#trials.exhausted; flaky.runs++)
        if (await rerun(trial.sequence, CONFIRM)) flaky.failed++;
      if (flaky.failed === 1 && !fresh && (await rerun(trial.sequence, { alone: true }))) {
        // Core never reuses a process, so this is no fault: an honest cache, most likely.
        this.needsFresh = true;
        for (const one of marksOf(sighting)) if (!this.#known.has(one)) this.#known.set(one, "reuse");
        return sighting;
      }
    }

    const { result, sequence } = best;
    const path = result.paths.find((one) => mark.endsWith(` ${one}`)) ?? result.path;
    const finding = {
      ...result,
      path,
      case: sequence,
      flaky,
      unknownCreates: undefined,
      ...(flaky && { severity: "warning" as const }),
    };
    this.#keepUnknownCreates(finding, ...seen);
    const earlier = this.findings.find((other) => other === this.#known.get(mark));
    if (earlier) {
      const unknownCreates = [earlier, finding].flatMap((one) => one.unknownCreates ?? []);
      return Object.assign(
        earlier,
        finding,
        { occurrences: earlier.occurrences + 1 },
        unknownCreates.length > 0 && { unknownCreates },
      );
    }
    this.findings.push(finding);
    for (const one of marksOf(result)) if (typeof this.#known.get(one) !== "object") this.#known.set(one, finding);
    return finding;
  }

  #shrink(
    sequence: Case,
    sighting: Sighting,
    mark: string,
    fresh: boolean,
    generator: Generator,
    seen: Trial[],
  ): Promise<{ sequence: Case }> {
    const candidates = function* (current: Case): Iterable<Case> {
      yield upTo(current, sighting.step);
      yield* generator.shrink(current);
    };
    return shrink(
      { sequence, result: sighting },
      candidates,
      async (candidate) => {
        if (this.#trials.exhausted || this.#overtime()) return "stop";
        const trial = await this.#trials.run(candidate, {
          fresh: fresh || this.needsFresh,
          impatient: isHang(sighting) || isCostly(candidate),
        });
        seen.push(trial);
        const result = trial.sightings.find((other) => marksOf(other).includes(mark));
        return { result, hung: trial.slowStep !== undefined || trial.sightings.some(isHang) };
      },
      SHRINK,
    );
  }

  #keepUnknownCreates(finding: Sighting, ...trials: Trial[]): void {
    const objects = trials.flatMap(({ sightings }) => sightings.flatMap(({ unknownCreates }) => unknownCreates ?? []));
    if (objects.length > 0) finding.unknownCreates = [...new Set([...(finding.unknownCreates ?? []), ...objects])];
  }
}
