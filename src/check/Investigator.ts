import type { ResourceCase } from "../config/ResourceCase.ts";
import { isCostly } from "../generate/costly.ts";
import type { Generator } from "../generate/Generator.ts";
import { triggersOf } from "../generate/triggersOf.ts";
import { RESHRINKS, SHRINK, SHRINK_HANG } from "./generation.ts";
import type { Mode, Sighting } from "./runSequence.ts";
import { shrink } from "./shrink.ts";
import { isHang, type Trial, type Trials } from "./Trials.ts";

type Runner = Pick<Trials, "run" | "exhausted" | "leaksMatter">;
export type Steering = Pick<Generator, "shrink" | "avoid" | "explains">;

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
function upTo(sequence: ResourceCase, step: number): ResourceCase {
  return { ...sequence, steps: sequence.steps.slice(0, step + 1) };
}

/** A diff shows in one attribute for many reasons, so there the kind of value that brings it on is the cause. */
function causeOf({ rule, cause }: Sighting, sequence: ResourceCase): string | undefined {
  const [trigger] = rule === "perpetual-diff" ? triggersOf(sequence) : [];
  return cause ?? (trigger && `with ${trigger}`);
}

/** Turns the sightings of one type into findings: each distinct one once, confirmed and shrunk. */
export class Investigator {
  readonly findings: (Sighting & { case: ResourceCase })[] = [];
  /** Set once the provider has shown that it answers otherwise when its processes are reused. */
  needsFresh = false;
  readonly #trials: Runner;
  readonly #overtime: () => boolean;
  readonly #known = new Map<string, Sighting | "reuse">();
  readonly #reshrinks = new Map<Sighting, number>();

  constructor(trials: Runner, overtime: () => boolean) {
    this.#trials = trials;
    this.#overtime = overtime;
  }

