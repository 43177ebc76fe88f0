import type { Case, Changes, Step } from "../config/Case.ts";
import type { Graph } from "../config/Graph.ts";
import { graphAt } from "../config/graphAt.ts";
import { hasProvider } from "../config/NodeName.ts";
import type { Journal } from "../driver/Journal.ts";
import type { Walker } from "../driver/Walker.ts";
import { equal } from "../values/equal.ts";
import { groupBy } from "../values/groupBy.ts";
import { applyPlan } from "./applyPlan.ts";
import { checkDrift } from "./checkDrift.ts";
import { checkImport } from "./checkImport.ts";
import { checkInvariants } from "./checkInvariants.ts";
import { Deployment } from "./Deployment.ts";
import type { DeploymentSetting } from "./DeploymentSetting.ts";
import { Instance } from "./Instance.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import { Itinerary } from "./Itinerary.ts";
import { alignState, planGraph, type SavedPlan } from "./planGraph.ts";
import { instancesIn, prune } from "./State.ts";
import { testApplied } from "./testApplied.ts";
import { handedTo } from "./toStored.ts";

/** One side of a case, driven as core drives it: each step is the commands that a user would run. */
export class Walk implements Walker {
  readonly deployment: Deployment;
  readonly journal: Journal;
  /** The last plan. */
  plan?: SavedPlan;
  readonly #case: Case;
  /** The plan that the objects have converged on, if they have. */
  #applied?: SavedPlan;
  /** The last plan that has been applied, if only in part. */
  #started?: SavedPlan;

  /** @param original The real walk, if this is its shadow. */
  constructor(sequence: Case, setting: DeploymentSetting, original?: Walk) {
    this.#case = sequence;
    this.deployment = new Deployment(setting, new Itinerary(original?.deployment.itinerary));
    this.journal = this.deployment.journal;
  }

  async take(step: Step): Promise<void> {
    const { deployment } = this;
    const { only, mustApply } = deployment.setting;
    deployment.halted = false;
    const isUnchanged = this.journal.step === 0 && step.op === "apply" && !step.config && !step.count && !step.remove;
    deployment.mustApply = mustApply !== undefined && (isUnchanged || mustApply.includes(step));
    if (step.op === "apply")
      return only ? this.dryRun(this.graph(step)) : this.#converge(await this.apply(this.graph(step)), true);
    if (step.op === "import") return this.#import(step);
    if (only) return;
    if (step.op === "refresh") return this.#applied ? this.#converge(this.#applied) : this.#refresh();
    if (step.op === "drift") return this.#drift(step.hook, step.address);
    if (step.op === "handover") return this.#handOver();
    await this.apply([]);
    this.#applied = undefined;
    await this.#inspectParents();
  }

  async finish(): Promise<void> {
    if (!this.journal.ended) return this.take({ op: "destroy" });
    // What has ended the walk may be the work of another sequence.
    await this.#inspectParents(false);
  }

  snapshot(): Record<string, unknown> {
    const snapshot: Record<string, unknown[]> = {};
    for (const { subject, stored, deposed } of instancesIn(this.deployment.state))
      snapshot[subject.address] = [stored, ...deposed.map((old) => old.stored)];
    for (const { address, action, plan } of this.plan?.changes ?? [])
      (snapshot[address] ??= []).push(action, plan?.planned);
    return snapshot;
  }

  /** The nodes of an apply, less the parents that are there already. */
  graph(changes: Changes): Graph {
    const graph = graphAt(this.#case.configuration, changes);
    const { parents } = this.deployment.setting;
    if (!parents) return graph;
    const kept = new Set<string>();
    for (const { address, declared, altered, dependencies } of graph)
      if (declared === parents.configuration[address] && !altered && dependencies.every((one) => kept.has(one)))
        kept.add(address);
    return graph.filter(({ address }) => !kept.has(address));
  }

  /** Plans, and changes nothing. */
  async dryRun(graph: Graph): Promise<void> {
    const { deployment } = this;
    this.plan = await planGraph(deployment.setting.only ? deployment : deployment.fork(), graph, true);
    for (const { node, address, action = "no-op" } of deployment.setting.only === "plan" ? this.plan.changes : [])
      if (hasProvider(node) && action !== "no-op")
        deployment.setting.counts(node.type).notes.push(`Would ${action} ${address}`);
  }

  /** Plans and applies. Gives the plan, unless an error stopped it. */
  async apply(graph: Graph): Promise<SavedPlan | undefined> {
    const { deployment, journal } = this;
    const [first, firstFault] = [journal.results.length, journal.faults.length];
    let plan: SavedPlan | undefined;
    try {
      plan = this.plan = await planGraph(deployment, graph);
      if (!deployment.halted) {
        [this.#applied, this.#started] = [undefined, graph.length > 0 ? plan : undefined];
        await applyPlan(deployment, plan);
      }
    } finally {
      this.#account(plan, firstFault);
    }
    prune(deployment.state);
    if (!deployment.halted) return plan;
    // A plan that fails moves nothing.
    const kept = this.#started === plan ? [] : (this.#started?.changes.filter(({ wanted }) => wanted) ?? []);
    for (const [node, wanted] of groupBy(kept, (change) => change.node)) alignState(deployment, node, wanted);
    // Where one config was refused, nothing has been learnt of those that were never applied.
    const own = journal.results.splice(first);
    const wasRefused = own.some(({ stage }) => stage);
    for (const result of own) if (!wasRefused || result.stage || result.state !== null) journal.results.push(result);
    return undefined;
  }

  /** Checks the expectations, and that the plan of what was last applied is empty. It applies nothing. */
  async test(): Promise<void> {
    const { deployment } = this;
    const [graph, { scope }] = [this.graph({}), deployment];
    const plan = this.#started ?? {
      graph,
      scope,
      changes: graph.flatMap((node) => scope.expand(node, deployment.block(node))),
    };
    for (const { change, diff, doubtful } of await testApplied(deployment, plan))
      if (!doubtful) deployment.report(change, diff);
  }

  /** Notes the updates of a plan that were made, and withdraws the faults that waited for an apply that was not. */
  #account(plan: SavedPlan | undefined, firstFault: number): void {
    const { faults } = this.journal;
    const made = plan?.changes.filter(({ result }) => result && result.state !== null) ?? [];
    // An update for a value that was unknown may have come to nothing.
    for (const { plan: own, result } of made)
      if (own?.action === "update") result!.updated = !equal(own.prior, result!.state);
    const addresses = new Set(made.map(({ address }) => address));
    for (const found of faults.splice(firstFault))
      if (!found.ifApplied || addresses.has(found.address)) faults.push(found);
  }

