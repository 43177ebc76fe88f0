import type { GraphNode } from "../config/Graph.ts";
import { hasProvider } from "../config/NodeName.ts";
import { Journal, type InstancePlace, type PlacedFault } from "../driver/Journal.ts";
import { errorDiagnostic } from "../provider/Reply.ts";
import { fault, type Fault } from "../rules/Fault.ts";
import { faultOf } from "../rules/faultOf.ts";
import { Refusal } from "../rules/Refusal.ts";
import type { ComponentKind } from "../shadow/ComponentFactory.ts";
import { cached } from "../values/cached.ts";
import { schemaOf, type Block, type ProviderSchema } from "../values/Schema.ts";
import { ValueError } from "../values/ValueError.ts";
import { blockOf, type DeploymentSetting, type Observer } from "./DeploymentSetting.ts";
import { Instance } from "./Instance.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import { Itinerary } from "./Itinerary.ts";
import { Ranks } from "./Ranks.ts";
import { Scope } from "./Scope.ts";
import { instancesIn, type State } from "./State.ts";
import { aside, subjectOf, type Subject } from "./Subject.ts";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;

/** What one side has of a configuration: its state, the values that references see, and what has gone wrong. */
export class Deployment {
  readonly setting: DeploymentSetting;
  readonly journal: Journal;
  readonly itinerary: Itinerary;
  readonly state: State = new Map();
  readonly ranks: Ranks;
  /** As last applied. */
  scope: Scope;
  /** The command that is running has met an error. */
  halted = false;
  /** An ordinary error in this step is a finding. */
  mustApply = false;
  /** The step is being applied again, only to see whether that settles it. */
  repeating = false;
  /** The candidate builds are the real side by now. */
  handedOver = false;
  /** Nodes that stand on one whose attributes a step has changed, which may have put their objects out of reach. */
  readonly undermined = new Set<string>();

  constructor(setting: DeploymentSetting, itinerary = new Itinerary(), journal = new Journal()) {
    this.setting = setting;
    this.itinerary = itinerary;
    this.journal = journal;
    this.scope = this.newScope();
    this.ranks = new Ranks(Object.keys(setting.parents?.configuration ?? {}).length);
  }

  newScope(): Scope {
    return new Scope(this.setting, this.setting.parents?.scope);
  }

  /** A copy to plan on, which shares only the journal. */
  fork(): Deployment {
    const fork = Object.assign(new Deployment(this.setting, this.itinerary, this.journal), {
      mustApply: this.mustApply,
    });
    for (const [address, resource] of this.state) {
      const instances = [...resource.instances].map(
        ([key, one]) => [key, new Instance(aside(one.subject), one.stored)] as const,
      );
      fork.state.set(address, { ...resource, instances: new Map(instances) });
    }
    return fork;
  }

  /** Starts a command, which in core has processes of its own. Given an instance, only that one goes on in it. */
  async next(only?: Instance): Promise<void> {
    if (!this.setting.renew) return;
    await this.setting.renew();
    for (const instance of only ? [only] : instancesIn(this.state)) instance.forget();
  }

