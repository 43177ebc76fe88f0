import { createHash } from "node:crypto";
import type { Graph, GraphNode } from "../config/Graph.ts";
import { hasProvider } from "../config/NodeName.ts";
import { referencesIn } from "../config/references.ts";
import { isArbitrary } from "../constraints/UserArbitrary.ts";
import type { GeneratorOptions } from "../generate/Generator.ts";
import { blockOf } from "../terraform/DeploymentSetting.ts";
import { toInput } from "../values/Input.ts";
import { canHandOver } from "./checkCase.ts";
import type { TerraformTestbed } from "./terraformTestbed.ts";

/** A type's own seed, so that it gets the same sequences whichever others are checked beside it. */
export function seedFor(seed: number, name: string): number {
  return createHash("sha256").update(`${seed} ${name}`).digest().readUInt32BE() >>> 1;
}

function isPlain(hint: unknown): boolean {
  return isArbitrary(hint) || referencesIn(toInput(hint)).length === 0;
}

/** What a generator needs to know of one node of a graph. Its hints are those of the user's that refer to nothing. */
export function generatorOptions(
  { driver, providers, options, optionsFor }: TerraformTestbed,
  graph: Graph,
  node: GraphNode,
): Omit<GeneratorOptions, "seed" | "validate"> {
  const { validateOnly = false } = options;
  const { values = {}, examples = [], drift = {}, createBeforeDestroy = false } = optionsFor(node.type);
  const served = graph
    .filter(hasProvider)
    .map(({ type, declared }) => ({ type, ...driver.providerOf(type, declared) }));
  return {
    type: node.type,
    block: blockOf(node, driver),
    hints: {
      examples: examples.filter(isPlain),
      values: Object.fromEntries(Object.entries(values).filter(([, one]) => isPlain(one))),
    },
    backend: providers.get(driver.providerOf(node.type, node.declared).name)!.real.backend,
    validateOnly,
    steps: {
      import: !validateOnly,
      drift: Object.keys(drift),
      handover: !validateOnly && canHandOver(served),
      createBeforeDestroy,
    },
  };
}