  /** Tests what has been applied. If a plan is not empty, it applies again to say whether that settles it. */
  async #converge(plan: SavedPlan | undefined, isNew = false): Promise<void> {
    const { deployment, journal } = this;
    if (!plan) return;
    if (isNew) await checkInvariants(deployment, plan);
    const unsettled = await testApplied(deployment, plan);
    this.#applied = plan;
    await this.#inspectParents();
    if (unsettled.length === 0) return;
    const reported = unsettled.map(({ change, diff, doubtful }) =>
      doubtful ? undefined : deployment.report(change, diff),
    );
    if (journal.ended) return;
    deployment.repeating = true;
    const again = await this.apply(plan.graph);
    const left = new Set(again && (await testApplied(deployment, again)).map(({ change }) => change.address));
    deployment.repeating = false;
    for (const [index, { change, diff }] of unsettled.entries()) {
      const stays = left.has(change.address);
      const found = reported[index] ?? (stays ? deployment.report(change, diff) : diff);
      found.message += `. A second apply ${deployment.halted ? "fails" : stays ? "does not settle it" : "settles it"}`;
    }
    this.#applied = deployment.halted || left.size > 0 ? undefined : again;
  }

  async #refresh(): Promise<void> {
    const { deployment } = this;
    const changes = [...deployment.state.values()].flatMap(({ node, instances }) =>
      [...instances].flatMap(([key, { subject }]) =>
        node.kind === "resource" ? [{ node, key, address: subject.address }] : [],
      ),
    );
    await deployment.next();
    deployment.itinerary.begin();
    await deployment.pass(changes, async (change) => void (await deployment.instance(change).refresh()));
  }

  async #import({ address = this.#case.focus, id, config }: Step & { op: "import" }): Promise<void> {
    const applied = this.#firstOf(address, config ? this.#started : this.#applied);
    const node = applied?.node ?? (config && this.graph({}).find((one) => one.address === address));
    if (!node) return;
    const { key, address: at = node.address, wanted = {} } = applied ?? {};
    const change = { node: config ? { ...node, overlay: config } : node, key, address: at, wanted };
    await checkImport(this.deployment, change, id).catch((error: unknown) => this.deployment.fail(change, error));
  }

  async #drift(hook: string, address = this.#case.focus): Promise<void> {
    const [plan, change] = [this.#applied, this.#firstOf(address, this.#applied)];
    if (!plan || !change) return;
    const drifted = await checkDrift(this.deployment, change, hook).catch((error: unknown) =>
      this.deployment.fail(change, error),
    );
    if (drifted) await this.#converge(await this.apply(plan.graph), true);
  }

  #handOver(): void {
    const { deployment } = this;
    const { state, setting } = deployment;
    // A candidate that has failed on this state would only fail again, and a deposed object stays with its maker.
    const failed = this.journal.faults.some(({ ofCandidate, severity }) => ofCandidate && severity === "error");
    if (deployment.handedOver || failed || instancesIn(state).some(({ deposed }) => deposed.length > 0)) return;
    deployment.handedOver = true;
    this.#applied = undefined;
    for (const { node, instances } of state.values()) {
      for (const [key, { subject: old, stored }] of setting.providerOf(node.type, node.declared).candidate
        ? instances
        : []) {
        const subject = { ...deployment.subject({ node, address: old.address }), owner: old.owner };
        instances.set(key, new Instance(subject, stored && handedTo(subject.schema, stored)));
      }
    }
  }

  #firstOf(address: string | undefined, plan?: SavedPlan): InstanceChange | undefined {
    return plan?.changes.find(({ node, wanted }) => wanted && node.address === address);
  }

  async #inspectParents(reports = true): Promise<void> {
    const { journal, setting, handedOver } = this.deployment;
    const faults = setting.parents
      ? await setting.components.outside({ type: "", address: "parents" }, setting.parents.inspect)
      : [];
    journal.damaged ||= faults.length > 0;
    for (const found of reports ? faults : [])
      journal.faults.push({ ...found, step: journal.step, ofCandidate: handedOver });
  }
}
