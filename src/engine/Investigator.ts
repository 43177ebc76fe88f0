import type { Case } from "../config/Case.ts";
import { nameOf } from "../config/NodeName.ts";
import type { CaseSource } from "../generate/CaseSource.ts";
import { triggersOf } from "../generate/triggersOf.ts";
import { RULES } from "../rules/RULES.ts";
import type { Turn } from "../schedule/Turn.ts";
import { keysOf } from "./fingerprints.ts";
import { RESHRINKS } from "./generation.ts";
import { Reruns } from "./Reruns.ts";
import type { Runner } from "./Runner.ts";
import type { RunMode, RunResult, Sighting } from "./RunResult.ts";
import { shrinkSighting, upTo } from "./shrinkSighting.ts";

/** How often a finding that did not repeat at once is run in all, to give its rate. */
const RERUNS = 5;
const CONFIRM: RunMode = { fresh: true, alone: true };

function causeOf({ rule, cause }: Sighting, sequence: Case): string | undefined {
  const [trigger] = RULES[rule].byTrigger ? triggersOf(sequence) : [];
  return cause ?? (trigger && `with ${trigger}`);
}

/** Turns the sightings of one loop into findings: each distinct one once, confirmed and shrunk. */
export class Investigator {
  readonly findings: (Sighting & { case: Case })[] = [];
  /** Set once the provider has shown that it answers otherwise when its processes are reused. */
  needsFresh = false;
  readonly #runner: Runner;
  readonly #turn: Turn;
  readonly #known = new Map<string, Sighting | "reuse">();
  /** The reruns for the run that is being examined. */
  #reruns?: Reruns;
  readonly #reshrinks = new Map<Sighting, number>();

  constructor(runner: Runner, turn: Turn) {
    this.#runner = runner;
    this.#turn = turn;
  }

