import type { Node } from "../config/Configuration.ts";
import type { Stored } from "../driver/Keeper.ts";
import type { Owner } from "../provider/Call.ts";
import { configErrors } from "../provider/configErrors.ts";
import type { ReplyOf } from "../provider/METHODS.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import type { Carried, ObjectState } from "../provider/Reply.ts";
import { fault, Halt } from "../rules/Fault.ts";
import type { Plan } from "../rules/planChanges.ts";
import { accepted } from "../rules/Refusal.ts";
import { equal } from "../values/equal.ts";
import { hasUnknown, isUnknown, type Value, type ValueObject } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { judgeFinalPlan, judgeResult } from "./judgeResult.ts";
import { importObject, loadObject, refreshObject } from "./loadObject.ts";
import { planChange, planDestroy } from "./planChange.ts";
import { send, type Subject } from "./Subject.ts";
import { toStored } from "./toStored.ts";

/**
 * One resource instance, driven as core drives it. Its methods throw a `Halt` where core would find a rule broken, a
 * `Refusal` for the provider's ordinary errors and a `ProviderFailure`. Its state is right whatever they throw.
 */
export class Instance {
  subject: Subject;
  /** The value that the provider last gave for the current object. Null if there is none, or it is not loaded yet. */
  value: Value = null;
  /** The old objects of create-before-destroy replacements, until they are deleted. */
  deposed: Instance[] = [];
  /** Where its config's changes are to be ignored. */
  ignored?: Node["ignoreChanges"];
  #stored: Stored | null;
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

  /** Says that the provider is a new process, which has validated and loaded nothing. */
  forget(): void {
    this.#validated = [];
    this.#loaded = this.#refreshed = this.#gone = undefined;
    for (const old of this.deposed) old.forget();
  }

  /** Goes back to an earlier state, as a plan does that is not saved. */
  restore(stored: Stored | null): void {
    this.#loaded = this.#refreshed = this.#gone = undefined;
    this.#stored = stored;
  }

  taint(): void {
    this.#stored &&= { ...this.#stored, tainted: true };
  }

  async validate(config: ValueObject): Promise<void> {
    if (this.#validated.some((known) => equal(known, config))) return;
    accepted("validate", { diagnostics: configErrors(this.subject.block, config) });
    accepted("validate", await send(this.subject, "validate", { config }));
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
    this.#adopt(object);
    if (object.state === null) this.#gone = object;
    return this.value;
  }

  async import(id: string): Promise<void> {
    this.#adopt(await importObject(this.subject, id));
  }

  /** Plans against the object as last refreshed or, if it has not been, as stored. A tainted one is always replaced. */
  async plan(config: ValueObject, replace = this.#stored?.tainted): Promise<Plan> {
    const object = this.#refreshed ?? (await this.load()) ?? this.#gone ?? null;
    await this.validate(config);
    if (!object || !this.#stored || !replace) return planChange(this.subject, object, config, this.ignored);
    return { ...(await planChange(this.subject, null, config)), action: "replace", prior: object.state };
  }

  /**
   * Carries out a saved plan, all but its delete. `config` is the same config, now wholly known. An object that is to
   * be replaced and is still there is deposed. `owner` stands for the new one.
   */
  async apply(plan: Plan, config: ValueObject, owner?: Owner): Promise<void> {
    if (plan.action === "no-op") return;
    const old = plan.action === "replace" && this.#stored ? new Instance(this.subject, this.#stored) : undefined;
    if (old) this.deposed.push(old);
    if (plan.action !== "update") {
      this.#store(null);
      this.subject = { ...this.subject, owner };
    }
    const object = await this.load();
    await this.validate(config);
    const final = await planChange(this.subject, object, config, this.ignored);
    judgeFinalPlan(this.subject, plan, final);
    try {
      if (final.action !== "no-op") await this.#applyCall(final.prior, final.planned, config, final);
    } finally {
      // Core restores the old object after a create that made nothing, but not after a final plan that failed.
      if (old && !this.#stored) [this.subject, this.#stored] = [this.deposed.pop()!.subject, old.stored];
    }
  }

  /** Plans a destroy. Undefined if there is no object. */
  async planDestroy(): Promise<Carried | undefined> {
    const object = this.#refreshed ?? (await this.load());
    return object ? planDestroy(this.subject, object) : undefined;
  }

  /** Deletes the current object. Without a saved plan it plans first. */
  async destroy(plan?: Carried): Promise<void> {
    const carried = plan ?? (await this.planDestroy());
    const object = await this.load();
    if (object && carried) await this.#applyCall(object.state, null, null, carried);
  }

  async destroyDeposed(): Promise<void> {
    for (; this.deposed[0]; this.deposed.shift()) await this.deposed[0].destroy();
  }

  async #applyCall(prior: Value, planned: Value, config: Value, { private: bytes, identity }: Carried): Promise<void> {
    const stage = prior === null ? "create" : config === null ? "destroy" : "update";
    let result: ReplyOf<"apply"> | undefined;
    try {
      result = await send(this.subject, "apply", { prior, planned, config, private: bytes, identity });
      judgeResult(this.subject, stage, planned, result);
    } catch (error) {
      if (error instanceof ProviderFailure) result = error.partial as typeof result;
      // With an error, a result that is null, or would be stored as null, leaves the prior object in place.
      if (result && result.state !== null && !isUnknown(result.state))
        this.#store(result, stage === "create" || undefined);
      throw error;
    }
    this.#store(result);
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
      this.#stored = object && object.state !== null ? toStored(this.subject.schema, object, tainted) : null;
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      throw new Halt(
        fault("invalid-object", `The provider returned an object that cannot be stored: ${error.message}`),
      );
    }
  }
}
