import type { Case } from "../config/Case.ts";
import type { InstanceResult } from "../driver/Journal.ts";
import type { Counts } from "../driver/Walker.ts";
import type { Overseer } from "../runtime/Limits.ts";
import type { Finding } from "./Report.ts";

/** A finding as one run shows it, before it is confirmed and shrunk. */
export interface Sighting extends Finding {
  node: string;
  step: number;
  /** Where it is taken to be, when it is told from others: a type, a node or an instance. */
  site: string;
  /** In a gate, the build that is at fault. */
  side?: "release" | "candidate";
  /** Core would stop here. */
  halts?: boolean;
  /** Each run that shows it waits for a call that does not end. */
  slow?: boolean;
}

export interface RunMode {
  /** A fresh process for each plan and each apply, as core has it. */
  fresh?: boolean;
  /** Give up on a call that is far slower than its like. */
  impatient?: boolean;
  /** Wait until no other sequence runs. */
  alone?: boolean;
  /** The check can do without it, so it is not made once time is short, nor again if it is ended for holding up others. */
  optional?: boolean;
  /** It is made for a fault that no live twin has a part in. */
  untwinned?: boolean;
  overseer?: Overseer;
}

/** What one run of a case showed. It holds no secret. */
export interface RunResult {
  /** The case that the sightings belong to, which differs from the one asked for if that was made cheaper. */
  sequence: Case;
  fresh: boolean;
  sightings: Sighting[];
  results: InstanceResult[];
  /** By type. */
  counts: Map<string, Counts>;
  leaked: boolean;
  /** Something was wrong with a parent that other sequences share. */
  damaged: boolean;
  /** A provider wrote to its working directory. */
  usedFiles: boolean;
  /** A limit or an interrupt cut the run short. */
  stopped: boolean;
  /** The step that took too long because its config asked for that. */
  slowStep?: number;
  /** The node whose call was ended for holding up other types. */
  slowNode?: string;
  /** Errors that count only if another run bears them out, which was stopped. */
  unsettled?: Sighting[];
}

/** The run that was made to find out whether some `sightings` count. If it was stopped, that is still open. */
export function settling(sightings: Sighting[], run: RunResult): RunResult {
  return run.stopped ? { ...run, unsettled: [...sightings.filter(failsRun), ...(run.unsettled ?? [])] } : run;
}

/** True for an error that counts against what is being checked. */
export function failsRun({ severity, side }: Sighting): boolean {
  return severity === "error" && side !== "release";
}

/** The finding without what only the engine needs to know of it. */
export function findingOf({
  node: _node,
  site: _site,
  side: _side,
  halts: _halts,
  slow: _slow,
  ...finding
}: Sighting): Finding {
  return finding;
}

/** The result of a case that could not be started. */
export function notRun(sequence: Case): RunResult {
  const flags = { fresh: false, leaked: false, damaged: false, usedFiles: false, stopped: true };
  return { sequence, sightings: [], results: [], counts: new Map(), ...flags };
}
