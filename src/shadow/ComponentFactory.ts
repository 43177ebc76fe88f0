import type { Provider } from "../provider/Provider.ts";
import type { Provisioner } from "../provider/Provisioner.ts";
import type { Pair } from "./Pair.ts";
import { providerPair } from "./providerPair.ts";
import { provisionerPair } from "./provisionerPair.ts";
import type { Mutation, ShadowError } from "./ShadowError.ts";

/** Where a walk gets its providers and provisioners. `id` tells instances of one `type` apart. */
export interface Components {
  provider(type: string, id: string): Promise<Provider>;
  provisioner(type: string, id: string): Promise<Provisioner>;
}

/** One component's pair, which only the real face can bring about. */
interface Slot<T> {
  type: string;
  pair: Promise<Pair<T>>;
  /** Set until the real face has asked. */
  waiting?: { resolve(pair: Promise<Pair<T>>): void; reject(error: Error): void };
}

/**
 * Gives a real walk and a shadow walk the two sides of the same pairs. Only the real face starts anything: the shadow
 * face waits for it, and what the shadow alone asks for is a shadow error. Whoever gave `actual` closes what it starts.
 */
export class ComponentFactory {
  readonly real: Components;
  readonly shadow: Components;
  readonly #slots = new Map<string, Slot<unknown>>();
  readonly #pairs: Pair<unknown>[] = [];
  readonly #errors: ShadowError[] = [];
  #closed = false;

  constructor(actual: Components) {
    const face = (side: "real" | "shadow"): Components => ({
      provider: (type, id) =>
        this.#get(side, `provider ${id}`, type, async () => {
          const provider = await actual.provider(type, id);
          return providerPair(provider, await provider.schema());
        }),
      provisioner: (type, id) =>
        this.#get(side, `provisioner ${id}`, type, async () => provisionerPair(await actual.provisioner(type, id))),
    });
    this.real = face("real");
    this.shadow = face("shadow");
  }

  /** Says that the real walk is done. Throws if called twice. */
  close(): void {
    if (this.#closed) throw new Error("the component factory is closed already");
    this.#closed = true;
    for (const pair of this.#pairs) pair.close();
    for (const [key, slot] of this.#slots) this.#abandon(key, slot);
  }

  /** The shadow errors of every pair, in the order of their making. Throws before `close`. */
  errors(): ShadowError[] {
    if (!this.#closed) throw new Error("shadow errors can be read only after close");
    return [...this.#errors, ...this.#pairs.flatMap((pair) => pair.errors())];
  }

  mutations(): Mutation[] {
    return this.#pairs.flatMap((pair) => pair.mutations());
  }

  async #get<T>(side: "real" | "shadow", key: string, type: string, make: () => Promise<Pair<T>>): Promise<T> {
    let slot = this.#slots.get(key) as Slot<T> | undefined;
    if (!slot) {
      let waiting: Slot<T>["waiting"];
      const pair = new Promise<Pair<T>>((resolve, reject) => (waiting = { resolve, reject }));
      this.#slots.set(key, (slot = { type, pair, waiting }));
    }
    if (slot.type !== type) throw new Error(`${key} is of type "${slot.type}", and cannot also be of type "${type}"`);
    const { pair, waiting } = slot;
    if (side === "real" && waiting) {
      slot.waiting = undefined;
      waiting.resolve(make().then((made) => this.#keep(made)));
    } else if (this.#closed) this.#abandon(key, slot);
    return (await pair)[side];
  }

  #keep<T>(pair: Pair<T>): Pair<T> {
    if (this.#closed) pair.close();
    this.#pairs.push(pair);
    return pair;
  }

  #abandon(key: string, slot: Slot<unknown>): void {
    if (!slot.waiting) return;
    const message = `only the shadow asked for ${key}`;
    this.#errors.push({ method: "start", address: key, message, field: "type", path: [], actual: slot.type });
    this.#slots.delete(key);
    slot.waiting.reject(new Error(message));
  }
}
