import * as fc from "fast-check";
import { stepInputs, type Case, type Changes, type Step } from "../config/Case.ts";
import type { Configuration } from "../config/Configuration.ts";
import type { GraphNode } from "../config/Graph.ts";
import { graphAt } from "../config/graphAt.ts";
import { linkGraph } from "../config/linkGraph.ts";
import { sampler } from "../constraints/sampler.ts";
import { cached } from "../values/cached.ts";
import { equal } from "../values/equal.ts";
import { mapObject } from "../values/mapObject.ts";
import type { CaseSource } from "./CaseSource.ts";
import type { Coverage, Transition } from "./Coverage.ts";
import { simplerCases, tidy } from "./simplerCases.ts";

export interface StackSourceOptions {
  configuration: Configuration;
  seed: number;
  /** True if the provider of a node may reach objects that are not ours. */
  hasBackend(node: GraphNode): boolean;
  /** Makes the source that varies one node's config. */
  focusOn(address: string): Required<CaseSource>;
}

const INDEX = fc.noBias(fc.nat(2 ** 30));
const weighted = <T>(...choices: [value: T, weight: number][]): fc.Arbitrary<T> =>
  fc.oneof(...choices.map(([value, weight]) => ({ arbitrary: fc.constant(value), weight })));

/** One move of the stack's shape. Its numbers choose among whatever can move at that point. */
const MOVE = fc.record({
  putsBack: weighted([true, 3], [false, 2]),
  counts: weighted([true, 7], [false, 3]),
  /** It is made even in a step that changes a config. */
  insists: weighted([true, 2], [false, 3]),
  node: INDEX,
  count: INDEX,
});

const OUTLINE = fc.record({
  varies: weighted([true, 2], [false, 1]),
  focus: INDEX,
  startsAsWritten: fc.boolean(),
  endsAsWritten: fc.boolean(),
  moves: fc.array(MOVE, { minLength: 2, maxLength: 4 }),
});

type Move = typeof MOVE extends fc.Arbitrary<infer T> ? T : never;

const chosen = <T>(all: T[], index: number): T | undefined => all[index % all.length];

/** Sequences over a stack. Each changes the config of one resource at most, while counts move and resources come and go. */
export function stackSource({ configuration, seed, hasBackend, focusOn }: StackSourceOptions): CaseSource {
  const draw = sampler(seed);
  const resources = linkGraph(configuration).filter(({ kind, count }) => kind === "resource" && count !== 0);
  // Two instances with one config may be one object, so it takes the stack's word that there can be several.
  const countable = resources.filter((node) => {
    const isIndexed = node.links.some(
      ({ link: { target, instance } }) => target === "count.index" || equal(instance, { select: "count.index" }),
    );
    return typeof node.count === "number" ? node.count > 1 || isIndexed || !hasBackend(node) : isIndexed;
  });
  const sources = new Map<string, Required<CaseSource>>();
  /** The source that has varied a config in a case, if one has. */
  const sourceOf = (sequence: Case): Required<CaseSource> | undefined =>
    sources.get(stepInputs(sequence)[0]?.[0] ?? "");

  /** Moves one count to another of 0, 1 and many, or takes one resource out or puts it back. */
  function moved({ remove = [], count = {} }: Changes, move: Move): Changes {
    if (remove.length > 0 && move.putsBack) return { remove: remove.slice(0, -1), count };
    const node = move.counts ? chosen(countable, move.node) : undefined;
    if (!node) return { remove: [...remove, ...[chosen(resources, move.node)?.address ?? []].flat()], count };
    const others = [0, 1, 1, 2, 3].filter((one) => one !== (count[node.address] ?? node.count ?? 1));
    return { remove, count: { ...count, [node.address]: chosen(others, move.count) as number } };
  }

  return {
    async next() {
      const { varies, focus, startsAsWritten, endsAsWritten, moves } = draw(OUTLINE);
      const address = varies ? chosen(resources, focus)?.address : undefined;
      const varied = address === undefined ? undefined : await cached(sources, address, () => focusOn(address)).next();
      let shape: Changes = {};
      const steps = (varied ? varied.steps : moves.map((): Step => ({ op: "apply" }))).map((step, index): Step => {
        if (step.op !== "apply") return step.op === "import" || step.op === "drift" ? { ...step, address } : step;
        const move = chosen(moves, index) as Move;
        const next = !varied || move.insists ? moved(shape, move) : shape;
        if (!varied || graphAt(configuration, next).some((node) => node.address === address && node.count !== 0))
          shape = next;
        return tidy({ ...step, ...shape });
      });
      const written = (wanted: boolean): Step[] => (wanted ? [{ op: "apply" }] : []);
      return { format: 2, configuration, steps: [...written(startsAsWritten), ...steps, ...written(endsAsWritten)] };
    },
    observe: (sequence, results) => sourceOf(sequence)?.observe(sequence, results),
    shrink: (sequence, fault) =>
      simplerCases(sequence, fault, (simple) => sourceOf(simple)?.shrink(simple, fault) ?? []),
    avoid: (sequence, slow, again) => sourceOf(sequence)?.avoid(sequence, slow, again),
    coverage: () => sumCoverage([...sources.values()].flatMap((source) => [...source.coverage()])),
  };
}

function sumCoverage(all: [type: string, Coverage][]): Map<string, Coverage> {
  const sums = new Map<string, Coverage>();
  for (const [type, { attributes, rejection }] of all) {
    const sum = cached(sums, type, (): Coverage => ({ attributes: {}, rejection }));
    for (const [path, counts] of Object.entries(attributes)) {
      const earlier = Object.hasOwn(sum.attributes, path) ? sum.attributes[path] : undefined;
      sum.attributes[path] = mapObject(
        counts,
        (count, transition) => count + (earlier?.[transition as Transition] ?? 0),
      );
    }
  }
  return sums;
}
