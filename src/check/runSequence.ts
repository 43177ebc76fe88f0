import { mapResourceInputs, resourceConfigs, type ResourceCase } from "../config/ResourceCase.ts";
import { expandUnique, UNIQUE, uniquePrefix } from "../config/unique.ts";
import type { Fault } from "../rules/Fault.ts";
import { UnmatchedCall } from "../shadow/CallRecord.ts";
import { liveTwin } from "../shadow/liveTwin.ts";
import { providerPair } from "../shadow/providerPair.ts";
import { mapLeaves, type Input } from "../values/Input.ts";
import { attributePath, type Path } from "../values/Path.ts";
import { schemaOf } from "../values/Schema.ts";
import type { Value } from "../values/Value.ts";
import type { Check } from "./Check.ts";
import { Custody } from "./Custody.ts";
import { Gate } from "./gate/Gate.ts";
import type { Lane } from "./Lane.ts";
import { Stopped } from "./Limits.ts";
import type { Finding } from "./Report.ts";
import type { Seat, Tally } from "./Seat.ts";
import { Secrets } from "./Secrets.ts";
import { isSensitive } from "./sensitive.ts";
import { toFinding } from "./toFinding.ts";
import { twinFaults } from "./twinFaults.ts";
import type { Setting, Side } from "./walk/Setting.ts";
import { Walk, type StepFault, type StepOutcome } from "./walk/Walk.ts";

export interface Mode {
  /** A fresh process for each plan and each apply, as core has it. */
  fresh?: boolean;
  /** Give up on a call that is far slower than its like. */
  impatient?: boolean;
  /** Wait until no other sequence runs. */
  alone?: boolean;
}

/** A finding as one run shows it, before it is confirmed and shrunk. */
export interface Sighting extends Finding {
  step: number;
  ofCandidate: boolean;
}

/** What one run of a case showed. It holds no secret. */
export interface Outcome {
  sightings: Sighting[];
  results: StepOutcome[];
  applies: number;
  creates: number;
  rereads: number;
  masked: string[];
  notes: string[];
  leaked: boolean;
  /** The provider wrote to its working directory. */
  usedFiles?: boolean;
  /** A limit or an interrupt cut the run short. */
  stopped: boolean;
}

/** Runs one case through the real side and its twin, and destroys what it made. */
export async function runSequence(
  check: Check,
  lane: Lane,
  sequence: ResourceCase,
  { fresh, impatient = false }: Mode,
): Promise<Outcome> {
  const { harness, options, real, candidate, twin } = check;
  const type = sequence.resource;
  const { block } = schemaOf(real.schema, type)!;
  const prefix = uniquePrefix();
  const expanded = mapResourceInputs(sequence, (input) => expandUnique(check.resolve(input), prefix));
  const secrets = new Secrets(harness.secrets);
  for (const config of resourceConfigs(expanded)) secrets.allowGenerated(block, config);
  const tally: Tally = { secrets, applies: 0, creates: 0 };
  await lane.begin(tally, impatient);

  const masked = new Set<string>();
  const onMask = (path: Path): void => void masked.add(attributePath(path) || "(the whole reply)");
  const custody = new Custody(harness, secrets);
  const pair =
    twin === "replay" || (twin !== "live" && real.source.kind === "in-process")
      ? providerPair(lane.real.provider, real.schema)
      : undefined;
  const twinned =
    twin === "live" ? liveTwin(lane.real.provider, (lane.shadow as Seat).provider, real.schema, onMask) : pair;
  const sideOf = (seat: Seat, ...twins: Seat[]): Side => ({
    provider: seat.provider,
    schema: seat.setup.schema,
    renew: fresh ? () => Promise.all([seat, ...twins].map((one) => one.renew())) : undefined,
    hold: (instance) => custody.hold(instance, seat),
  });
  const realSide = twin === "live" ? sideOf(lane.real, lane.shadow as Seat) : sideOf(lane.real);
  const candidateSide = candidate && sideOf(lane.shadow as Seat);
  const gate = candidateSide && schemaOf(candidateSide.schema, type) && new Gate(candidateSide, type, onMask);

  const outsideResults: unknown[] = [];
  const common = {
    type,
    options: check.optionsFor(type),
    validateOnly: options.validateOnly ?? false,
    rereads: options.rereads ?? 0,
  };
  const walk = new Walk({
    ...common,
    real: { ...realSide, provider: twinned?.real ?? realSide.provider },
    candidate: candidateSide,
    async outside(run) {
      const result = await run();
      outsideResults.push(result);
      return result;
    },
    onAccepted: gate?.validate,
    onObserved:
      gate?.compare ?? (check.record && (async (seen) => (await check.record?.(seen, { prefix, secrets }), []))),
  });

  let stopped = false;
  let released;
  try {
    await walk.run(expanded.steps);
  } catch (error) {
    // A signal to the whole process group can also end a plugin that is just starting.
    if (!(error instanceof Stopped) && harness.limits.stopped !== "interrupted") throw error;
    stopped = true;
  } finally {
    twinned?.close();
    released = await custody.release();
  }

  // A provider that has been asked to stop may answer anything.
  stopped ||= harness.limits.stopped === "interrupted";
  const faults: StepFault[] = stopped ? [] : walk.faults;
  if (twinned && !stopped) {
    if (pair && twin === "replay") {
      const real: Side = { provider: pair.shadow, schema: realSide.schema, renew: fresh ? async () => {} : undefined };
      await replay({ ...common, real, outside: async () => outsideResults.shift() as never }, expanded);
    }
    const compared =
      twin === "replay" || twin === "live" ? twinned : { errors: () => [], mutations: twinned.mutations };
    faults.push(
      ...twinFaults(compared).map((fault) => ({ ...fault, step: sequence.steps.length, ofCandidate: false })),
    );
  }

  const shown = (text: string): string => secrets.scrub(text).replaceAll(prefix, UNIQUE);
  return {
    sightings: faults.map((fault) => ({
      ...toFinding(fault, type, secrets, block),
      ...(fault.excused && options.strict && { severity: "error" }),
      ...(released.unknownCreate && isFailure(fault) && { unknownCreates: [released.unknownCreate] }),
      step: fault.step,
      ofCandidate: fault.ofCandidate,
    })),
    results: walk.results.map(({ errors, state, ...rest }) => ({
      ...rest,
      errors: errors.map((error) => ({ ...error, summary: shown(error.summary), detail: shown(error.detail) })),
      // Only a generator reads states, and only some of them.
      get state(): Value {
        const visible = (leaf: Input, path: Path): Input =>
          isSensitive(block, path) ? null : typeof leaf === "string" ? shown(leaf) : leaf;
        return mapLeaves(state as Input, visible) as Value;
      },
    })),
    applies: tally.applies,
    creates: tally.creates,
    rereads: walk.rereads,
    masked: [...masked],
    notes: [...walk.notes],
    leaked: released.leaked,
    usedFiles: lane.scratch.used,
    stopped,
  };
}

/** True for the faults that can leave a create without an answer. */
export function isFailure({ rule, severity }: Fault): boolean {
  return severity === "error" && (rule === "crash" || rule === "timeout" || rule === "inconsistent-result");
}

/** Walks the case again on the record. A call that the record lacks ends the walk, and is a shadow error by then. */
async function replay(setting: Setting, sequence: ResourceCase): Promise<void> {
  try {
    await new Walk(setting).run(sequence.steps);
  } catch (error) {
    if (!(error instanceof UnmatchedCall)) throw error;
  }
}
