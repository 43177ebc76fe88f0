import { setTimeout as sleep } from "node:timers/promises";
import { Instance } from "../../lifecycle/Instance.ts";
import type { Plan } from "../../lifecycle/planChange.ts";
import { Refusal } from "../../lifecycle/Refusal.ts";
import { perpetualDiff, replan, type Replan } from "../../lifecycle/replan.ts";
import { handedTo, type Stored } from "../../lifecycle/Stored.ts";
import { subjectOf } from "../../lifecycle/Subject.ts";
import { fault, Halt, type Fault } from "../../rules/Fault.ts";
import type { ValueObject } from "../../values/Value.ts";
import type { Setting, Side } from "./Setting.ts";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;

/** A config as the plan sees it, and as the apply does. They are one object if it has no unknowns. */
export interface Config {
  planned: ValueObject;
  known: ValueObject;
}

/** The commands that a user of core would run on one instance: plan, apply, plan again, destroy. */
export class Commands {
  readonly instance: Instance;
  rereads = 0;
  readonly #setting: Setting;
  readonly #side: Side;

  /** @param stored An object that another release made. */
  constructor(setting: Setting, side: Side, onExcused: (fault: Fault) => void, stored: Stored | null = null) {
    const subject = { ...subjectOf(side.provider, side.schema, setting.type, `${setting.type}.this`), onExcused };
    this.instance = new Instance(subject, stored && handedTo(subject.schema, stored));
    this.#setting = setting;
    this.#side = side;
    side.hold?.(this.instance);
  }

  /** Starts a command, which in core has a process of its own. */
  async next(): Promise<void> {
    if (!this.#side.renew) return;
    await this.#side.renew();
    this.instance.forget();
  }

  /** Runs `act` on the config with its unknowns. If that is refused though the known config is not, that is a fault. */
  async withUnknowns<T>({ planned, known }: Config, act: (config: ValueObject) => Promise<T>): Promise<T> {
    try {
      return await act(planned);
    } catch (error) {
      if (!(error instanceof Refusal && error.ofConfig) || planned === known) throw error;
      await act(known);
      const violations = error.errors.map(({ path, summary }) => ({ path, message: summary }));
      const message = `A config that is accepted when known is refused at ${error.stage} while a value is unknown`;
      throw new Halt(
        fault("unknown-refused", message, {
          violations,
          cause: error.stage,
          words: error.errors[0]?.summary,
          detail: error.message,
        }),
      );
    }
  }

  /** Refreshes and plans in the command that has been started. */
  async plan(config: Config): Promise<Plan> {
    if (!this.instance.refreshed) await this.instance.refresh();
    return this.withUnknowns(config, (one) => this.instance.plan(one));
  }

  async apply(plan: Plan, config: ValueObject, createBeforeDestroy?: boolean): Promise<void> {
    if (plan.action === "no-op") return;
    await this.next();
    await this.instance.apply(plan, config, { createBeforeDestroy });
  }

  /** Plans a config that has just been applied, without a refresh and with one. */
  async replan(config: ValueObject): Promise<Replan> {
    const { stored } = this.instance;
    await this.next();
    return this.reread(
      async (again) => (again && this.instance.restore(stored), replan(this.instance, config)),
      ({ unrefreshed, refreshed }) => refreshed.action === "no-op" || unrefreshed.action !== "no-op",
    );
  }

  /** Applies a plan that should have been empty, and says whether that settles it. */
  async settles({ refreshed }: Replan, config: ValueObject): Promise<boolean> {
    await this.apply(refreshed, config);
    return !perpetualDiff(this.instance.subject.schema.block, await this.replan(config));
  }

  /** Destroys the object. For one that lives in a backend, gives a fault if a refresh still finds it. */
  async destroy(): Promise<Fault | undefined> {
    if (this.instance.holdings.objects.length === 0) return undefined;
    await this.next();
    if (!this.instance.refreshed) await this.instance.refresh();
    const { stored } = this.instance;
    const plan = await this.instance.planDestroy();
    await this.next();
    await this.instance.destroy(plan);
    if (!this.#setting.options.remote || !stored) return undefined;
    await this.next();
    const state = await this.reread(
      () => new Instance(this.instance.subject, stored).refresh(),
      (found) => found === null,
    );
    if (state === null) return undefined;
    // It is still ours to get rid of.
    this.instance.restore(stored);
    return fault(
      "destroy-incomplete",
      "After a destroy that succeeded, a refresh of the old state still finds the object",
    );
  }

  /** Reads until the answer is `good`, as often as the user allows for a backend that lags. */
  async reread<T>(read: (again: boolean) => Promise<T>, good: (answer: T) => boolean): Promise<T> {
    for (let count = 0; ; count++, this.rereads++) {
      const last = count >= this.#setting.rereads;
      try {
        const answer = await read(count > 0);
        if (last || good(answer)) return answer;
      } catch (error) {
        if (last || !(error instanceof Refusal && error.stage === "refresh")) throw error;
      }
      await this.#setting.outside(() => sleep(Math.min(FIRST_PAUSE_MS * 2 ** count, LONGEST_PAUSE_MS)));
      await this.next();
    }
  }
}
