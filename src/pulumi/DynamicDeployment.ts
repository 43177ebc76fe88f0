import type { CallSubject, Handler, Owner } from "../provider/Call.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { fault, Halt, type Action, type Fault } from "../rules/Fault.ts";
import { accepted, Refusal } from "../rules/Refusal.ts";
import type { ValueObject } from "../values/Value.ts";
import { changedInputs } from "./compare.ts";
import { sendDynamic, type DynamicMethod, type DynamicReply, type DynamicRequest } from "./DynamicCall.ts";

/** A resource in the engine's state. */
export interface DynamicResource {
  id: string;
  /** As `check` returned them. */
  inputs: ValueObject;
  outputs: ValueObject;
  /** Outputs that a call has lost. A delete gets them back, so that a lost name leaves no object behind. */
  lost?: ValueObject;
  owner?: Owner;
}

export interface DynamicPlan {
  action: Action;
  inputs: ValueObject;
  diff: Partial<DynamicReply>;
}

/** One resource of a stack, taken through the calls of Pulumi's engine in their order. */
export class DynamicDeployment {
  resource?: DynamicResource;
  /** Whatever has been created and not deleted, such as the old object of a replacement. */
  readonly alive = new Set<DynamicResource>();
  readonly #handler: Handler;
  readonly #subject: CallSubject;
  readonly #onFault: (fault: Fault) => void;

  /** `onFault` takes the faults that need not end the sequence. The others are thrown as a `Halt`. */
  constructor(handler: Handler, subject: CallSubject, onFault: (fault: Fault) => void) {
    this.#handler = handler;
    this.#subject = subject;
    this.#onFault = onFault;
  }

  /** What `pulumi preview` does. */
  async plan(program: ValueObject): Promise<DynamicPlan> {
    const { resource } = this;
    const inputs = await this.#check(resource?.inputs, program);
    if (!resource) return { action: "create", inputs, diff: {} };
    const diff = await this.diff(resource, inputs);
    if (!(diff.changes ?? changedInputs(resource.inputs, inputs).length > 0)) return { action: "no-op", inputs, diff };
    if (!diff.replaces?.length) return { action: "update", inputs, diff };
    return { action: "replace", inputs: await this.#check(undefined, program), diff };
  }

  /** Carries out a plan. Resolves to the reply of the create, update or delete that came last. */
  async apply({ action, inputs, diff }: DynamicPlan): Promise<Partial<DynamicReply>> {
    const old = this.resource;
    if (!old) return this.#create(inputs);
    if (action === "replace" && diff.deleteBeforeReplace) return (await this.delete(old), this.#create(inputs));
    if (action === "replace") return (await this.#create(inputs), this.delete(old));
    if (action === "no-op") return ((old.inputs = inputs), {});
    const reply = await this.#call("update", { id: old.id, olds: old.outputs, news: inputs }, old.owner);
    if (reply.error && reply.id) old.outputs = { ...old.outputs, ...reply.outputs };
    this.#judge("update", reply);
    const unset = changedInputs(old.inputs, inputs).some(({ actual }) => actual === undefined || actual === null);
    this.#store(old, reply.outputs ?? {}, !unset || reply.absent === true);
    old.inputs = inputs;
    return reply;
  }

  diff({ id, outputs }: DynamicResource, news: ValueObject): Promise<DynamicReply> {
    return this.#ask("diff", { id, olds: outputs, news });
  }

  /** Reads an object into its state. A provider without `read` does not say whether it exists. */
  async read(resource: DynamicResource): Promise<"found" | "gone" | "unsaid"> {
    const {
      id,
      outputs = {},
      inputs,
      absent,
    } = await this.#ask("read", { id: resource.id, props: resource.outputs }, resource.owner);
    if (absent || !id) return absent ? "unsaid" : "gone";
    this.#store(Object.assign(resource, { id, inputs: inputs ?? resource.inputs }), outputs, true);
    return "found";
  }

  async delete(resource: DynamicResource): Promise<DynamicReply> {
    const reply = await this.#ask(
      "delete",
      { id: resource.id, props: { ...resource.lost, ...resource.outputs } },
      resource.owner,
    );
    this.forget(resource);
    return reply;
  }

  forget(resource: DynamicResource): void {
    this.alive.delete(resource);
    if (this.resource === resource) this.resource = undefined;
  }

  #store(resource: DynamicResource, outputs: ValueObject, keepLost: boolean): void {
    resource.lost = keepLost ? { ...resource.lost, ...resource.outputs } : undefined;
    resource.outputs = outputs;
  }

  async #check(olds: ValueObject | undefined, news: ValueObject): Promise<ValueObject> {
    const reply = await this.#ask("check", { ...(olds && { olds }), news });
    return accepted("validate", reply).inputs ?? news;
  }

  async #create(inputs: ValueObject): Promise<DynamicReply> {
    const owner = { rank: 0 };
    const reply = await this.#call("create", { inputs }, owner);
    if (reply.id || !reply.error)
      this.alive.add((this.resource = { id: reply.id ?? "", inputs, outputs: reply.outputs ?? {}, owner }));
    this.#judge("create", reply);
    return reply;
  }

  /** A create that timed out may yet have said what it made. */
  #call(method: DynamicMethod, request: DynamicRequest, owner?: Owner): Promise<DynamicReply> {
    return sendDynamic(this.#handler, method, request, { ...this.#subject, owner }).catch((failure: unknown) => {
      if (!(failure instanceof ProviderFailure)) throw failure;
      const { id, outputs } = (failure.partial ?? {}) as Partial<DynamicReply>;
      return { diagnostics: [], error: { kind: "timeout", message: failure.message }, id, outputs };
    });
  }

  async #ask(method: DynamicMethod, request: DynamicRequest, owner?: Owner): Promise<DynamicReply> {
    const reply = await this.#call(method, request, owner);
    this.#judge(method, reply);
    return reply;
  }

  #judge(method: DynamicMethod, { error, invalid = [], diagnostics }: DynamicReply): void {
    if (invalid.length > 0) {
      const message = `Pulumi cannot take what ${method} returned`;
      const found = fault("pulumi-invalid-result", message, { cause: method, violations: invalid });
      if (invalid.some(({ path }) => path.length === 0)) throw new Halt(found);
      this.#onFault(found);
    }
    if (!error) return;
    if (error.kind === "timeout")
      throw new Halt(fault("timeout", `${method} hung: ${error.message}`, { cause: method }));
    const rest = { cause: method, words: error.message, detail: error.trace ?? error.message };
    if (error.kind === "crash") throw new Halt(fault("crash", `${method} threw: ${error.message}`, rest));
    if (method === "check") throw new Refusal("validate", diagnostics);
    if (method === "create" || method === "update") throw new Refusal(method, diagnostics);
    throw new Halt(fault("provider-error", `${method} fails on an object that the provider created`, rest));
  }
}
