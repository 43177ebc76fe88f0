import type { Case } from "../config/Case.ts";
import type { InstanceResult } from "../driver/Journal.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { SAFETY } from "../terraform/admit.ts";
import { allKnown } from "../values/allKnown.ts";
import { cached } from "../values/cached.ts";
import { equal } from "../values/equal.ts";
import type { Input } from "../values/Input.ts";
import type { RunResult } from "./RunResult.ts";
import { oneLine, type Tally } from "./Tally.ts";

/** After this many sequences in a row that went wrong, the backend is in doubt. */
const STREAK = 8;
/** How many refused updates of a type are tried as creates. */
const UPDATES = 4;

/** True if the provider or its backend turned down a valid config, which had been sent to it. */
function isRefused({ stage }: InstanceResult): boolean {
  return stage !== undefined && stage !== "validate" && stage !== SAFETY;
}

interface RefusedUpdate {
  /** A case that creates the same config. */
  alone: Case;
  errors: string;
  atPlan: boolean;
}

/** True if a step gives a node another config than the one that its object was last brought to. */
function isChange({ sequence, results }: RunResult, { node, step }: InstanceResult): boolean {
  const before = results.findLast((one) => one.node === node && one.step < step && one.state !== null);
  const configAt = (index: number): Input => {
    const own = sequence.steps[index];
    return allKnown((own?.op === "apply" && own.config?.[node]) || {});
  };
  const isKept = (from: number): boolean => sequence.steps.slice(from, step).every(({ op }) => op !== "destroy");
  return before !== undefined && isKept(before.step) && !equal(configAt(before.step), configAt(step));
}

function oneStep(sequence: Case, step: number): Case {
  return { ...sequence, steps: sequence.steps.slice(step, step + 1) };
}

/**
 * Tells generated configs that are rightly refused from a backend or an update that does not work. No wording of an error
 * can, so it runs a case whose outcome is known if all is well. These runs teach the generator nothing.
 */
export class Controls {
  readonly #run: (sequence: Case) => Promise<RunResult>;
  /** The first and the latest first step that worked. */
  #worked?: [Case, Case];
  /** The first one whose create succeeded, whatever came after. */
  #created?: Case;
  #streak = 0;
  /** Some step has got through to its end. */
  #isThrough = false;
  /** By node. A replacement has `changed` it too, and shows that not every plan is refused. */
  readonly #updates = new Map<string, { made: boolean; changed: boolean; refused: RefusedUpdate[] }>();

  constructor(run: (sequence: Case) => Promise<RunResult>) {
    this.#run = run;
  }

  /** True if enough has gone wrong to ask `outage` before the run goes on. */
  get isDue(): boolean {
    return this.#streak >= STREAK;
  }

  /** True if objects were made, and a fault kept each from being read and planned again. */
  get isStuck(): boolean {
    return this.#created !== undefined && !this.#isThrough;
  }

  /** Of a case that `isGiven` only what worked counts, since it is to run as it is written. */
  observe(run: RunResult, isGiven: boolean): void {
    const { sequence, results, sightings, leaked, stopped } = run;
    if (stopped) return;
    const errors = sightings.filter(({ severity }) => severity === "error");
    const first = results.filter(({ step }) => step === 0);
    const worked = first.some(({ state }) => state !== null) && !first.some(({ stage }) => stage);
    if (worked && !leaked && errors.every(({ step }) => step > 0 && step < sequence.steps.length)) {
      const control = oneStep(sequence, 0);
      [this.#worked, this.#streak] = [[this.#worked?.[0] ?? control, control], 0];
    }
    if (worked) this.#created ??= oneStep(sequence, 0);
    else if (this.#created && first.some(isRefused)) this.#worked ??= [this.#created, this.#created];
    const halt = errors.find(({ halts }) => halts);
    this.#isThrough ||= results.some(({ step, state }) => state !== null && step < (halt?.step ?? Infinity));
    if (!isGiven && (results.some(isRefused) || halt)) this.#streak++;
    for (const result of results) {
      const { node, step, stage, updated, errors: diagnostics } = result;
      const own = cached(this.#updates, node, () => ({ made: false, changed: false, refused: [] }));
      const changes = !isGiven && !own.changed && node === sequence.focus && isChange(run, result);
      own.made ||= updated === true && !stage;
      own.changed ||= changes && result.state !== null;
      const atPlan = changes && stage === "plan";
      if ((stage === "update" || atPlan) && !isGiven && sequence.steps[step]?.op === "apply")
        own.refused.push({ alone: oneStep(sequence, step), errors: formatDiagnostics(diagnostics), atPlan });
      // The generator learns, so its first and its latest tries are the likeliest to be valid.
      if (own.refused.length > UPDATES) own.refused.splice(UPDATES / 2, 1);
    }
  }

  /** If the latest sequences went wrong and what worked before is now refused too, says so. */
  async outage(): Promise<string | undefined> {
    if (this.#streak === 0 || !this.#worked) return undefined;
    const [first, latest] = this.#worked;
    let refusal: InstanceResult | undefined;
    this.#streak = 0;
    for (const control of [latest, first, first]) {
      refusal = (await this.#run(control)).results.find(isRefused);
      if (!refusal) return undefined;
    }
    return `a config that worked before is now refused, as if the backend were gone: ${oneLine(formatDiagnostics(refusal!.errors))}`;
  }

  /** Says of each type whose every update was refused whether that was down to the configs. */
  async judgeUpdates(tally: Tally, loop: string, isOutOfTime: () => boolean): Promise<void> {
    const types = new Set([...this.#updates].flatMap(([node, { made }]) => (made ? [tally.typeOf(node, loop)] : [])));
    for (const [node, { changed, refused: all }] of this.#updates) {
      const refused = all.filter(({ atPlan }) => !atPlan || !changed);
      const type = tally.typeOf(node, loop);
      if (types.has(type) || refused.length === 0) continue;
      let proof: string | undefined;
      for (const { alone, errors } of refused) {
        const { results, stopped } = await this.#run(alone);
        if (stopped || results.some((one) => one.node === node && one.state !== null)) proof = errors;
        if (proof !== undefined) break;
      }
      if (proof === undefined) tally.note(type, "No update was checked: each was to a config that is refused anyway.");
      else if (isOutOfTime())
        tally.note(type, `No update had got through when the time budget ran out: ${oneLine(proof)}`);
      else tally.miss(type, `Every update was refused, so none has been checked: ${oneLine(proof)}`);
    }
  }
}
