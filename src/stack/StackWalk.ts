import type { Value } from "../values/Value.ts";
import { applySlot, deleteSlot } from "./applySlot.ts";
import { Deployment, type StackSetting } from "./Deployment.ts";
import type { Graph, Node } from "./Graph.ts";
import { Itinerary } from "./Itinerary.ts";
import { planSlot } from "./planSlot.ts";
import { problemOf, type Problem } from "./Problem.ts";
import { slotsOf, type Slot } from "./Slot.ts";
import { prune } from "./State.ts";
import { testSlot } from "./testSlot.ts";

/** What a plan would change, by the address of each instance. */
export type Diff = Record<string, { type: string; action: NonNullable<Slot["action"]>; planned: Value }>;

const CHANGES = new Set<Slot["action"]>(["update", "replace", "delete"]);

/** One side of a stack, driven as core drives it. Each command gives what went wrong in it. */
export class StackWalk {
  readonly deployment: Deployment;
  /** Of the last plan. */
  diff: Diff = {};
  readonly #itinerary: Itinerary;
  #graph: Graph = [];
  #slots = new Map<string, Slot[]>();
  #halted = false;

  constructor(setting: StackSetting, itinerary = new Itinerary()) {
    this.deployment = new Deployment(setting);
    this.#itinerary = itinerary;
  }

  /** Plans the stack and changes nothing. It visits everything; what comes from an instance that failed is unknown. */
  async dryRun(graph: Graph): Promise<Problem[]> {
    await this.#plan(this.deployment.fork(), graph, false);
    return this.#end();
  }

  /** Plans the whole stack, then deletes in reverse order, then creates and updates in order. Stops at the first error. */
  async apply(graph: Graph): Promise<Problem[]> {
    const { deployment } = this;
    const slots = (this.#slots = await this.#plan(deployment, (this.#graph = graph), true));
    const needed = new Set(graph.flatMap(({ count, dependencies }) => (count > 0 ? dependencies : [])));
    const deletes = (late: boolean): Promise<void> =>
      this.#pass(graph, slots, (slot) => deleteSlot(deployment, slot, late, needed.has(slot.node.address)), {
        backwards: true,
      });
    if (!this.#halted) await deployment.next();
    await deletes(false);
    await this.#pass(graph, slots, (slot) => applySlot(deployment, slot));
    await deletes(true);
    return this.#end();
  }

  /** Checks expectations, and that a plan of what was last applied is empty. It changes nothing, so it visits everything. */
  async test(graph: Graph = this.#graph): Promise<Problem[]> {
    const { deployment } = this;
    const slots = graph === this.#graph ? this.#slots : slotsOf(graph, deployment.state);
    // To change an object may change or delete those that live in it.
    const [changed, disturbed] = [new Set<string>(), new Set<string>()];
    const altered = new Set(graph.flatMap((node) => (node.altered ? [node.address] : [])));
    for (const { address, dependencies } of graph) {
      if (dependencies.some((other) => changed.has(other) || altered.has(other))) disturbed.add(address);
      if (disturbed.has(address) || slots.get(address)?.some(({ action }) => CHANGES.has(action))) changed.add(address);
    }
    await deployment.next();
    await this.#pass(graph, slots, (slot) => testSlot(deployment, slot, disturbed.has(slot.node.address)), {
      stops: false,
    });
    return this.#end();
  }

  /** Destroys everything, in reverse order. */
  destroy(): Promise<Problem[]> {
    return this.apply(this.#graph.map((node) => ({ ...node, count: 0 })));
  }

  async #plan(deployment: Deployment, graph: Graph, stops: boolean): Promise<Map<string, Slot[]>> {
    const slots = slotsOf(graph, deployment.state);
    const pending = new Set<string>();
    const diff: Diff = {};
    for (const node of graph) deployment.scope.reset(node);
    for (const { outputs } of deployment.state.values()) outputs.clear();
    await deployment.next();
    const visit = async (slot: Slot): Promise<void> => {
      const { node, address } = slot;
      const waits = node.kind !== "resource" && node.dependencies.some((other) => pending.has(other));
      try {
        await planSlot(deployment, slot, waits);
      } finally {
        if (slot.action !== "no-op") pending.add(node.address);
      }
      if (node.type && slot.action && slot.action !== "no-op")
        diff[address] = { type: node.type, action: slot.action, planned: slot.plan?.planned ?? null };
    };
    await this.#pass(graph, slots, visit, { stops });
    this.diff = diff;
    return slots;
  }

  async #pass(
    graph: Graph,
    slots: Map<string, Slot[]>,
    visit: (slot: Slot) => Promise<void>,
    { backwards = false, stops = true } = {},
  ): Promise<void> {
    const slotsAt = ({ address }: Node): Slot[] => slots.get(address) ?? [];
    for (const slot of this.#itinerary.pass(graph, slotsAt, { backwards, halted: () => this.#halted })) {
      try {
        await visit(slot);
      } catch (error) {
        this.deployment.problems.push(problemOf(slot, error));
        this.#halted ||= stops;
      }
    }
  }

  #end(): Problem[] {
    this.#halted = false;
    prune(this.deployment.state);
    return this.deployment.problems.splice(0);
  }
}
