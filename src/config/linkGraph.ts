import type { Path } from "../values/Path.ts";
import { ValueError } from "../values/ValueError.ts";
import type { Configuration, Node } from "./Configuration.ts";
import { dependencyOrder } from "./dependencyOrder.ts";
import type { Graph, GraphNode } from "./Graph.ts";
import { linksIn } from "./linksIn.ts";
import { mistake, refuseMistakes } from "./mistake.ts";
import { nameOf } from "./NodeName.ts";
import { placeOf } from "./placeOf.ts";

const SHOWN_MEMBERS = 50;

const linked = new WeakMap<Configuration, Graph>();

function link(address: string, configuration: Configuration, fail: (path: Path, problem: string) => void): GraphNode {
  const declared = configuration[address] as Node;
  const { config, count, forEach = null, expect = {}, provisioners = [], dependsOn = [] } = declared;
  const replaceTriggeredBy = declared.replaceTriggeredBy?.map(($ref) => ({ $ref })) ?? [];
  const dependencies = new Set(dependsOn);
  let links: GraphNode["links"] = [];
  try {
    links = linksIn({ count: count ?? null, forEach, config, expect, provisioners, replaceTriggeredBy });
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    fail(error.path, error.problem);
  }
  for (const {
    link: { target },
    path,
  } of links) {
    if (target === "self" && path[0] === "config") fail(path, "self is for provisioners and expect");
    if (target === "self" || target === "count.index") continue;
    if (!Object.hasOwn(configuration, target)) fail(path, `missing reference: nothing declares ${target}`);
    // Expectations are checked once all is applied, so they may look at anything.
    if (path[0] !== "expect") dependencies.add(target);
  }
  for (const [index, other] of dependsOn.entries())
    if (!Object.hasOwn(configuration, other))
      fail(["dependsOn", index], `missing reference: nothing declares ${other}`);
  const createBeforeDestroy = declared.createBeforeDestroy ?? false;
  return {
    ...nameOf(address),
    address,
    declared,
    count,
    createBeforeDestroy,
    links,
    dependencies: [...dependencies],
    depth: 0,
  };
}

function describeCycle(members: GraphNode[]): string {
  const [first] = members as [GraphNode];
  const names = members
    .slice(0, SHOWN_MEMBERS)
    .map(({ address, declared }) => (placeOf(declared) ? `${address} (${placeOf(declared)})` : address));
  if (members.length > SHOWN_MEMBERS) names.push(`${members.length - SHOWN_MEMBERS} more`);
  return mistake(placeOf(first.declared), [], `a dependency cycle: ${[...names, first.address].join(" -> ")}`);
}

/** Resolves every reference and orders the nodes. Throws a `UsageError` that lists what is missing, or names a cycle. */
export function linkGraph(configuration: Configuration): Graph {
  const known = linked.get(configuration);
  if (known) return known;
  const mistakes: string[] = [];
  const nodes = new Map<string, GraphNode>();
  for (const address in configuration) {
    const fail = (path: Path, problem: string): number =>
      mistakes.push(mistake(placeOf(configuration[address]!, path), [], problem));
    nodes.set(address, link(address, configuration, fail));
  }
  refuseMistakes(mistakes);
  const graph = dependencyOrder([...nodes.values()], (members) => refuseMistakes([describeCycle(members)]));
  for (const node of graph)
    for (const address of node.dependencies) node.depth = Math.max(node.depth, nodes.get(address)!.depth + 1);
  linked.set(configuration, graph);
  return graph;
}
