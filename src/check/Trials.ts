import type { ResourceCase } from "../config/ResourceCase.ts";
import { isCostly, withoutCost } from "../generate/costly.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import type { Check } from "./Check.ts";
import { Crowd } from "./Crowd.ts";
import { plainFinding, type ResourceReport } from "./Report.ts";
import type { Mode, Outcome, Sighting } from "./runSequence.ts";

/** With a backend, a type is given up after this many sequences have left something behind. */
const MAX_LEAKS = 3;

export interface Trial extends Outcome {
  /** The case that the sightings belong to, which differs from the one asked for if that was made cheaper. */
  sequence: ResourceCase;
  /** The step that took too long because its config asked for that. */
  slowStep?: number;
}

export function isHang({ rule, message }: Sighting): boolean {
  return rule === "timeout" || (rule === "crash" && /out of memory|cannot allocate|SIGKILL/.test(message));
}

/** Runs the cases of one type, and sorts out what is nobody's fault or not the candidate's. */
export class Trials {
  readonly #check: Check;
  readonly #report: ResourceReport;
  readonly #literal: (sequence: ResourceCase) => boolean;
  readonly #crowd: Crowd;
  #leaks = 0;

  /** @param literal Says whether a case names objects that another one might name too. */
  constructor(check: Check, report: ResourceReport, literal: (sequence: ResourceCase) => boolean) {
    this.#check = check;
    this.#report = report;
    this.#literal = literal;
    this.#crowd = new Crowd(check);
  }

  /** True once nothing more may be run for this type. */
  get exhausted(): boolean {
    return this.#check.harness.limits.stopped !== undefined || this.#leaks >= MAX_LEAKS;
  }

  /** What is left behind is in a backend, so a case that leaks is run no more often than needed. */
  get leaksMatter(): boolean {
    return this.#check.real.backend;
  }

  async run(sequence: ResourceCase, mode: Mode): Promise<Trial> {
    const outcome = await this.#run(sequence, mode);
    const hang = outcome.sightings.find(isHang);
    if (hang && isCostly(sequence)) {
      const cheap = withoutCost(sequence);
      const again = await this.#run(cheap, { ...mode, impatient: false });
      if (again.sightings.some(isHang)) return { ...again, sequence: cheap };
      const others = outcome.sightings.filter((sighting) => sighting !== hang);
      for (const object of hang.unknownCreates ?? []) {
        this.#report.notes.push(`A create was ended for the time or memory that its config asked for: ${object}`);
      }
      return { ...outcome, sightings: others, sequence, slowStep: hang.step };
    }
    return { ...(await this.#acrossHandover(sequence, outcome, mode)), sequence };
  }

  close(): Promise<void> {
    return this.#crowd.close();
  }

  async #run(sequence: ResourceCase, mode: Mode): Promise<Outcome> {
    const { real, options } = this.#check;
    const shared = real.backend && !options.validateOnly;
    const outcome = await this.#crowd.run(sequence, {
      ...mode,
      alone: shared && (mode.alone || this.#literal(sequence)),
    });
    if (outcome.leaked && this.leaksMatter) this.#leaks++;
    return outcome;
  }

  /** What goes wrong after a handover is the candidate's doing only if the release gets through the same steps. */
  async #acrossHandover(sequence: ResourceCase, outcome: Outcome, mode: Mode): Promise<Outcome> {
    const handover = sequence.steps.findIndex(({ op }) => op === "handover");
    const refused = outcome.results.filter(({ step, stage }) => step > handover && stage);
    const suspect = ({ step, severity }: Sighting): boolean => step > handover && severity === "error";
    if (handover < 0 || (refused.length === 0 && !outcome.sightings.some(suspect))) return outcome;

    const steps = sequence.steps.map((step) => (step.op === "handover" ? ({ op: "refresh" } as const) : step));
    const release = await this.#run({ ...sequence, steps }, mode);
    const shares = ({ rule, step }: Sighting): boolean =>
      release.sightings.some((other) => !other.ofCandidate && other.rule === rule && other.step === step);
    const sightings = outcome.sightings.filter((sighting) => !suspect(sighting) || !shares(sighting));
    for (const { step, stage, errors } of refused) {
      if (!release.results.some((result) => result.step === step && result.state !== null)) continue;
      const message = `After the handover the candidate fails at ${stage}, where the release succeeds`;
      const finding = plainFinding("shadow-mismatch", sequence.resource, message, {
        cause: `${stage} after handover`,
        output: formatDiagnostics(errors),
      });
      sightings.push({ ...finding, step, ofCandidate: true });
    }
    return { ...outcome, sightings };
  }
}
