import { gist } from "./gist.ts";
import type { ResourceReport } from "./Report.ts";

const SHOWN = 3;
const MAX_KINDS = 200;
const MAX_LENGTH = 500;

const kinds = new WeakMap<ResourceReport, Map<string, ResourceReport["refusals"][number]>>();

/** Counts an ordinary error from a valid config, and keeps the commonest in the report. It must hold no secret. */
export function countRefusal(report: ResourceReport, message: string): void {
  const known = kinds.get(report) ?? kinds.set(report, new Map()).get(report)!;
  const refusal = known.get(gist(message)) ?? { message: message.slice(0, MAX_LENGTH), count: 0 };
  refusal.count++;
  if (known.size < MAX_KINDS) known.set(gist(message), refusal);
  report.refused++;
  report.refusals = [...known.values()].sort((a, b) => b.count - a.count).slice(0, SHOWN);
}
