import type { Step } from "../config/Case.ts";
import { expandUnique } from "../config/unique.ts";
import { resolveVariables } from "../config/variables.ts";
import { Journal, type InstancePlace } from "../driver/Journal.ts";
import type { Walker, WalkSetting } from "../driver/Walker.ts";
import type { CallSubject } from "../provider/Call.ts";
import { fault, Halt, type Fault } from "../rules/Fault.ts";
import { Refusal } from "../rules/Refusal.ts";
import { RULES } from "../rules/RULES.ts";
import { allKnown } from "../values/allKnown.ts";
import { copy } from "../values/copy.ts";
import type { InputObject } from "../values/Input.ts";
import { hasUnknown, isUnknown, type ValueObject } from "../values/Value.ts";
import { changeFaults, type InputChange, type References } from "./changeFaults.ts";
import { changedInputs } from "./compare.ts";
import { DynamicDeployment, type DynamicResource } from "./DynamicDeployment.ts";
import { refreshFaults, unsettledProgram } from "./settledFaults.ts";

/** One side of a case, driven as Pulumi's engine drives it. */
export class DynamicWalk implements Walker {
  readonly journal = new Journal();
  readonly #setting: WalkSetting;
  readonly #deployment: DynamicDeployment;
  readonly #place: InstancePlace;
  readonly #remote: boolean;
  readonly #changes: (InputChange & { step: number })[] = [];
  #program: ValueObject = {};
  /** A delete has failed, or a call has hung, so nothing more is created. */
  #stuck = false;

  /** @param remote The objects live in a backend, so after a delete `read` must find nothing. */
  constructor(setting: WalkSetting, subject: CallSubject, remote: boolean) {
    this.#setting = setting;
    this.#deployment = new DynamicDeployment(setting.components.handler("provider", ""), subject, this.#report);
    this.#place = { node: subject, address: subject.address };
    this.#remote = remote;
  }

  async take(step: Step): Promise<void> {
    const { prefix, variable, renew } = this.#setting;
    const { resource } = this.#deployment;
    if (this.journal.step === 0) await renew?.();
    this.journal.ended = !(await this.#attempt(async () => {
      const config = step.op === "apply" && step.config?.[this.#place.address];
      if (config) await this.#up(resolveVariables(expandUnique(config, prefix), variable) as InputObject);
      else if (resource) await (step.op === "refresh" ? this.#refresh(resource) : this.#destroy(resource));
    }));
  }

  async finish(): Promise<void> {
    await this.#tearDown();
    // The references come after teardown, since they may have the same name as the object.
    for (const change of this.#changes) {
      this.journal.step = change.step;
      const outputs: ValueObject[] = [];
      for (const { inputs } of [change.after, change.before, change.after]) {
        const made = !this.#stuck && (await this.#reference(inputs));
        if (!made) break;
        outputs.push(made);
      }
      if (outputs.length === 3) this.#report(...changeFaults(change, outputs as References));
    }
  }

