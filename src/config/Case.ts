import type { Input, InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import type { Configuration, Node, ProviderDeclaration } from "./Configuration.ts";

/** How one apply differs from the configuration of its case. Steps do not add up, so `{}` is that configuration. */
export interface Changes {
  /** Nodes that are added, or that take the place of the declared ones. */
  nodes?: Configuration;
  /** Addresses to leave out, together with whatever needs them. */
  remove?: string[];
  /** Counts by address. */
  count?: Record<string, number>;
  /**
   * Attributes by address, laid over the declared ones. Null unsets one. Its only expressions are `$variable`, a
   * `$ref` to something that the node depends on, and a `$concat` of those and strings.
   */
  config?: Record<string, InputObject>;
}

/** What any step may say of its outcome. */
export interface Outcome {
  /** A regular expression. The step must be refused, with an error in which that is found. */
  expectError?: string;
}

/** A step's `address` is by default the focus of its case. */
export type Step = Operation & Outcome;

type Operation =
  /** Plans and applies. `createBeforeDestroy` is for the nodes whose `config` it changes. */
  | ({ op: "apply"; createBeforeDestroy?: boolean } & Changes)
  | { op: "refresh" }
  /** Imports a node's first object beside the state, plans `config` (by default the last applied) and forgets the import. */
  | { op: "import"; address?: string; id?: Input; config?: InputObject }
  /** Runs one of the user's drift hooks on a node's first object, then applies again. */
  | { op: "drift"; address?: string; hook: string }
  /** From here on the candidate builds are the real side. */
  | { op: "handover" }
  | { op: "destroy" };

/** A configuration and the steps that change it, as plain data. Teardown is implied. */
export interface Case {
  format: 2;
  /** By local name, the providers that it needs besides the one under test. */
  providers?: Record<string, ProviderDeclaration>;
  configuration: Configuration;
  /** The node that it is about. The others are its parents, and are judged too. */
  focus?: string;
  /** Nobody wrote the config of its focus, so that is sent only if its object is ours. */
  generated?: true;
  steps: Step[];
}

/** The case with each input that a step lays over the configuration replaced: configs and import IDs. */
export function mapStepInputs(sequence: Case, replace: (input: Input, address: string) => Input): Case {
  const steps = sequence.steps.map((step): Step => {
    if (step.op === "apply" && step.config)
      return { ...step, config: mapObject(step.config, (one, address) => replace(one, address) as InputObject) };
    if (step.op !== "import") return step;
    const address = step.address ?? (sequence.focus as string);
    return {
      ...step,
      ...(step.config && { config: replace(step.config, address) as InputObject }),
      ...(step.id !== undefined && { id: replace(step.id, address) }),
    };
  });
  return { ...sequence, steps };
}

/** Those inputs, in order, each with the address of its node. */
export function stepInputs(sequence: Case): [address: string, input: Input][] {
  const found: [string, Input][] = [];
  mapStepInputs(sequence, (input, address) => (found.push([address, input]), input));
  return found;
}

/** Every node that the case declares, in its configuration or in a step. An address may come more than once. */
export function nodesOf({ configuration, steps }: Case): [address: string, node: Node][] {
  return [configuration, ...steps.map((step) => (step.op === "apply" && step.nodes) || {})].flatMap(Object.entries);
}

/** A node as it was last declared, up to a step. */
export function nodeAt({ configuration, steps }: Case, address: string, step: number): Node | undefined {
  for (const one of steps.slice(0, step + 1).reverse()) {
    const node =
      one.op === "apply" && !one.remove?.includes(address) && (one.nodes?.[address] ?? configuration[address]);
    if (node) return node;
  }
  return undefined;
}
