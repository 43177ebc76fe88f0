import { dependencyOrder } from "../config/dependencyOrder.ts";
import type { Path } from "../values/Path.ts";
import { mistake, refuse, type Declaration } from "./Declaration.ts";
import { expressionsIn, type Expression } from "./expressions.ts";
import type { Graph, Node } from "./Graph.ts";
import { MAX_STACK_SIZE } from "./Manifest.ts";
import { findNode, resolveLink } from "./resolveLink.ts";
import { fieldPath, toNodes } from "./toNodes.ts";

const SHOWN_MEMBERS = 50;

/** Every expression of a node, with paths that start at `config`, `expect` or `provisioners`. */
export function expressionsOf({ config, expect, provisioners }: Node): Expression[] {
  return expressionsIn({ config, expect, provisioners });
}

/** What is wrong with the form of an expression, if anything. */
export function malformed({ kind, argument, alone }: Expression): string | undefined {
  if (!alone) return `${kind} must be the only key of its object`;
  if (kind === "$concat") return Array.isArray(argument) ? undefined : "$concat takes a list";
  return typeof argument === "string" && argument ? undefined : `${kind} takes a string`;
}

function link(nodes: Map<string, Node>, node: Node, complain: (path: Path, problem: string) => void): void {
  const { declaration, kind } = node;
  const dependencies = new Set(node.dependencies);
  for (const expression of expressionsOf(node)) {
    const fail = (problem: string): void => complain(fieldPath(node, expression.path), problem);
    const [problem, text] = [malformed(expression), expression.argument as string];
    if (problem) fail(problem);
    if (problem || expression.kind !== "$ref") continue;
    // A module's inputs are written outside it, so references go by the declaration's module.
    const found = resolveLink(nodes, { module: declaration.module, count: node.count }, text);
    if (typeof found === "string") fail(found);
    else if (found.target === "self" && expression.path[0] === "config") fail("self is for provisioners and expect");
    else if (found.target === "count.index" && kind === "value") fail("count.index is for resources and data sources");
    else {
      node.links.set(text, found);
      // Expectations are checked once all is applied, so they may look at anything.
      if (nodes.has(found.target) && expression.path[0] !== "expect") dependencies.add(found.target);
    }
  }
  const { spec } = declaration.manifest;
  for (const [index, text] of (node.type && "dependsOn" in spec ? spec.dependsOn : []).entries()) {
    const found = findNode(nodes, declaration.module, text);
    const path = ["spec", "dependsOn", index];
    if (typeof found === "string") complain(path, found);
    else if (found[1].some((step) => typeof step !== "number"))
      complain(path, `write ${found[0].address}, with no attribute`);
    else dependencies.add(found[0].address);
  }
  node.dependencies = [...dependencies];
}

function describeCycle(members: Node[]): string {
  const [first] = members as [Node];
  const names = members
    .slice(0, SHOWN_MEMBERS)
    .map(({ address, declaration }) => `${address} (${declaration.place()})`);
  if (members.length > SHOWN_MEMBERS) names.push(`${members.length - SHOWN_MEMBERS} more`);
  return mistake(first.declaration, [], `a dependency cycle: ${[...names, first.address].join(" -> ")}`);
}

/** Resolves every reference and orders the nodes. Throws a `UsageError` that lists what is missing, or names a cycle. */
export function linkGraph(declarations: Declaration[]): Graph {
  const nodes = toNodes(declarations);
  const mistakes: string[] = [];
  let instances = 0;
  for (const node of nodes.values()) {
    link(nodes, node, (path, problem) => mistakes.push(mistake(node.declaration, path, problem)));
    if ((instances += node.count) > MAX_STACK_SIZE)
      refuse([mistake(node.declaration, [], `a stack may have at most ${MAX_STACK_SIZE} instances`)]);
  }
  refuse(mistakes);
  const graph = dependencyOrder([...nodes.values()], { onCycle: (members) => refuse([describeCycle(members)]) });
  // As in core: what an old object needs must outlive it.
  for (const { createBeforeDestroy, dependencies } of graph.toReversed()) {
    for (const address of createBeforeDestroy ? dependencies : [])
      (nodes.get(address) as Node).createBeforeDestroy = true;
  }
  return graph;
}
