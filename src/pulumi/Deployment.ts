import { fault, Halt, type Action, type Fault } from "../rules/Fault.ts";
import type { ValueObject } from "../values/Value.ts";
import { changedInputs } from "./compare.ts";
import type { DynamicCall, DynamicMethod, DynamicReply, DynamicRequest } from "./DynamicCall.ts";

/** A resource in the engine's state. */
export interface Resource {
  id: string;
  /** As `check` returned them. */
  inputs: ValueObject;
  outputs: ValueObject;
  /** Outputs that a call has lost. A delete gets them back, so that a lost name leaves no object behind. */
  lost?: ValueObject;
}

export interface Plan {
  action: Action;
  inputs: ValueObject;
  diff: DynamicReply;
}

/** The provider turned inputs down, as it may. */
export class Declined extends Error {
  override name = "Declined";
  readonly stage: "validate" | "apply";

  constructor(stage: Declined["stage"], message: string) {
    super(message);
    this.stage = stage;
  }
}

/** One resource of a stack, taken through the calls of Pulumi's engine in their order. */
export class Deployment {
  resource?: Resource;
  /** Whatever has been created and not deleted, such as the old object of a replacement. */
  readonly alive = new Set<Resource>();
  readonly #call: DynamicCall;
  readonly #onFault: (fault: Fault) => void;

  /** `onFault` takes the faults that need not end the sequence. The others are thrown as a `Halt`. */
  constructor(call: DynamicCall, onFault: (fault: Fault) => void) {
    this.#call = call;
    this.#onFault = onFault;
  }

  /** What `pulumi preview` does. */
  async plan(program: ValueObject): Promise<Plan> {
    const { resource } = this;
    const inputs = await this.#check(resource?.inputs, program);
    if (!resource) return { action: "create", inputs, diff: {} };
    const diff = await this.diff(resource, inputs);
    if (!(diff.changes ?? changedInputs(resource.inputs, inputs).length > 0)) return { action: "no-op", inputs, diff };
    if (!diff.replaces?.length) return { action: "update", inputs, diff };
    return { action: "replace", inputs: await this.#check(undefined, program), diff };
  }

  /** Carries out a plan. Resolves to the reply of the create, update or delete that came last. */
  async apply({ action, inputs, diff }: Plan): Promise<DynamicReply> {
    const old = this.resource;
    if (!old) return this.#create(inputs);
    if (action === "replace" && diff.deleteBeforeReplace) return (await this.delete(old), this.#create(inputs));
    if (action === "replace") return (await this.#create(inputs), this.delete(old));
    if (action === "no-op") return ((old.inputs = inputs), {});
    const reply = await this.#call("update", { id: old.id, olds: old.outputs, news: inputs });
    if (reply.error && reply.id) old.outputs = { ...old.outputs, ...reply.outputs };
    this.#judge("update", reply);
    const unset = changedInputs(old.inputs, inputs).some(({ actual }) => actual === undefined || actual === null);
    this.#store(old, reply.outputs ?? {}, !unset || reply.absent === true);
    old.inputs = inputs;
    return reply;
  }

  diff({ id, outputs }: Resource, news: ValueObject): Promise<DynamicReply> {
    return this.#ask("diff", { id, olds: outputs, news });
  }

  /** Reads an object into its state. A provider without `read` does not say whether it exists. */
  async read(resource: Resource): Promise<"found" | "gone" | "unsaid"> {
    const { id, outputs = {}, inputs, absent } = await this.#ask("read", { id: resource.id, props: resource.outputs });
    if (absent || !id) return absent ? "unsaid" : "gone";
    this.#store(Object.assign(resource, { id, inputs: inputs ?? resource.inputs }), outputs, true);
    return "found";
  }

  async delete(resource: Resource): Promise<DynamicReply> {
    const reply = await this.#ask("delete", { id: resource.id, props: { ...resource.lost, ...resource.outputs } });
    this.forget(resource);
    return reply;
  }

  forget(resource: Resource): void {
    this.alive.delete(resource);
    if (this.resource === resource) this.resource = undefined;
  }

  #store(resource: Resource, outputs: ValueObject, keepLost: boolean): void {
    resource.lost = keepLost ? { ...resource.lost, ...resource.outputs } : undefined;
    resource.outputs = outputs;
  }

  async #check(olds: ValueObject | undefined, news: ValueObject): Promise<ValueObject> {
    const { inputs = news, failures = [] } = await this.#ask("check", { ...(olds && { olds }), news });
    if (failures.length > 0) throw new Declined("validate", failures.join("\n"));
    return inputs;
  }

  async #create(inputs: ValueObject): Promise<DynamicReply> {
    const reply = await this.#call("create", { inputs });
    // Even without an ID, a create that succeeded has made something, which its outputs may be enough to delete.
    if (reply.id || !reply.error)
      this.alive.add((this.resource = { id: reply.id ?? "", inputs, outputs: reply.outputs ?? {} }));
    this.#judge("create", reply);
    return reply;
  }

  async #ask(method: DynamicMethod, request: DynamicRequest): Promise<DynamicReply> {
    const reply = await this.#call(method, request);
    this.#judge(method, reply);
    return reply;
  }

  #judge(method: DynamicMethod, { error, invalid = [] }: DynamicReply): void {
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
    if (method === "check") throw new Declined("validate", error.message);
    if (method === "create" || method === "update") throw new Declined("apply", error.message);
    throw new Halt(fault("provider-error", `${method} fails on an object that the provider created`, rest));
  }
}
