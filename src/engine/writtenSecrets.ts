import { expressionsIn, type DynamicBlock } from "../config/Expression.ts";
import type { Graph } from "../config/Graph.ts";
import { linksIn } from "../config/linksIn.ts";
import { literalsOf } from "../config/literalsOf.ts";
import { nameOf } from "../config/NodeName.ts";
import { parseAddress } from "../config/parseAddress.ts";
import { blockOf, type DeploymentSetting } from "../terraform/DeploymentSetting.ts";
import { cached } from "../values/cached.ts";
import { isInputObject, leavesOf, mapLeaves, type Input } from "../values/Input.ts";
import { stepKey, type Path, type PathStep } from "../values/Path.ts";
import { isSensitive, sensitiveLeaves, sensitiveNames } from "../values/sensitive.ts";

/** The leaves of an input that stand under a name, or all of them if none does. */
function leavesUnder(input: Input, name?: PathStep): Input[] {
  const named: Input[] = [];
  mapLeaves(input, (leaf, path) => (name !== undefined && path.includes(stepKey(name)) ? named.push(leaf) : 0));
  return named.length > 0 ? named : leavesOf(input);
}

/**
 * What a user has written that is a secret: the text in sensitive attributes, in what is expected of them and in
 * sensitive outputs, and in the local values, inputs and repetitions that lead into any of those.
 */
export function writtenSecrets(graph: Graph, setting: Pick<DeploymentSetting, "providerOf">): Input[] {
  const found: Input[] = [];
  /** By the address of a value, the names in it that are used as secrets. Undefined stands for all of it. */
  const feeding = new Map<string, Set<PathStep | undefined>>();
  const take = (input: Input, name?: PathStep): void => {
    for (const leaf of leavesUnder(literalsOf(input), name)) found.push(leaf);
    for (const { link } of linksIn(input)) {
      const last = link.path.length > 1 ? link.path.findLast((step) => typeof step !== "number") : name;
      if (nameOf(link.target).kind === "value") cached(feeding, link.target, () => new Set()).add(last);
    }
  };

  for (const node of graph.toReversed()) {
    const { config, expect = {}, forEach, sensitive } = node.declared;
    const block = blockOf(node, setting);
    for (const name of sensitive ? [undefined] : (feeding.get(node.address) ?? [])) take(config.value ?? null, name);
    for (const [text, expected] of Object.entries(expect))
      if (sensitive || isSensitive(block, (parseAddress(text) ?? []) as Path)) take(expected);
    if (sensitiveNames(block).size === 0) continue;
    for (const leaf of sensitiveLeaves(block, literalsOf(config))) found.push(leaf);
    // The keys of a repetition are in addresses, so only the values of a map can be kept secret.
    const repetitions = new Map([
      ["each", isInputObject(forEach) || expressionsIn(forEach ?? null).length > 0 ? forEach : null],
    ]);
    for (const { kind, argument, path } of expressionsIn(config)) {
      if (kind === "$dynamic") repetitions.set((argument as DynamicBlock).iterator, (argument as DynamicBlock).forEach);
      if ((kind !== "$ref" && kind !== "$hcl") || !isSensitive(block, path)) continue;
      take({ [kind]: argument });
      for (const [, iterator = "", name] of String(argument).matchAll(/([\w-]+)\.value(?:\.([\w-]+))?/g))
        take(repetitions.get(iterator) ?? null, name);
    }
  }
  return found.filter((leaf) => leaf !== null);
}
