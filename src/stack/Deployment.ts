import { Instance } from "../lifecycle/Instance.ts";
import type { Replan } from "../lifecycle/replan.ts";
import type { Stored } from "../lifecycle/Stored.ts";
import { subjectOf, type Subject } from "../lifecycle/Subject.ts";
import type { Fault } from "../rules/Fault.ts";
import type { Components } from "../shadow/ComponentFactory.ts";
import type { InputObject } from "../values/Input.ts";
import { toConfig } from "../values/toConfig.ts";
import type { Value, ValueObject } from "../values/Value.ts";
import { blockOf } from "./blockOf.ts";
import type { Node } from "./Graph.ts";
import type { Problem } from "./Problem.ts";
import { Scope, type Constants } from "./Scope.ts";
import type { Slot } from "./Slot.ts";
import { moduleOf, type ResourceState, type State } from "./State.ts";

/** What one side of a stack runs in. The hooks are the real side's. */
export interface StackSetting {
  components: Components;
  constants: Constants;
  /** What `{{unique}}` stands for. */
  prefix: string;
  /** Starts a command: the next calls go to fresh processes. */
  renew?(): Promise<unknown>;
  /** Takes charge of what an instance will create. */
  hold?(instance: Instance, node: Node): void;
  /** Holds a candidate build to what an instance has just shown. */
  observe?(
    node: Node,
    seen: { subject: Subject; config: InputObject; stored?: Stored; state: Value; plans?: Replan },
  ): Promise<Fault[]>;
  /** Takes what a provisioner printed. */
  print?(address: string, text: string): void;
}

/** What one side has of a stack: its state, the values that references see, and what has gone wrong. */
export class Deployment {
  readonly setting: StackSetting;
  readonly state: State<Instance> = new Map();
  readonly scope: Scope;
  readonly problems: Problem[];
  /** For each object that a step has changed, the config that its manifest gives it. */
  readonly written = new Map<Instance, ValueObject>();

  constructor(setting: StackSetting, problems: Problem[] = []) {
    this.setting = setting;
    this.scope = new Scope(setting.constants, setting.prefix);
    this.problems = problems;
  }

  /** A copy to plan on, which shares only the list of problems. */
  fork(): Deployment {
    const fork = new Deployment({ ...this.setting, hold: undefined }, this.problems);
    const twin = ({ subject, stored }: Instance): Instance => new Instance({ ...subject }, stored);
    for (const [path, { resources }] of this.state) {
      for (const [key, one] of resources)
        moduleOf(fork.state, path).resources.set(key, {
          ...one,
          primary: twin(one.primary),
          deposed: one.deposed.map(twin),
        });
    }
    return fork;
  }

  /** Starts a command, which in core has processes of its own. */
  async next(): Promise<void> {
    await this.setting.renew?.();
    for (const { resources } of this.state.values()) {
      for (const { primary, deposed } of resources.values()) for (const one of [primary, ...deposed]) one.forget();
    }
  }

  /** A slot's entry in the state, which is added if need be. */
  async resource(slot: Slot): Promise<ResourceState<Instance>> {
    const { module, provider, dependencies } = slot.node;
    const { resources } = moduleOf(this.state, module);
    if (!resources.has(slot.key))
      resources.set(slot.key, {
        provider: provider!.name,
        dependencies,
        primary: await this.instance(slot),
        deposed: [],
      });
    return resources.get(slot.key) as ResourceState<Instance>;
  }

  /** A new instance for a slot, with no object yet. */
  async instance({ node, address }: Slot): Promise<Instance> {
    const { name, schema } = node.provider!;
    const subject = subjectOf(await this.setting.components.provider(name, name), schema, node.type, address);
    subject.onExcused = (fault) => this.problems.push({ node, address: subject.address, fault });
    const instance = new Instance(subject);
    if (node.kind === "resource") this.setting.hold?.(instance, node);
    return instance;
  }

  /** A slot's config as users write it, with the values known so far. */
  input({ node, index = 0 }: Slot): InputObject {
    return this.scope.evaluate(node.config, node, index) as InputObject;
  }

  config(slot: Slot, phase: "plan" | "apply"): ValueObject {
    return toConfig(blockOf(slot.node), this.input(slot), phase);
  }
}
