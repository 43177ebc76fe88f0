import type { Instance } from "../lifecycle/Instance.ts";
import type { Stored } from "../lifecycle/Stored.ts";
import { deleteAsStored, tearDown } from "../lifecycle/tearDown.ts";
import { parseStateJson } from "../values/stateJson.ts";
import { messageOf } from "../values/UsageError.ts";
import type { Value, ValueObject } from "../values/Value.ts";
import type { Block } from "../values/Schema.ts";
import type { Harness } from "./Harness.ts";
import type { Seat } from "./Seat.ts";
import type { Secrets } from "./Secrets.ts";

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
  #held?: Holder;
  /** The release that made the object before a handover, while that object lasts. */
  #maker?: Holder;
  /** Objects that a refresh denied although nobody deleted them. */
  #vanished: Stored[] = [];

  constructor(harness: Harness, secrets: Secrets, rank?: number) {
    this.#harness = harness;
    this.#rank = rank;
    this.#secrets = secrets;
    this.#write = harness.ledger.entry();
  }

  /** Takes charge of an instance, in place of any earlier one whose objects it has taken over. */
  hold(instance: Instance, seat: Seat): void {
    this.#maker = this.#held;
    this.#held = { instance, seat };
    instance.onVanished = (stored) => this.#vanished.push(stored);
    instance.onChange = ({ objects, creating }) => {
      if (creating) this.#maker = undefined;
      // A re-read goes back to the state that was denied.
      this.#vanished = this.#vanished.filter((gone) => !objects.some(({ json }) => json === gone.json));
      this.#record([...objects, ...this.#vanished], creating);
    };
  }

  /**
   * Destroys whatever is left. What resists is added to the harness's leaks and stays in the ledger. Resolves to the
   * config of a create that never answered, if there was one and it may have reached a backend.
   */
  async release(): Promise<{ leaked: boolean; unknownCreate?: string }> {
    if (!this.#held) return { leaked: false };
    const { instance, seat } = this.#held;
    const subject = { ...instance.subject, provider: seat.unstoppable };
    const { objects, creating } = instance.holdings;
    const describe = (value: Value): string => describeObject(value, subject.schema.block, this.#secrets);
    const left: Stored[] = [];
    for (const stored of objects) {
      await this.#tearDown(stored).catch((error: unknown) => {
        // A plugin without a backend keeps nothing outside its scratch directory, which is emptied anyway.
        if (!seat.setup.backend && seat.setup.executable) return;
        left.push(stored);
        const object = describe(parseStateJson(stored.json) as Value);
        this.#harness.leaks.push({ resource: subject.type, object, reason: this.#secrets.scrub(messageOf(error)) });
      });
    }
    for (const stored of this.#vanished) await deleteAsStored(subject, stored).catch(() => {});
    this.#record(left);
    const unknownCreate = creating && seat.setup.backend ? describe(creating) : undefined;
    if (unknownCreate) {
      this.#harness.unknownCreates.push({
        resource: subject.type,
        object: unknownCreate,
        reason: "its create gave no usable answer",
      });
    }
    return { leaked: left.length > 0, unknownCreate };
  }

  /** What a candidate cannot get rid of, the release that made it may. */
  async #tearDown(stored: Stored): Promise<void> {
    const by = ({ instance, seat }: Holder, object: Stored): Promise<void> =>
      tearDown({ ...instance.subject, provider: seat.unstoppable }, object, () => seat.renew());
    try {
      await by(this.#held as Holder, stored);
    } catch (error) {
      if (!this.#maker?.instance.stored) throw error;
      await by(this.#maker, this.#maker.instance.stored);
    }
  }

  #record(objects: Stored[], config?: Value): void {
    const { instance, seat } = this.#held as Holder;
    const { backend, executable, config: providerConfig, env } = seat.setup;
    // Without a backend there is nothing that could outlive the scratch directory.
    if (!backend) return;
    const { type, schema } = instance.subject;
    const creating = config ? describeObject(config, schema.block, this.#secrets) : undefined;
    this.#write({ provider: { executable, config: providerConfig, env }, type, objects, creating, rank: this.#rank });
  }
}
