import { configErrors } from "../provider/configErrors.ts";
import type { Carried, ObjectState } from "../provider/Provider.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { fault, Halt } from "../rules/Fault.ts";
import { equal } from "../values/equal.ts";
import { hasUnknown, isUnknown, type Value, type ValueObject } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { judgeFinalPlan, judgeResult } from "./judgeResult.ts";
import { importObject, loadObject, refreshObject } from "./loadObject.ts";
import { planChange, planDestroy, type Plan } from "./planChange.ts";
import { accepted } from "./Refusal.ts";
import { toStored, type Stored } from "./Stored.ts";
import type { Subject } from "./Subject.ts";

/** What an instance has in the world: its objects, and the config of a create that has not answered. */
export interface Holdings {
  objects: Stored[];
  creating?: Value;
}

/**
 * One resource instance, driven as core drives it. Its methods throw a `Halt` where core would find a rule broken, a
 * `Refusal` for the provider's ordinary errors and a `ProviderFailure`. Its state is right whatever they throw.
 */
export class Instance {
  readonly subject: Subject;
  /** The value that the provider last gave for the current object. Null if there is none, or it is not loaded yet. */
  value: Value = null;
  /** Called before each create and after each change, for the ledger. */
  onChange?: (holdings: Holdings) => void;
  /** Called when a refresh finds that the object is gone. */
  onVanished?: (stored: Stored) => void;
  #stored: Stored | null;
  /** The old object of a create-before-destroy replacement, until it is deleted. */
  #deposed: Stored | null = null;
  #creating?: Value;
  // What this process has answered already. Core would ask again in each command; once per process is enough.
  #validated: Value[] = [];
  #loaded?: ObjectState;
  #refreshed?: ObjectState;
  /** The reply of a refresh that found nothing. Core hands what it carries to the plan of the create. */
  #gone?: ObjectState;

  constructor(subject: Subject, stored: Stored | null = null) {
    this.subject = subject;
    this.#stored = stored;
  }

  get stored(): Stored | null {
    return this.#stored;
  }

  /** True if this process has refreshed the object since it last changed. */
  get refreshed(): boolean {
    return this.#refreshed !== undefined;
  }

