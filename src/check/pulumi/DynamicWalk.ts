import type { ResourceCase } from "../../config/ResourceCase.ts";
import { errorDiagnostic } from "../../provider/Provider.ts";
import { changeFaults, type Change, type References } from "../../pulumi/changeFaults.ts";
import { changedInputs } from "../../pulumi/compare.ts";
import { Declined, Deployment, type Resource } from "../../pulumi/Deployment.ts";
import type { DynamicCall } from "../../pulumi/DynamicCall.ts";
import { perpetualDiff, refreshFaults } from "../../pulumi/settledFaults.ts";
import { fault, Halt, type Fault } from "../../rules/Fault.ts";
import { allKnown } from "../../values/allKnown.ts";
import type { InputObject } from "../../values/Input.ts";
import { messageOf } from "../../values/UsageError.ts";
import { hasUnknown, isUnknown, type ValueObject } from "../../values/Value.ts";
import { Stopped } from "../Limits.ts";
import type { StepOutcome } from "../walk/Walk.ts";

/** One walk through a case. Its calls follow from the replies alone, so that a twin can repeat it from the record. */
export class DynamicWalk {
  readonly faults: { step: number; fault: Fault }[] = [];
  readonly results: StepOutcome[] = [];
  readonly leaks: { resource: Resource; reason: string }[] = [];
  stopped = false;
  readonly #deployment: Deployment;
  readonly #remote: boolean;
  readonly #changes: (Change & { step: number })[] = [];
  #program: ValueObject = {};
  #step = 0;

  constructor(call: DynamicCall, remote: boolean) {
    this.#deployment = new Deployment(call, this.#report);
    this.#remote = remote;
  }

  async run({ steps }: ResourceCase): Promise<void> {
    try {
      await this.#attempt(async () => {
        for (const step of steps) {
          const { resource } = this.#deployment;
          if (step.op === "apply") await this.#up(step.config);
          else if (resource) await (step.op === "refresh" ? this.#refresh(resource) : this.#destroy(resource));
          this.#step++;
        }
      });
    } finally {
      this.#step = steps.length;
      await this.#tearDown();
    }
    // The references come after teardown, since they may have the same name as the object.
    for (const change of this.#changes) {
      if (this.stopped || this.leaks.length > 0 || this.faults.some((one) => one.fault.rule === "timeout")) return;
      this.#step = change.step;
      const outputs: ValueObject[] = [];
      for (const { inputs } of [change.after, change.before, change.after]) {
        const made = this.leaks.length === 0 && (await this.#reference(inputs));
        if (!made) break;
        outputs.push(made);
      }
      if (outputs.length === 3) this.#report(...changeFaults(change, outputs as References));
    }
  }

  readonly #report = (...faults: Fault[]): void => {
    for (const one of faults) this.faults.push({ step: this.#step, fault: one });
  };

  /** Resolves to whatever ended the work early. */
  async #attempt(work: () => Promise<unknown>): Promise<Error | undefined> {
    try {
      return void (await work());
    } catch (error) {
      if (error instanceof Halt) this.#report(error.fault);
      else if (error instanceof Stopped) this.stopped = true;
      else if (!(error instanceof Declined)) throw error;
      return error;
    }
  }

  async #up(config: InputObject): Promise<void> {
    const deployment = this.#deployment;
    const program = allKnown(config) as ValueObject;
    const before = deployment.resource && { ...deployment.resource };
    const result: StepOutcome = { step: this.#step, errors: [], state: null };
    this.results.push(result);
    try {
      const plan = await deployment.plan(program);
      if (hasUnknown(config as ValueObject)) await this.#preview(config as ValueObject);
      const { absent = false } = await deployment.apply(plan);
      const after = deployment.resource as Resource;
      [this.#program, result.state] = [program, after.outputs];
      if (before && plan.action === "replace") {
        if (!plan.diff.deleteBeforeReplace && !absent && before.id === after.id) await this.#survived(after);
      } else if (before && changedInputs(before.inputs, after.inputs).length > 0) {
        this.#changes.push({ step: this.#step, plan, before, after: { ...after }, defaulted: absent });
      }
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      Object.assign(result, { stage: error.stage, errors: [errorDiagnostic(error.message)] });
      // A failed create or update may have been carried out in part, so nothing can be expected of the object.
      if (error.stage === "apply") throw error;
      return;
    }
    await this.#expectSettled("pulumi up");
  }

  async #preview(config: ValueObject): Promise<void> {
    try {
      await this.#deployment.plan(config);
    } catch (error) {
      if (!(error instanceof Declined || (error instanceof Halt && error.fault.rule !== "timeout"))) throw error;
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
      if (!(error instanceof Declined)) throw error;
      const message = "check rejects the inputs that were just deployed";
      throw new Halt(fault("provider-error", message, { cause: "check", detail: error.message }));
    });
    if (plan.action !== "no-op") throw new Halt(perpetualDiff(plan, this.#deployment.resource as Resource, command));
  }

  /** A replacement has deleted the old object under the ID that the new one has too. */
  async #survived(resource: Resource): Promise<void> {
    const message =
      "A replacement has the old object's ID, so the delete that follows hits the new one. Set deleteBeforeReplace";
    const read = await this.#deployment.read({ ...resource });
    // Without a read nothing shows whether the delete goes by the ID.
    if (read === "unsaid")
      this.#report(fault("pulumi-lost-object", message, { severity: "warning", cause: "replace" }));
    if (read !== "gone") return;
    this.#deployment.forget(resource);
    throw new Halt(fault("pulumi-lost-object", message, { cause: "replace", action: "replace" }));
  }

  async #refresh(resource: Resource): Promise<void> {
    const before = { ...resource };
    if ((await this.#deployment.read(resource)) === "gone") {
      const message = "read returns no ID for an object that exists, so a refresh drops it from the state";
      throw new Halt(fault("pulumi-lost-object", message, { cause: "read" }));
    }
    const diff = await this.#deployment.diff(resource, before.inputs);
    this.#report(...refreshFaults(before, resource, diff));
    await this.#expectSettled("pulumi refresh");
  }

  async #destroy(resource: Resource): Promise<void> {
    await this.#deployment.delete(resource);
    if (this.#remote && (await this.#deployment.read({ ...resource })) === "found")
      throw new Halt(fault("destroy-incomplete", "After delete, read still finds the object"));
  }

  async #reference(inputs: ValueObject): Promise<ValueObject | undefined> {
    const known = this.faults.length;
    let outputs: ValueObject | undefined;
    try {
      await this.#attempt(
        async () => ({ outputs } = await this.#deployment.apply({ action: "create", inputs, diff: {} })),
      );
    } finally {
      await this.#tearDown();
    }
    // No step of the case is this create, so its faults are left to a case that starts with it.
    this.faults.splice(known, Infinity, ...this.faults.slice(known).filter((one) => one.fault.rule === "timeout"));
    return outputs;
  }

  async #tearDown(): Promise<void> {
    const deployment = this.#deployment;
    for (const resource of [...deployment.alive].reverse()) {
      await this.#attempt(() => this.#destroy(resource));
      if (!deployment.alive.has(resource)) continue;
      try {
        await deployment.delete(resource);
      } catch (error) {
        deployment.forget(resource);
        const read = await deployment.read({ ...resource }).catch(() => "unsaid");
        if (read !== "gone") this.leaks.push({ resource, reason: (error as Halt).fault?.words ?? messageOf(error) });
      }
    }
  }
}
