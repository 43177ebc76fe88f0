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

/** Answers for what one instance creates: keeps it in the ledger, and sees it destroyed whatever happens. */
export class Custody {
  readonly #harness: Harness;
  readonly #secrets: Secrets;
  readonly #write: ReturnType<Harness["ledger"]["entry"]>;
  #held?: { instance: Instance; seat: Seat };
  /** Objects that a refresh denied although nobody deleted them. */
  readonly #vanished: Stored[] = [];

  constructor(harness: Harness, secrets: Secrets) {
    this.#harness = harness;
    this.#secrets = secrets;
    this.#write = harness.ledger.entry();
  }

  /** Takes charge of an instance, in place of any earlier one whose objects it has taken over. */
  hold(instance: Instance, seat: Seat): void {
    this.#held = { instance, seat };
    instance.onVanished = (stored) => this.#vanished.push(stored);
    instance.onChange = ({ objects, creating }) => this.#record([...objects, ...this.#vanished], creating);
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
      await tearDown(subject, stored, () => seat.renew()).catch((error: unknown) => {
        left.push(stored);
        const object = describe(parseStateJson(stored.json) as Value);
        this.#harness.leaks.push({ resource: subject.type, object, reason: this.#secrets.scrub(messageOf(error)) });
      });
    }
    for (const stored of this.#vanished) await deleteAsStored(subject, stored).catch(() => {});
    this.#record(left);
    return { leaked: left.length > 0, unknownCreate: creating && seat.setup.backend ? describe(creating) : undefined };
  }

  #record(objects: Stored[], config?: Value): void {
    const { instance, seat } = this.#held as { instance: Instance; seat: Seat };
    const { backend, executable, config: providerConfig, env } = seat.setup;
    // Without a backend there is nothing that could outlive the scratch directory.
    if (!backend) return;
    const { type, schema } = instance.subject;
    const creating = config ? describeObject(config, schema.block, this.#secrets) : undefined;
    this.#write({ provider: { executable, config: providerConfig, env }, type, objects, creating });
  }
}