  get holdings(): Holdings {
    return { objects: [this.#stored, this.#deposed].filter((stored) => stored !== null), creating: this.#creating };
  }

  /** Says that the provider is a new process, which has validated and loaded nothing. */
  forget(): void {
    this.#validated = [];
    this.#loaded = this.#refreshed = this.#gone = undefined;
  }

  /** Goes back to an earlier state, as a plan does that is not saved. */
  restore(stored: Stored | null): void {
    this.#loaded = this.#refreshed = this.#gone = undefined;
    this.#keep(stored);
  }

  taint(): void {
    if (this.#stored) this.#keep({ ...this.#stored, tainted: true });
  }

  async validate(config: ValueObject): Promise<void> {
    if (this.#validated.some((known) => equal(known, config))) return;
    const { provider, type, address, schema } = this.subject;
    accepted("validate", { diagnostics: configErrors(schema.block, config) });
    accepted("validate", await provider.validate({ type, address, config }));
    this.#validated = [config, ...this.#validated.slice(0, 2)];
  }

  /** The stored object after the provider has upgraded it. */
  async load(): Promise<ObjectState | null> {
    if (this.#stored && !this.#loaded) {
      const loaded = await loadObject(this.subject, this.#stored);
      this.#store(loaded);
      this.#loaded = loaded;
    }
    return this.#stored ? (this.#loaded as ObjectState) : null;
  }

  /** Refreshes and stores the object. Null if there is none, or no longer. */
  async refresh(): Promise<Value> {
    this.#gone = undefined;
    const loaded = await this.load();
    if (!loaded) return null;
    const object = await refreshObject(this.subject, loaded);
    if (object.state === null) this.onVanished?.(this.#stored as Stored);
    this.#adopt(object);
    if (object.state === null) this.#gone = object;
    return this.value;
  }

  async import(id: string): Promise<void> {
    this.#adopt(await importObject(this.subject, id));
  }

  /** Plans against the object as last refreshed or, if it has not been, as stored. */
  async plan(config: ValueObject): Promise<Plan> {
    const object = this.#refreshed ?? (await this.load()) ?? this.#gone ?? null;
    await this.validate(config);
    if (!object || !this.#stored?.tainted) return planChange(this.subject, object, config);
    return { ...(await planChange(this.subject, null, config)), action: "replace", prior: object.state };
  }

  /** Carries out a saved plan. `config` is the same config, now wholly known. */
  async apply(plan: Plan, config: ValueObject, { createBeforeDestroy = false } = {}): Promise<void> {
    if (plan.action === "no-op") return;
    const deposing = plan.action === "replace" && createBeforeDestroy;
    if (deposing) {
      await this.#destroyDeposed();
      this.#deposed = this.#stored;
      this.#store(null);
    } else if (plan.action === "replace") await this.destroy({ private: plan.private, identity: null });
    const final = await this.#finalPlan(plan, config);
    try {
      if (final.action !== "no-op") await this.#applyCall(final.prior, final.planned, config, final);
    } finally {
      // Core restores the old object after a create that made nothing, but not after a final plan that failed.
      if (deposing && !this.#stored) {
        const old = this.#deposed;
        this.#deposed = null;
        this.#keep(old);
      }
    }
    await this.#destroyDeposed();
  }

  /** Plans a destroy. Undefined if there is no object. */
  async planDestroy(): Promise<Carried | undefined> {
    const object = this.#refreshed ?? (await this.load());
    return object ? planDestroy(this.subject, object) : undefined;
  }

  /** Deletes the object, and one that a failed replacement left deposed. Without a saved plan it plans first. */
  async destroy(plan?: Carried): Promise<void> {
    await this.#destroyDeposed();
    const carried = plan ?? (await this.planDestroy());
    const object = await this.load();
    if (object && carried) await this.#applyCall(object.state, null, null, carried);
  }

  async #destroyDeposed(): Promise<void> {
    if (!this.#deposed) return;
    await new Instance(this.subject, this.#deposed).destroy();
    this.#deposed = null;
    this.onChange?.(this.holdings);
  }

  async #finalPlan(saved: Plan, config: ValueObject): Promise<Plan> {
    const object = saved.action === "update" ? await this.load() : null;
    await this.validate(config);
    const final = await planChange(this.subject, object, config);
    judgeFinalPlan(this.subject, saved, final);
    return final;
  }

  async #applyCall(prior: Value, planned: Value, config: Value, { private: bytes, identity }: Carried): Promise<void> {
    const { provider, type, address } = this.subject;
    const stage = prior === null ? "create" : config === null ? "destroy" : "update";
    if (stage === "create") this.#announce(config);
    let result: ObjectState | undefined;
    try {
      const reply = await provider.apply({ type, address, prior, planned, config, private: bytes, identity });
      result = reply;
      judgeResult(this.subject, stage, planned, reply);
    } catch (error) {
      const unanswered = !result && error instanceof ProviderFailure && !error.partial;
      result ??= error instanceof ProviderFailure ? error.partial : undefined;
      // With an error, a result that is null, or would be stored as null, leaves the prior object in place.
      if (result && result.state !== null && !isUnknown(result.state))
        this.#store(result, stage === "create" || undefined);
      if (!unanswered) this.#announce(undefined);
      throw error;
    }
    this.#creating = undefined;
    this.#store(result);
  }

  #announce(creating: Value | undefined): void {
    this.#creating = creating;
    this.onChange?.(this.holdings);
  }

  /** Stores what a read gave. The plan that follows takes it as it is; an apply loads it again if it is new. */
  #adopt(object: ObjectState): void {
    const loaded = this.#loaded;
    this.#store(object);
    if (!this.#stored) return;
    this.#refreshed = object;
    if (loaded && equal(loaded.state, object.state)) this.#loaded = object;
  }

  #store(object: ObjectState | null, tainted = this.#stored?.tainted ?? false): void {
    this.#loaded = this.#refreshed = this.#gone = undefined;
    this.value = object?.state ?? null;
    try {
      if (object && hasUnknown(object.identity)) throw new ValueError("its identity is unknown");
      this.#keep(object && object.state !== null ? toStored(this.subject.schema, object, tainted) : null);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      throw new Halt(
        fault("invalid-object", `The provider returned an object that cannot be stored: ${error.message}`),
      );
    }
  }

  #keep(stored: Stored | null): void {
    const changed = stored === null || !equal(stored, this.#stored);
    this.#stored = stored;
    if (changed) this.onChange?.(this.holdings);
  }
}
