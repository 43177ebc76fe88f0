import { setImmediate as nextTurn } from "node:timers/promises";
import type { Case } from "../config/Case.ts";
import { Stopped } from "../runtime/Limits.ts";
import type { Worker } from "../runtime/Worker.ts";
import { mapLeaves, type Input } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import { isSensitive } from "../values/sensitive.ts";
import type { Value } from "../values/Value.ts";
import type { RunMode, RunResult } from "./RunResult.ts";
import { Session } from "./Session.ts";
import { takeStep } from "./takeStep.ts";
import type { Testbed } from "./Testbed.ts";

export interface WatchedTestbed extends Testbed {
  /** Sees the result of every run, whatever becomes of it. */
  onRun?(result: RunResult, shared: boolean): void;
}

/** Runs one case through the real side and its twins, and destroys what it made. A `shared` worker has other runs too. */
export async function runCase(
  testbed: WatchedTestbed,
  worker: Worker,
  sequence: Case,
  mode: RunMode & { shared?: boolean },
): Promise<RunResult> {
  const { harness, driver } = testbed;
  const fresh = Boolean(mode.fresh || driver.alwaysFresh);
  const session = new Session(testbed, worker, sequence, { fresh });
  const { real, walker } = session;
  real.impatient = mode.impatient ?? false;
  [real.overseer, real.untwinned] = [mode.overseer, mode.untwinned];
  // A provider that never waits for anything would keep signals and timers out.
  if (!mode.shared) await Promise.all([worker.begin(real.secrets), nextTurn()]);

  let stopped = false;
  try {
    const setting = { prefix: real.prefix, applies: !testbed.options.validateOnly && !testbed.options.dryRun };
    for (const index of sequence.steps.keys())
      if (!walker.journal.ended) await session.do((side) => takeStep(side, sequence, index, setting));
    await session.do((side) => ((side.journal.step = sequence.steps.length), side.finish()));
  } catch (error) {
    // A signal to the whole process group can also end a plugin that is just starting.
    if (!(error instanceof Stopped) && harness.limits.stopped !== "interrupted") throw error;
    stopped = true;
  } finally {
    await session.release();
  }
  const interrupted = harness.limits.stopped === "interrupted";
  // A provider that has been asked to stop may answer anything.
  const faults = interrupted ? [] : [...walker.journal.faults, ...(await session.verdict())];
  const results = walker.journal.results.map(({ errors, state, ...rest }) => ({
    ...rest,
    errors: real.shownErrors(errors),
    // Only a generator reads states, and only some of them.
    get state(): Value {
      const { block } = driver.facts(sequence, rest.node);
      const visible = (leaf: Input, path: Path): Input =>
        isSensitive(block, path) ? null : typeof leaf === "string" ? real.shown(leaf) : leaf;
      return mapLeaves(state as Input, visible) as Value;
    },
  }));
  const result = {
    sequence,
    fresh,
    // What is merely tolerated in a generated parent is for the check of its own type to say.
    sightings: faults
      .filter(({ node, severity }) => severity === "error" || !sequence.configuration[node]?.generated)
      .map((found) => session.sighting(found)),
    results,
    counts: real.counts,
    leaked: real.cleanup.leaked,
    damaged: walker.journal.damaged,
    usedFiles: worker.scratch.used,
    stopped: stopped || interrupted,
  };
  testbed.onRun?.(result, mode.shared ?? false);
  return result;
}