  /** Looks into everything new in a trial. Only a case from the `generator` is shrunk. */
  async examine(trial: Trial, fresh: boolean, generator?: Steering): Promise<void> {
    const counted = new Set<Sighting>();
    for (const sighting of trial.sightings) {
      const marks = marksOf(sighting);
      const mark = marks.find((one) => this.#isNew(one, fresh));
      if (mark === undefined) await this.#seenAgain(trial, sighting, counted, generator);
      else counted.add(await this.#investigate(trial, sighting, mark, fresh, generator));
    }
    if (trial.slowStep !== undefined) generator?.avoid(upTo(trial.sequence, trial.slowStep), true);
  }

  /** What only looked flaky gets a few more chances, since another sequence may show it for certain. */
  #isNew(mark: string, fresh: boolean): boolean {
    const known = this.#known.get(mark);
    return known === "reuse" ? fresh : !known || (known.flaky !== undefined && known.occurrences <= RESHRINKS);
  }

  async #seenAgain(trial: Trial, sighting: Sighting, counted: Set<Sighting>, generator?: Steering): Promise<void> {
    const mark = marksOf(sighting)[0] as string;
    const finding = this.#known.get(mark) as Sighting | "reuse";
    if (finding === "reuse") return;
    if (sighting.severity === "warning") finding.paths = [...new Set([...finding.paths, ...sighting.paths])];
    if (counted.size === counted.add(finding).size) return;
    finding.occurrences++;
    this.#keepUnknownCreates(finding, trial);
    if (finding.severity !== "error" || trial.leaked) return;
    const seen: Trial[] = [];
    let { sequence } = trial;
    if (generator) {
      const reshrinks = this.#reshrinks.get(finding) ?? 0;
      if (reshrinks >= (isHang(sighting) ? 1 : RESHRINKS) || generator.explains(upTo(sequence, sighting.step))) return;
      this.#reshrinks.set(finding, reshrinks + 1);
      ({ sequence } = await this.#shrink(sequence, sighting, mark, false, generator, seen));
      generator.avoid(sequence);
    }
    await this.#addIfOtherCause(sighting, mark, sequence, seen);
    this.#keepUnknownCreates(finding, ...seen);
  }

  async #addIfOtherCause(sighting: Sighting, mark: string, sequence: ResourceCase, seen: Trial[]): Promise<void> {
    const cause = causeOf(sighting, sequence);
    const isReported = this.findings.some(
      (other) => other.cause === cause && marksOf({ ...other, cause: sighting.cause }).includes(mark),
    );
    if (sighting.rule !== "perpetual-diff" || isReported || this.#trials.exhausted) return;
    const trial = await this.#trials.run(sequence, CONFIRM);
    seen.push(trial);
    const confirmed = trial.sightings.find((other) => marksOf(other).includes(mark));
    if (confirmed) this.findings.push({ ...confirmed, cause, case: sequence });
  }

  async #investigate(
    trial: Trial,
    sighting: Sighting,
    mark: string,
    fresh: boolean,
    generator?: Steering,
  ): Promise<Sighting> {
    const seen = [trial];
    const rerun = async (sequence: ResourceCase, mode: Mode): Promise<Sighting | undefined> => {
      seen.push(await this.#trials.run(sequence, mode));
      return seen.at(-1)?.sightings.find((other) => marksOf(other).includes(mark));
    };
    const start =
      generator && sighting.step < trial.sequence.steps.length - 1
        ? upTo(trial.sequence, sighting.step)
        : trial.sequence;
    let best = { sequence: start, result: sighting };
    let flaky: Sighting["flaky"];

    const confirmed = this.#trials.exhausted ? undefined : await rerun(start, CONFIRM);
    if (confirmed) {
      best.result = confirmed;
      if (generator && !(trial.leaked && this.#trials.leaksMatter)) {
        const needsFresh = fresh && !(await rerun(start, {}));
        const small = await this.#shrink(start, confirmed, mark, needsFresh, generator, seen);
        const result =
          this.#trials.exhausted || small.sequence === start ? undefined : await rerun(small.sequence, CONFIRM);
        if (result) best = { sequence: small.sequence, result };
        if (sighting.severity === "error") generator.avoid(best.sequence);
      }
    } else if (this.#trials.exhausted) {
      best.result = { ...sighting, message: `${sighting.message} (a limit left no room to confirm this)` };
    } else {
      flaky = { failed: 1, runs: 2 };
      for (; flaky.runs <= RERUNS && !this.#trials.exhausted; flaky.runs++)
        if (await rerun(start, CONFIRM)) flaky.failed++;
      if (flaky.failed === 1 && !fresh && (await rerun(start, { alone: true }))) {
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
      cause: causeOf(result, sequence),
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
    const same = generator && this.#overlapping(result);
    if (same) {
      same.occurrences++;
      same.paths = [...new Set([...same.paths, ...finding.paths])];
      this.#keepUnknownCreates(same, ...seen);
    } else this.findings.push(finding);
    for (const one of marksOf(result))
      if (typeof this.#known.get(one) !== "object") this.#known.set(one, same ?? finding);
    return same ?? finding;
  }

  /** The finding that most attributes of a shrunk sighting are in already: one fault often spoils several outputs. */
  #overlapping(sighting: Sighting): Sighting | undefined {
    const owners = marksOf(sighting).map((mark) => this.#known.get(mark));
    const isMost = (owner: unknown): boolean => 2 * owners.filter((other) => other === owner).length > owners.length;
    return owners.find((owner): owner is Sighting => typeof owner === "object" && !owner.flaky && isMost(owner));
  }

  #shrink(
    sequence: ResourceCase,
    sighting: Sighting,
    mark: string,
    fresh: boolean,
    generator: Steering,
    seen: Trial[],
  ): Promise<{ sequence: ResourceCase }> {
    // A case must not slip into another fault that looks the same.
    const isKnown = this.#known.has(mark) && sighting.severity === "error" && !generator.explains(sequence);
    const triggers = triggersOf(sequence);
    const slips = (candidate: ResourceCase): boolean =>
      sighting.rule === "perpetual-diff" &&
      ((isKnown && generator.explains(candidate)) || triggersOf(candidate).some((one) => !triggers.includes(one)));
    const candidates = function* (current: ResourceCase): Iterable<ResourceCase> {
      yield upTo(current, sighting.step);
      for (const candidate of generator.shrink(current)) if (!slips(candidate)) yield candidate;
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
      isHang(sighting) ? SHRINK_HANG : SHRINK,
    );
  }

  #keepUnknownCreates(finding: Sighting, ...trials: Trial[]): void {
    const objects = trials.flatMap(({ sightings }) => sightings.flatMap(({ unknownCreates }) => unknownCreates ?? []));
    if (objects.length > 0) finding.unknownCreates = [...new Set([...(finding.unknownCreates ?? []), ...objects])];
  }
}
