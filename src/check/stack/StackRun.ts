import { uniquePrefix } from "../../config/unique.ts";
import { ComponentFactory } from "../../shadow/ComponentFactory.ts";
import type { Node } from "../../stack/Graph.ts";
import { Itinerary } from "../../stack/Itinerary.ts";
import type { Problem } from "../../stack/Problem.ts";
import { StackWalk } from "../../stack/StackWalk.ts";
import type { Finding } from "../Report.ts";
import { isFailure } from "../runSequence.ts";
import { Secrets } from "../Secrets.ts";
import { toFinding } from "../toFinding.ts";
import { twinFaults } from "../twinFaults.ts";
import { Figures } from "./Figures.ts";
import type { PreparedStack } from "./prepareStack.ts";
import { RealComponents } from "./RealComponents.ts";
import { replayWalk, traced, type StackCommand, type Trace } from "./replayWalk.ts";
import { shownBlocks } from "./shownBlocks.ts";
import { StackCustody } from "./StackCustody.ts";

/** One life of a stack: commands on the real side, each with fresh processes; then teardown; then the replay twin. */
export class StackRun {
  readonly secrets: Secrets;
  readonly prefix = uniquePrefix();
  readonly walk: StackWalk;
  readonly components: RealComponents;
  readonly #stack: PreparedStack;
  readonly #factory: ComponentFactory;
  readonly #itinerary = new Itinerary();
  readonly #custody: StackCustody;
  readonly #done: { command: StackCommand; trace: Trace }[] = [];
  /** By the address of each node that has crashed or hung, the creates that this may have left. */
  readonly #unknownCreates = new Map<string, string[]>();
  #complete = true;

  constructor(stack: PreparedStack, figures = new Figures(), secrets = new Secrets(stack.harness.secrets)) {
    const { harness, graph, constants } = stack;
    const ranks = new Map(graph.map(({ address }, rank) => [address, rank]));
    const components = (this.components = new RealComponents(stack, secrets, figures));
    this.secrets = secrets;
    this.#stack = stack;
    this.#custody = new StackCustody(harness, secrets);
    this.#factory = new ComponentFactory(components);
    this.walk = new StackWalk(
      {
        components: this.#factory.real,
        constants,
        prefix: this.prefix,
        renew: () => components.renew(),
        observe: (node, seen) => components.gate(node, seen),
        hold: (instance, node) =>
          this.#custody.hold({
            instance,
            node,
            rank: ranks.get(node.address) as number,
            seat: components.seatOf(node),
          }),
        print(address, text) {
          for (const line of harness.log && text ? secrets.scrub(text).trimEnd().split("\n") : [])
            harness.log?.(`${address}: ${line}`);
        },
      },
      this.#itinerary,
    );
  }

  /** Runs a command on the real side. Throws `Stopped` if a limit or an interrupt cuts it short. */
  async do(command: StackCommand): Promise<Problem[]> {
    const complete = this.#complete;
    this.#complete = false;
    const { problems, trace } = await traced(command, this.walk);
    this.#done.push({ command, trace });
    this.#complete = complete;
    for (const { node, fault } of problems) if (isFailure(fault)) this.#unknownCreates.set(node.address, []);
    return problems;
  }

  /** Destroys what is left, dependants first, and ends the processes. What resists is added to the harness's leaks. */
  async release(): Promise<void> {
    try {
      for (const { node, object } of await this.#custody.release(this.walk.deployment.written)) {
        this.#unknownCreates.get(node.address)?.push(object);
      }
    } finally {
      await this.components.close();
    }
  }

  /** Closes the record, walks it again in another order, and gives what the twins have found. Call it once. */
  async verdict(): Promise<Problem[]> {
    const { graph, constants, harness } = this.#stack;
    const twinned = [...this.components.twins, this.#factory];
    for (const one of twinned) one.close();
    // A walk that was cut short cannot be followed, and a provider that has been asked to stop may answer anything.
    if (!this.#complete || harness.limits.stopped === "interrupted") return [];
    const setting = { components: this.#factory.shadow, constants, prefix: this.prefix, renew: async () => {} };
    const ends = await replayWalk(new StackWalk(setting, this.#itinerary.mirror()), this.#done);
    const [errors, mutations] = [
      [...twinned.flatMap((one) => one.errors()), ...ends],
      twinned.flatMap((one) => one.mutations()),
    ];

    const nodes = new Map(graph.map((node) => [node.address, node]));
    const nodeAt = (address: string): Node => nodes.get(address.replace(/\[\d+\]$/, "")) ?? (graph[0] as Node);
    const firstOfType = new Map(
      [...errors, ...mutations].reverse().map(({ address }) => [nodeAt(address).type, address]),
    );
    return [...firstOfType.values()].flatMap((address) => {
      const own = <T extends { address: string }>(all: T[]): T[] =>
        all.filter((one) => nodeAt(one.address).type === nodeAt(address).type);
      const faults = twinFaults({ errors: () => own(errors), mutations: () => own(mutations) });
      return faults.map((fault) => ({ node: nodeAt(address), address, fault }));
    });
  }

  /** A problem as it may be shown. */
  toFinding({ node, address, fault }: Problem): Finding {
    const { graph, options } = this.#stack;
    const finding = toFinding(fault, node.type || node.address, this.secrets, shownBlocks(graph).get(node.address));
    const unknownCreates = isFailure(fault) ? this.#unknownCreates.get(node.address) : undefined;
    return {
      ...finding,
      message: `${address} (${node.declaration.place()}): ${finding.message}`,
      ...(fault.excused && options.strict && { severity: "error" }),
      ...(unknownCreates?.length && { unknownCreates }),
    };
  }
}
