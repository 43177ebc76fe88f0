import { nodesOf, type Case } from "../config/Case.ts";
import { nameOf } from "../config/NodeName.ts";
import type { PlacedFault } from "../driver/Journal.ts";
import { noCounts, type Walker, type WalkSetting } from "../driver/Walker.ts";
import type { Target } from "../provider/Reply.ts";
import { RULES } from "../rules/RULES.ts";
import { mutationFaults, shadowFaults } from "../rules/twinFaults.ts";
import type { Secrets } from "../runtime/Secrets.ts";
import type { Worker } from "../runtime/Worker.ts";
import { UnmatchedCall } from "../shadow/CallLog.ts";
import { ComponentFactory } from "../shadow/ComponentFactory.ts";
import type { ShadowError } from "../shadow/ShadowError.ts";
import { equal } from "../values/equal.ts";
import { groupBy } from "../values/groupBy.ts";
import { RealSide } from "./RealSide.ts";
import type { Sighting } from "./RunResult.ts";
import { candidateOf } from "./setUpSides.ts";
import type { Testbed } from "./Testbed.ts";
import { toFinding } from "./toFinding.ts";

/** What a walk does between two comparisons of the sides. */
export type WalkCommand<W> = (walker: W) => Promise<unknown>;

/** Runs a command, and gives by address what the other side must also come to. */
async function traced<W extends Walker>(command: WalkCommand<W>, walker: W): Promise<Record<string, unknown>> {
  const first = walker.journal.faults.length;
  await command(walker);
  const trace = walker.snapshot();
  for (const { address, rule } of walker.journal.faults.slice(first)) trace[address] = [trace[address], rule];
  return trace;
}

/** One life of a case: commands on the real side; then cleanup; then the same commands on the replay twin. */
export class Session<W extends Walker = Walker> {
  readonly real: RealSide;
  readonly walker: W;
  readonly #testbed: Testbed<W>;
  readonly #case: Case;
  readonly #factory: ComponentFactory;
  readonly #setting: WalkSetting;
  readonly #done: { command: WalkCommand<W>; trace: Record<string, unknown> }[] = [];
  #isComplete = true;
  #isClosed = false;

  /** @param fresh Each command has processes of its own, as in core. */
  constructor(
    testbed: Testbed<W>,
    worker: Worker,
    sequence: Case,
    { fresh, secrets }: { fresh?: boolean; secrets?: Secrets },
  ) {
    const real = (this.real = new RealSide(testbed, worker, sequence, secrets));
    this.#testbed = testbed;
    this.#case = sequence;
    this.#factory = new ComponentFactory(real.component, real.onMask);
    this.#setting = {
      components: this.#factory.real,
      prefix: real.prefix,
      variable: testbed.harness.variable,
      renew: fresh ? () => worker.renew() : undefined,
      counts: real.countsOf,
      pause: real.pause,
      disown: real.cleanup.disown,
    };
    this.walker = testbed.driver.walker(sequence, this.#setting, real);
  }

  /** Runs a command on the real side. Throws `Stopped` if a limit or an interrupt cuts it short. */
  async do(command: WalkCommand<W>): Promise<void> {
    const wasComplete = this.#isComplete;
    this.#isComplete = false;
    this.#done.push({ command, trace: await traced(command, this.walker) });
    this.#isComplete = wasComplete;
  }

  /** Ends the call log. Later calls have no twin. */
  close(): void {
    if (!this.#isClosed) this.#factory.close();
    this.#isClosed = true;
  }

  release(): Promise<void> {
    this.close();
    return this.real.release();
  }

  /** After `release`, walks the log again and gives what the twins have found: no shadow error goes unread. */
  async verdict(): Promise<PlacedFault[]> {
    const { harness, driver, providers } = this.#testbed;
    // A provider that has been asked to stop may answer anything.
    if (harness.limits.stopped === "interrupted") return [];
    const hasTwin = [...providers.values()].some(({ twin }) => twin !== "none");
    // A walk that was cut short cannot be followed.
    const ends = hasTwin && this.#isComplete ? await this.#replay() : [];
    const [errors, mutations] = [
      hasTwin ? [...this.#factory.errors(this.#isComplete), ...ends] : [],
      this.#factory.mutations(),
    ];
    const { configuration, steps, focus } = this.#case;
    return [...groupBy([...errors, ...mutations], ({ type }) => type)].flatMap(([type, [first]]) => {
      const own = <T extends Target>(all: T[]): T[] => all.filter((one) => one.type === type);
      const { address } = first as Target;
      const [node = focus ?? (Object.keys(configuration)[0] as string)] =
        nodesOf(this.#case).find(([one]) => address === one || address.startsWith(`${one}[`)) ?? [];
      const faults = [...shadowFaults(own(errors)), ...(driver.mutationFaults ?? mutationFaults)(own(mutations))];
      return faults.map((found) => ({ ...found, node, address, step: steps.length }));
    });
  }

  /** A fault as it may be shown. */
  sighting(found: PlacedFault): Sighting {
    const { driver, providers, options } = this.#testbed;
    const { node, address, step, halts, rule } = found;
    const { type, block, provider, place } = driver.facts(this.#case, node, step);
    const finding = (driver.toFinding ?? toFinding)(found, type, this.real.secrets, block);
    const { ofConfiguration, losesCreates, hangs } = RULES[rule];
    const unknownCreates =
      losesCreates && found.severity === "error" ? this.real.cleanup.unknownCreates.get(address) : undefined;
    const isGated = !ofConfiguration && candidateOf(providers.get(provider ?? "?")) !== undefined;
    return {
      ...finding,
      ...(node !== this.#case.focus && { message: `${address}${place ? ` (${place})` : ""}: ${finding.message}` }),
      ...(found.excused && options.strict && { severity: "error" }),
      unknownCreates,
      address,
      node,
      step,
      // A provider's fault is one for its type, and a configuration's one for its node. A dry run gives every error.
      site: options.dryRun && halts ? address : ofConfiguration ? node : type,
      side: !isGated ? undefined : found.ofCandidate ? "candidate" : "release",
      halts,
      slow: hangs ?? found.slow,
    };
  }

  /** Runs the real side's commands on the shadow, and gives the places where the first one that ends otherwise does. */
  async #replay(): Promise<ShadowError[]> {
    const { renew } = this.#setting;
    const setting = {
      ...this.#setting,
      components: this.#factory.shadow,
      renew: renew && (async () => {}),
      counts: noCounts,
      disown() {},
    };
    const shadow = this.#testbed.driver.walker(this.#case, setting, this.real, this.walker);
    try {
      for (const { command, trace: expected } of this.#done) {
        const trace = await traced(command, shadow);
        if (equal(trace, expected)) continue;
        const message = "the walks ended with another plan, state or fault";
        return Object.keys({ ...expected, ...trace })
          .filter((address) => !equal(expected[address], trace[address]))
          .map((address) => ({
            method: "walk",
            type: nameOf(address.split("[")[0]!).type,
            address,
            field: "state",
            path: [],
            message,
          }));
      }
    } catch (error) {
      // The log has made a shadow error of it.
      if (!(error instanceof UnmatchedCall)) throw error;
    }
    return [];
  }
}
