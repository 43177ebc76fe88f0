import { Instance } from "../../lifecycle/Instance.ts";
import type { Node } from "../../stack/Graph.ts";
import type { ValueObject } from "../../values/Value.ts";
import { Custody } from "../Custody.ts";
import type { Harness } from "../Harness.ts";
import type { Seat } from "../Seat.ts";
import type { Secrets } from "../Secrets.ts";

interface Held {
  instance: Instance;
  node: Node;
  /** The node's place in the order of the stack. */
  rank: number;
  seat: Seat;
  custody: Custody;
}

/** Updates an object back to a config, if that takes no replacement. */
async function revert({ instance, seat }: Held, config: ValueObject): Promise<void> {
  const own = new Instance({ ...instance.subject, provider: seat.unstoppable, onExcused: undefined }, instance.stored);
  own.onChange = () => instance.restore(own.stored);
  const plan = await own.plan(config);
  if (plan.action === "update") await own.apply(plan, config);
}

/** Answers for all that one sequence over a stack creates. */
export class StackCustody {
  readonly #harness: Harness;
  readonly #secrets: Secrets;
  readonly #held: Held[] = [];

  constructor(harness: Harness, secrets: Secrets) {
    this.#harness = harness;
    this.#secrets = secrets;
  }

  hold(held: Omit<Held, "custody">): void {
    const custody = new Custody(this.#harness, this.#secrets, held.rank);
    custody.hold(held.instance, held.seat);
    this.#held.push({ ...held, custody });
  }

  /**
   * Destroys what is left, dependants first, and gives the creates that never answered. A changed config can lock an
   * object or what lives in it, so once something resists, the objects are put back to their `written` configs.
   */
  async release(written: Map<Instance, ValueObject>): Promise<{ node: Node; object: string }[]> {
    const held = this.#held.splice(0).sort((a, b) => a.rank - b.rank);
    const unknownCreates = [];
    let mayRevert = written.size > 0;
    for (const { instance, node, custody } of held.toReversed()) {
      try {
        if (mayRevert && instance.stored) {
          await custody.destroyCurrent();
        }
      } catch {
        mayRevert = false;
        for (const one of held) {
          const config = one.instance.stored && written.get(one.instance);
          if (config) await revert(one, config).catch(() => {});
        }
      }
      const { unknownCreate: object } = await custody.release();
      if (object) unknownCreates.push({ node, object });
    }
    return unknownCreates;
  }
}
