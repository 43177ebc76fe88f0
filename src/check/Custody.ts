import type { Instance } from "../lifecycle/Instance.ts";
import type { Stored } from "../lifecycle/Stored.ts";
import { tearDown } from "../lifecycle/tearDown.ts";
import type { Block } from "../values/Schema.ts";
import { parseStateJson } from "../values/stateJson.ts";
import { messageOf } from "../values/UsageError.ts";
import type { Value, ValueObject } from "../values/Value.ts";
import type { Harness } from "./Harness.ts";
import type { Held } from "./Ledger.ts";
import type { Seat } from "./Seat.ts";
import type { Secrets } from "./Secrets.ts";

/** How many of an object's past states are kept, to find it by if its last one is wrong. */
const EARLIER_STATES = 3;

/** An object or config as it may be listed: what identifies it first, and nothing that is unset. */
export function describeObject(value: Value, block: Block, secrets: Secrets): string {
  const { id = null, name = null, ...rest } = value as ValueObject;
  const set = Object.entries({ id, name, ...rest }).filter(([, one]) => one !== null);
  return secrets.show(Object.fromEntries(set), block);
}

interface Holder {
  instance: Instance;
  seat: Seat;
}

/** Answers for what one instance creates: keeps it in the ledger, and sees it destroyed whatever happens. */
export class Custody {
  readonly #harness: Harness;
  readonly #secrets: Secrets;
  readonly #rank?: number;
  readonly #write: ReturnType<Harness["ledger"]["entry"]>;
  #holder?: Holder;
  /** The release that made the object before a handover, while that object lasts. */
  #maker?: Holder;
  /** The last few states of the current object, oldest first. */
  #history: Stored[] = [];
  /** Objects that a refresh denied although nobody deleted them. */
  #vanished: Held[] = [];

  /** @param rank The instance's place in its stack's order, if it is in one. */
  constructor(harness: Harness, secrets: Secrets, rank?: number) {
    this.#harness = harness;
    this.#secrets = secrets;
    this.#rank = rank;
    this.#write = harness.ledger.entry();
  }

  /** Takes charge of an instance, in place of any earlier one whose objects it has taken over. */
  hold(instance: Instance, seat: Seat): void {
    this.#maker = this.#holder;
    this.#holder = { instance, seat };
    instance.onVanished = (stored) => this.#vanished.push(this.#withHistory(stored));
    instance.onChange = ({ objects, creating }) => {
      const { stored } = instance;
      if (creating) this.#maker = undefined;
      const others = this.#history.filter(({ json }) => json !== stored?.json);
      this.#history = stored ? [...others.slice(-EARLIER_STATES), stored] : [];
      // A re-read goes back to the state that was denied.
      this.#vanished = this.#vanished.filter((gone) => !objects.some(({ json }) => json === gone.json));
      this.#record([...this.#objects(), ...this.#vanished], creating);
    };
  }

  /**
   * Destroys whatever is left. What resists is added to the harness's leaks and stays in the ledger. Resolves to the
   * config of a create that never answered, if there was one and it may have reached a backend.
   */
  async release(): Promise<{ leaked: boolean; unknownCreate?: string }> {
    if (!this.#holder) return { leaked: false };
    const { instance, seat } = this.#holder;
    const { type: resource, schema } = instance.subject;
    const describe = (value: Value): string => describeObject(value, schema.block, this.#secrets);
    const left: Held[] = [];
    for (const held of [...this.#objects(), ...this.#vanished]) {
      await this.#tearDown(held).catch((error: unknown) => {
        // A plugin without a backend keeps nothing outside its scratch directory, which is emptied anyway.
        if ((!seat.setup.backend && seat.setup.executable) || this.#vanished.includes(held)) return;
        left.push(held);
        const object = describe(parseStateJson(held.json) as Value);
        this.#harness.leaks.push({ resource, object, reason: this.#secrets.scrub(messageOf(error)) });
      });
    }
    this.#record(left);
    const { creating } = instance.holdings;
    const object = creating && seat.setup.backend ? describe(creating) : undefined;
    if (object) this.#harness.unknownCreates.push({ resource, object, reason: "its create gave no usable answer" });
    return { leaked: left.length > 0, unknownCreate: object };
  }

  /** Destroys the current object ahead of `release`. Rejects if it resists, which is no leak yet. */
  async destroyCurrent(): Promise<void> {
    const { instance } = this.#holder as Holder;
    if (instance.stored) await this.#tearDown(this.#withHistory(instance.stored));
    instance.restore(null);
  }

  #objects(): Held[] {
    const { stored, holdings } = (this.#holder as Holder).instance;
    return holdings.objects.map((one) => (one === stored ? this.#withHistory(one) : one));
  }

  #withHistory(stored: Stored): Held {
    return { ...stored, earlier: this.#history.filter(({ json }) => json !== stored.json) };
  }

  /** What a candidate cannot get rid of, the release that made it may. */
  async #tearDown(held: Held): Promise<void> {
    const by = ({ instance, seat }: Holder, object: Held): Promise<void> =>
      tearDown({ ...instance.subject, provider: seat.unstoppable }, object, () => seat.renew(), object.earlier);
    try {
      await by(this.#holder as Holder, held);
    } catch (error) {
      if (!this.#maker?.instance.stored) throw error;
      await by(this.#maker, this.#maker.instance.stored);
    }
  }

  #record(objects: Held[], config?: Value): void {
    const { instance, seat } = this.#holder as Holder;
    const { backend, executable, config: providerConfig, env } = seat.setup;
    // Without a backend there is nothing that could outlive the scratch directory.
    if (!backend) return;
    const { type, schema } = instance.subject;
    const creating = config ? describeObject(config, schema.block, this.#secrets) : undefined;
    this.#write({ provider: { executable, config: providerConfig, env }, type, objects, creating, rank: this.#rank });
  }
}