  snapshot(): Record<string, unknown> {
    return { [this.#place.address]: copy(this.#deployment.resource) };
  }

  readonly #report = (...faults: Fault[]): void => {
    for (const one of faults) this.journal.report(this.#place, one);
    this.#stuck ||= faults.some(({ rule }) => RULES[rule].hangs);
  };

  /** False if a fault or a refusal ended the work early. */
  async #attempt(work: () => Promise<unknown>): Promise<boolean> {
    try {
      return (await work(), true);
    } catch (error) {
      if (error instanceof Halt) this.#report(error.fault);
      else if (!(error instanceof Refusal)) throw error;
      return false;
    }
  }

  async #up(config: InputObject): Promise<void> {
    const deployment = this.#deployment;
    const program = allKnown(config) as ValueObject;
    const before = deployment.resource && { ...deployment.resource };
    const result = this.journal.accept(this.#place);
    try {
      const plan = await deployment.plan(program);
      if (hasUnknown(config as ValueObject)) await this.#preview(config as ValueObject);
      const { absent = false } = await deployment.apply(plan);
      const after = deployment.resource as DynamicResource;
      [this.#program, result.state] = [program, after.outputs];
      result.updated = plan.action === "update";
      if (before && plan.action === "replace") {
        if (!plan.diff.deleteBeforeReplace && !absent && before.id === after.id) await this.#survived(after);
      } else if (before && changedInputs(before.inputs, after.inputs).length > 0) {
        this.#changes.push({ step: this.journal.step, plan, before, after: { ...after }, defaulted: absent });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      Object.assign(result, { stage: error.stage, errors: error.errors });
      // A failed create or update may have been carried out in part, so nothing can be expected of the object.
      if (error.stage !== "validate" && !this.journal.expects(error.errors)) throw error;
      return;
    }
    await this.#expectSettled("pulumi up");
  }

  async #preview(config: ValueObject): Promise<void> {
    try {
      await this.#deployment.plan(config);
    } catch (error) {
      if (!(error instanceof Refusal || (error instanceof Halt && !RULES[error.fault.rule].hangs))) throw error;
      const unknown = Object.keys(config).filter((name) => isUnknown(config[name]));
      const message = "A preview fails while an input is unknown, though its final value is accepted";
      const violations = unknown.map((name) => ({ path: [name], message: "is Pulumi's marker string for unknown" }));
      this.#report(
        fault("unknown-refused", message, { violations, detail: (error as Halt).fault?.detail ?? error.message }),
      );
    }
  }

  async #expectSettled(command: string): Promise<void> {
    const plan = await this.#deployment.plan(this.#program).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const message = "check rejects the inputs that were just deployed";
      throw new Halt(fault("provider-error", message, { cause: "check", detail: error.message }));
    });
    if (plan.action !== "no-op")
      throw new Halt(unsettledProgram(plan, this.#deployment.resource as DynamicResource, command));
  }

  /** A replacement has deleted the old object under the ID that the new one has too. */
  async #survived(resource: DynamicResource): Promise<void> {
    const message =
      "A replacement has the old object's ID, so the delete that follows hits the new one. Set deleteBeforeReplace";
    const read = await this.#deployment.read({ ...resource });
    // Without a read nothing shows whether the delete goes by the ID.
    if (read === "unsaid")
      this.#report(fault("pulumi-lost-object", message, { severity: "warning", cause: "replace" }));
    if (read !== "gone") return;
    this.#deployment.forget(resource);
    this.#setting.disown(resource.owner);
    throw new Halt(fault("pulumi-lost-object", message, { cause: "replace", action: "replace" }));
  }

  async #refresh(resource: DynamicResource): Promise<void> {
    const before = { ...resource };
    if ((await this.#deployment.read(resource)) === "gone") {
      const message = "read returns no ID for an object that exists, so a refresh drops it from the state";
      throw new Halt(fault("pulumi-lost-object", message, { cause: "read" }));
    }
    const diff = await this.#deployment.diff(resource, before.inputs);
    this.#report(...refreshFaults(before, resource, diff));
    await this.#expectSettled("pulumi refresh");
  }

  async #destroy(resource: DynamicResource): Promise<void> {
    await this.#deployment.delete(resource);
    if (this.#remote && (await this.#deployment.read({ ...resource })) === "found")
      throw new Halt(fault("destroy-incomplete", "After delete, read still finds the object"));
  }

  async #reference(inputs: ValueObject): Promise<ValueObject | undefined> {
    const { faults } = this.journal;
    const known = faults.length;
    let outputs: ValueObject | undefined;
    await this.#attempt(
      async () => ({ outputs } = await this.#deployment.apply({ action: "create", inputs, diff: {} })),
    );
    await this.#tearDown();
    // No step of the case is this create, so its faults are left to a case that starts with it.
    faults.push(...faults.splice(known).filter(({ rule }) => RULES[rule].hangs));
    return outputs;
  }

  /** Deletes each object once. What resists is left to the run's cleanup. */
  async #tearDown(): Promise<void> {
    const deployment = this.#deployment;
    for (const resource of [...deployment.alive].reverse()) {
      await this.#attempt(() => this.#destroy(resource));
      this.#stuck ||= deployment.alive.has(resource);
      deployment.forget(resource);
    }
  }
}
