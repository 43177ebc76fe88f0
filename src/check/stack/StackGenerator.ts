import * as fc from "fast-check";
import { uniquePrefix } from "../../config/unique.ts";
import { sampler, type Sampler } from "../../constraints/sampler.ts";
import { among } from "../../generate/combinators.ts";
import { Instance } from "../../lifecycle/Instance.ts";
import { subjectOf } from "../../lifecycle/Subject.ts";
import { errorDiagnostic, type Diagnostic } from "../../provider/Provider.ts";
import { alterGraph } from "../../stack/alterGraph.ts";
import { blockOf } from "../../stack/blockOf.ts";
import { expressionsIn } from "../../stack/expressions.ts";
import type { Node } from "../../stack/Graph.ts";
import { problemOf } from "../../stack/Problem.ts";
import { Scope } from "../../stack/Scope.ts";
import { tidy } from "../../stack/simplerCases.ts";
import type { StackCase, StackStep } from "../../stack/StackCase.ts";
import { allKnown } from "../../values/allKnown.ts";
import type { InputObject } from "../../values/Input.ts";
import { toConfig } from "../../values/toConfig.ts";
import { Secrets } from "../Secrets.ts";
import { seedFor } from "../sequenceSource.ts";
import { ConfigSource } from "./ConfigSource.ts";
import { Figures } from "./Figures.ts";
import type { PreparedStack } from "./prepareStack.ts";
import { RealComponents } from "./RealComponents.ts";
import type { StackOutcome } from "./runStackCase.ts";

/** Makes sequences over a stack. Each changes the config of one resource at most, while counts move and resources come and go. */
export class StackGenerator {
  readonly #stack: PreparedStack;
  readonly #seed: number;
  readonly #sample: Sampler;
  readonly #resources: Node[];
  readonly #sources = new Map<string, ConfigSource>();
  /** For validation, in which every reference is unknown. */
  readonly #scope: Scope;
  readonly #components: RealComponents;
  #made = 0;

  constructor(stack: PreparedStack, seed: number) {
    this.#stack = stack;
    this.#seed = seed;
    this.#sample = sampler(seedFor(seed, "stack"));
    this.#resources = stack.graph.filter(({ kind }) => kind === "resource");
    this.#scope = new Scope(stack.constants, uniquePrefix());
    this.#components = new RealComponents(stack, new Secrets(stack.harness.secrets), new Figures());
    for (const node of stack.graph) this.#scope.reset(node);
  }

  /** A sequence, and a function that learns from its outcome. */
  async next(): Promise<{ sequence: StackCase; observe(outcome: StackOutcome): void }> {
    const sample = this.#sample;
    const focus = this.#made++ % 3 === 0 ? undefined : sample(among(this.#resources.filter(({ count }) => count > 0)));
    const changes = focus && (await this.#source(focus).next());
    const configs = changes?.list ?? [];
    const steps: StackStep[] = sample(fc.boolean()) ? [{}] : [];
    const first = steps.length;
    let shape: StackStep = {};
    for (let index = 0, length = configs.length || sample(fc.integer({ min: 2, max: 4 })); index < length; index++) {
      const moved = configs.length === 0 || sample(fc.nat(9)) < 4 ? this.#move(shape) : shape;
      if (
        !focus ||
        alterGraph(this.#stack.graph, moved).some(({ address, count }) => address === focus.address && count > 0)
      )
        shape = moved;
      steps.push(tidy({ ...shape, config: focus && { [focus.address]: configs[index] ?? {} } }));
    }
    if (sample(fc.boolean())) steps.push({});
    return {
      sequence: { format: 1, steps },
      observe({ applied, refusal }) {
        const refused = refusal && applied >= first && refusal.node.address === focus?.address ? [refusal.errors] : [];
        changes?.observe([...Array.from({ length: Math.max(0, applied - first) }, () => []), ...refused]);
      },
    };
  }

  readonly simplerConfigs = (address: string, changes: InputObject): Iterable<InputObject> =>
    this.#sources.get(address)?.simpler(changes) ?? [];

  /** Steers away from the configs of a shrunk sequence that shows a fault. */
  avoid({ steps }: StackCase): void {
    for (const [address, source] of this.#sources)
      if (steps.some(({ config }) => config?.[address]))
        source.avoid(steps.map(({ config }) => config?.[address] ?? {}));
  }

  close(): Promise<void> {
    return this.#components.close();
  }

  /** Moves one count to another of 0, 1 and many, or takes one resource out or puts it back. */
  #move({ remove = [], count = {} }: StackStep): StackStep {
    const sample = this.#sample;
    if (remove.length > 0 && sample(fc.nat(9)) < 6) return { remove: remove.slice(0, -1), count };
    const counted =
      sample(fc.nat(9)) < 7 ? sample(among(this.#resources.filter((node) => this.#mayBeMany(node)))) : undefined;
    if (!counted) return { remove: [...remove, ...[sample(among(this.#resources))?.address ?? []].flat()], count };
    const now = count[counted.address] ?? counted.count;
    return {
      remove,
      count: { ...count, [counted.address]: sample(fc.constantFrom(...[0, 1, 1, 2, 3].filter((one) => one !== now))) },
    };
  }

  /** Two instances with one config may be one object, so it takes the manifest's word that there can be several. */
  #mayBeMany(node: Node): boolean {
    const varies = expressionsIn(node.config).some(
      ({ kind, argument }) => kind === "$ref" && String(argument).includes("count.index"),
    );
    const { backend } = this.#components.seatOf(node).setup;
    return node.count > 1 || varies || ("count" in node.declaration.manifest.spec && !backend);
  }

  #source(node: Node): ConfigSource {
    const { address } = node;
    const seat = this.#components.seatOf(node);
    const { backend, schema } = seat.setup;
    const validate = async (changes: InputObject): Promise<Diagnostic[]> => {
      try {
        const config = toConfig(
          blockOf(node),
          this.#scope.evaluate({ ...node.config, ...allKnown(changes) }, node, 0),
          "plan",
        );
        await new Instance(subjectOf(seat.provider, schema, node.type, address)).validate(config);
        return [];
      } catch (error) {
        const { errors, fault } = problemOf({ node, address }, error);
        return errors ?? [errorDiagnostic(fault.message)];
      }
    };
    if (!this.#sources.has(address))
      this.#sources.set(address, new ConfigSource(node, { seed: seedFor(this.#seed, address), backend, validate }));
    return this.#sources.get(address) as ConfigSource;
  }
}