  /** The schema of a node, by the build that is the real side. */
  block(node: GraphNode): Block {
    return hasProvider(node) ? schemaOf(this.#side(node).schema, node.type)!.block : blockOf(node, this.setting);
  }

  subject({ node, address }: Pick<InstanceChange, "node" | "address">): Subject {
    const { kind, name, schema } = this.#side(node);
    const subject = subjectOf(this.setting.components.handler(kind, name), schema, node.type, address);
    subject.onExcused = (excused) => this.report({ node, address }, excused);
    return subject;
  }

  /** The instance that a change is about, which is added to the state if need be. */
  instance(change: InstanceChange): Instance {
    const { node, key } = change;
    const resource = cached(this.state, node.address, () => ({
      node,
      provider: this.#side(node).name,
      instances: new Map(),
    }));
    return cached(resource.instances, key, () => new Instance(this.subject(change)));
  }

  report(place: InstancePlace, found: Fault, rest?: Partial<PlacedFault>): PlacedFault {
    return this.journal.report(place, found, { ofCandidate: this.handedOver, ...rest });
  }

  /** Lets the observer look at an instance of the real side. */
  async observe(
    change: InstanceChange,
    look: (observer: Observer, provider: string) => Promise<Fault[]> | undefined,
  ): Promise<void> {
    const { observer, components } = this.setting;
    if (!observer || this.handedOver || this.repeating) return;
    const { name } = this.#side(change.node);
    const faults = await components.outside({ type: change.node.type, address: change.address }, () =>
      look(observer, name),
    );
    for (const found of faults ?? []) this.report(change, found, { ofCandidate: true });
  }

  /** Visits changes as one pass of a command. Unless it is told to `goOn`, it stops at the first error. */
  async pass(
    changes: InstanceChange[],
    visit: (change: InstanceChange) => Promise<void>,
    { depth = ({ node }: InstanceChange) => node.depth, goOn = false } = {},
  ): Promise<void> {
    for (const change of this.itinerary.visit(changes, depth, () => this.halted && !goOn))
      await visit(change).catch((error: unknown) => this.fail(change, error));
  }

  /** Notes what an error at an instance means for the step and for the walk. Any other error is thrown on. */
  fail(change: InstanceChange, thrown: unknown): void {
    const error =
      thrown instanceof ValueError ? new Refusal("validate", [errorDiagnostic(thrown.problem, thrown.path)]) : thrown;
    const isExpected =
      error instanceof Refusal && !error.isInternal && !this.repeating && this.journal.expects(error.errors);
    const found = isExpected ? undefined : this.#faultOf(change, error);
    this.halted = true;
    // What is out of reach would only fail again.
    this.journal.ended ||= !isExpected && (found !== undefined || !(error as Refusal).ofConfig);
    if (found) this.report(change, found, { halts: true });
    else if (!this.repeating) {
      const { errors, stage } = error as Refusal;
      Object.assign((change.result ??= this.journal.accept(change)), { errors, stage, state: null });
    }
  }

  /** Reads until the answer is `good`, as often as the user allows for a backend that lags. */
  async reread<T>(instance: Instance, read: (again: boolean) => Promise<T>, good: (answer: T) => boolean): Promise<T> {
    const { rereads = 0, components, counts, pause } = this.setting;
    for (let count = 0; ; count++) {
      try {
        const answer = await read(count > 0);
        if (count >= rereads || good(answer)) return answer;
      } catch (error) {
        if (count >= rereads || !(error instanceof Refusal && error.stage === "refresh")) throw error;
      }
      counts(instance.subject.type).rereads++;
      await components.outside(instance.subject, () => pause(Math.min(FIRST_PAUSE_MS * 2 ** count, LONGEST_PAUSE_MS)));
      await this.next(instance);
    }
  }

  /** Undefined if the provider is free to answer so. */
  #faultOf({ node }: InstanceChange, error: unknown): Fault | undefined {
    if (!(error instanceof Refusal) || error.isInternal) return faultOf(error);
    if (!error.ofConfig && !this.undermined.has(node.address)) return faultOf(error);
    return this.mustApply && !this.repeating ? stackError(error) : undefined;
  }

  #side({ type, declared }: GraphNode): { kind: ComponentKind; name: string; schema: ProviderSchema } {
    const { name, schema, candidate } = this.setting.providerOf(type, declared);
    return this.handedOver && candidate
      ? { kind: "candidate", name, schema: candidate }
      : { kind: "provider", name, schema };
  }
}

/** The fault of a configuration that cannot be applied as it is written, though no provider broke a rule. */
function stackError({ stage, errors, violations }: Refusal): Fault {
  const detail = errors.flatMap((one) => one.detail || []).join("\n") || undefined;
  const message = stage === "validate" ? "The config is not valid" : `The ${stage} failed`;
  return fault("stack-error", message, { cause: stage, violations, detail });
}