  /**
   * Looks into everything new in a run. Only what the `source` can shrink is shrunk. A sighting that `isFinal` is
   * reported from its one run.
   */
  async examine(run: RunResult, source: CaseSource, isFinal?: (sighting: Sighting) => boolean): Promise<void> {
    const counted = new Set<Sighting>();
    this.#reruns = new Reruns(this.#runner, run);
    this.#turn.hasFault = run.sightings.some(
      (one) => one.severity === "error" && keysOf(one).some((key) => !this.#known.has(key)),
    );
    for (const sighting of run.sightings) {
      const keys = keysOf(sighting);
      const first = keys.find((one) => this.#isNew(one, run.fresh));
      if (first === undefined) await this.#seenAgain(run, sighting, counted, source);
      // A shrunk case may have lost some of the attributes at fault, and no other sequence need show those.
      for (const key of first === undefined ? [] : keys)
        if (key === first || !this.#known.has(key))
          counted.add(await this.#investigate(run, sighting, key, source, isFinal?.(sighting)));
    }
    this.#reruns = undefined;
    if (run.slowStep !== undefined) source.avoid?.(upTo(run.sequence, run.slowStep), true);
    // A parent that cannot be waited for is at fault by itself.
    const { sequence, slowNode } = run;
    if (slowNode && sequence.focus && nameOf(slowNode).type !== nameOf(sequence.focus).type)
      source.avoid?.({ ...sequence, focus: slowNode }, true);
  }

  /** Says that the backend is gone, which may be all that is behind a failure that could not be confirmed. */
  doubtUnconfirmed(): void {
    for (const finding of this.findings)
      if (finding.unconfirmed && RULES[finding.rule].mayBeOutage) finding.severity = "warning";
  }

  /** What only looked flaky, or was not confirmed, gets a few more chances, since another sequence may show it for certain. */
  #isNew(key: string, fresh: boolean): boolean {
    const known = this.#known.get(key);
    if (known === "reuse") return fresh;
    const isOpen = known?.flaky !== undefined || (known?.unconfirmed === true && !this.#runner.exhausted);
    return !known || (isOpen && known.occurrences <= RESHRINKS);
  }

  async #seenAgain(run: RunResult, sighting: Sighting, counted: Set<Sighting>, source: CaseSource): Promise<void> {
    const key = keysOf(sighting)[0] as string;
    const finding = this.#known.get(key) as Sighting | "reuse";
    if (finding === "reuse") return;
    if (sighting.severity === "warning") finding.paths = [...new Set([...finding.paths, ...sighting.paths])];
    if (counted.size === counted.add(finding).size) return;
    finding.occurrences++;
    this.#keepUnknownCreates(finding, run);
    if (finding.severity !== "error" || run.leaked) return;
    const seen: RunResult[] = [];
    let { sequence } = run;
    if (source.shrink) {
      const reshrinks = this.#reshrinks.get(finding) ?? 0;
      if (reshrinks >= (sighting.slow ? 1 : RESHRINKS) || source.explains?.(upTo(sequence, sighting.step)) !== false)
        return;
      this.#reshrinks.set(finding, reshrinks + 1);
      sequence = await this.#shrink(sequence, sighting, key, false, source, seen);
      source.avoid?.(sequence, false, true);
      // Where the plainest case shows it, there is no other trigger to find.
      if (source.explains?.(sequence) === false) this.#reshrinks.set(finding, RESHRINKS);
    }
    await this.#addIfOtherCause(sighting, key, sequence, seen);
    this.#keepUnknownCreates(finding, ...seen);
  }

  async #addIfOtherCause(sighting: Sighting, key: string, sequence: Case, seen: RunResult[]): Promise<void> {
    const cause = causeOf(sighting, sequence);
    const isReported = this.findings.some(
      (other) => other.cause === cause && keysOf({ ...other, cause: sighting.cause }).includes(key),
    );
    if (!RULES[sighting.rule].byTrigger || isReported || this.#runner.exhausted) return;
    const run = await this.#runner.run(sequence, CONFIRM);
    seen.push(run);
    const confirmed = run.sightings.find((other) => keysOf(other).includes(key));
    if (confirmed) this.findings.push({ ...confirmed, cause, case: sequence });
  }

  async #investigate(
    run: RunResult,
    sighting: Sighting,
    key: string,
    source: CaseSource,
    isFinal = false,
  ): Promise<Sighting> {
    const seen = [run];
    const { fresh } = run;
    const { conclusive } = RULES[sighting.rule];
    const shownBy = async (running: Promise<RunResult>): Promise<Sighting | undefined> => {
      seen.push(await running);
      return seen.at(-1)?.sightings.find((other) => keysOf(other).includes(key));
    };
    const rerun = (sequence: Case, mode: RunMode): Promise<Sighting | undefined> =>
      shownBy(this.#runner.run(sequence, mode));
    const start = source.shrink ? upTo(run.sequence, sighting.step) : run.sequence;
    let best = { sequence: start, result: sighting };
    let flaky: Sighting["flaky"];

    const once = (sequence: Case, mode: RunMode): Promise<Sighting | undefined> =>
      shownBy(this.#reruns!.once(sequence, mode, sighting));
    const confirmed = isFinal ? sighting : await once(start, CONFIRM);
    if (sighting.severity === "error") this.#turn.hasFault = false;
    if (confirmed) {
      best.result = confirmed;
      if (source.shrink && !isFinal && !(run.leaked && this.#runner.leaksMatter)) {
        const small = await this.#shrink(
          start,
          confirmed,
          key,
          fresh && (async () => !(await once(start, {}))),
          source,
          seen,
        );
        const result = small === start ? undefined : await once(small, CONFIRM);
        if (result) best = { sequence: small, result };
        if (sighting.severity === "error") source.avoid?.(best.sequence);
      }
    } else if (this.#runner.exhausted || seen.at(-1)!.stopped) {
      const message = `${sighting.message} (a limit or a leak left no room to confirm this)`;
      best.result = { ...sighting, message, unconfirmed: true };
    } else {
      flaky = { failed: 1, runs: 2 };
      while (flaky.runs <= RERUNS && !this.#runner.exhausted) {
        const shows = await rerun(start, CONFIRM);
        // A run that was stopped says nothing against the fault.
        if (!shows && seen.at(-1)!.stopped) break;
        flaky = { failed: flaky.failed + (shows ? 1 : 0), runs: flaky.runs + 1 };
      }
      if (flaky.failed === 1 && !fresh && !conclusive && (await rerun(start, { alone: true }))) {
        // Core never reuses a process, so this is no fault: an honest cache, most likely.
        this.needsFresh = true;
        for (const one of keysOf(sighting)) if (!this.#known.has(one)) this.#known.set(one, "reuse");
        return sighting;
      }
    }

    const { result, sequence } = best;
    const path = result.paths[keysOf(result).indexOf(key)] ?? result.path;
    const finding = {
      ...result,
      path,
      cause: causeOf(result, sequence),
      case: sequence,
      flaky,
      unknownCreates: undefined,
      ...(flaky && !conclusive && { severity: "warning" as const }),
    };
    this.#keepUnknownCreates(finding, ...seen);
    const earlier = this.findings.find((other) => other === this.#known.get(key));
    if (earlier) {
      const unknownCreates = [earlier, finding].flatMap((one) => one.unknownCreates ?? []);
      return Object.assign(
        earlier,
        finding,
        { occurrences: earlier.occurrences + 1, unconfirmed: result.unconfirmed },
        unknownCreates.length > 0 && { unknownCreates },
      );
    }
    const same = source.shrink && this.#overlapping(result);
    if (same) {
      same.occurrences++;
      same.paths = [...new Set([...same.paths, ...finding.paths])];
      this.#keepUnknownCreates(same, ...seen);
    } else this.findings.push(finding);
    for (const one of keysOf(result))
      if (typeof this.#known.get(one) !== "object") this.#known.set(one, same ?? finding);
    return same ?? finding;
  }

  /** The finding that most attributes of a shrunk sighting are in already: one fault often spoils several outputs. */
  #overlapping(sighting: Sighting): Sighting | undefined {
    const owners = keysOf(sighting).map((key) => this.#known.get(key));
    const isMost = (owner: unknown): boolean => 2 * owners.filter((other) => other === owner).length > owners.length;
    return owners.find((owner): owner is Sighting => typeof owner === "object" && !owner.flaky && isMost(owner));
  }

  /** @param needsFresh Finds out whether the fault shows only with fresh processes, if that may be so. */
  #shrink(
    sequence: Case,
    sighting: Sighting,
    key: string,
    needsFresh: false | (() => Promise<boolean>),
    source: CaseSource,
    seen: RunResult[],
  ): Promise<Case> {
    const isKnown = this.#known.has(key) && sighting.severity === "error" && source.explains?.(sequence) === false;
    const isFresh = async (): Promise<boolean> => this.needsFresh || (needsFresh && (await needsFresh()));
    const setting = { reruns: this.#reruns!, runner: this.#runner, turn: this.#turn, source, isKnown, isFresh, seen };
    return shrinkSighting(sequence, sighting, key, setting);
  }

  #keepUnknownCreates(finding: Sighting, ...runner: RunResult[]): void {
    const objects = runner.flatMap(({ sightings }) => sightings.flatMap(({ unknownCreates }) => unknownCreates ?? []));
    if (objects.length > 0) finding.unknownCreates = [...new Set([...(finding.unknownCreates ?? []), ...objects])];
  }
}
