import type { Case } from "../config/Case.ts";
import { unevaluated } from "../config/Expression.ts";
import type { GraphNode } from "../config/Graph.ts";
import { graphsOf } from "../config/graphsOf.ts";
import { parseLink } from "../config/Link.ts";
import { mistake, refuseMistakes } from "../config/mistake.ts";
import { hasProvider } from "../config/NodeName.ts";
import { parseAddress } from "../config/parseAddress.ts";
import { placeOf } from "../config/placeOf.ts";
import type { NamedCase } from "../config/readCases.ts";
import { referencesIn } from "../config/references.ts";
import { UNIQUE } from "../config/unique.ts";
import { resolveVariables } from "../config/variables.ts";
import { variablesIn } from "../config/variablesIn.ts";
import { expectationMistake } from "../rules/expectations.ts";
import { blockOf, type BoundProvider } from "../terraform/DeploymentSetting.ts";
import { Scope } from "../terraform/Scope.ts";
import { mapLeaves, type Input, type InputObject } from "../values/Input.ts";
import { formatPath, type Path } from "../values/Path.ts";
import { schemaOf, type Block } from "../values/Schema.ts";
import { toConfig } from "../values/toConfig.ts";
import { typeAt } from "../values/typeAt.ts";
import { UsageError } from "../values/UsageError.ts";
import { ValueError } from "../values/ValueError.ts";
import type { TerraformTestbed } from "./terraformTestbed.ts";
import { withHookSteps } from "./withHookSteps.ts";
import { writtenSecrets } from "./writtenSecrets.ts";

type Fail = (path: Path, problem: string) => void;

/** Runs a check, and passes on what it finds wrong with a value at `path`. */
function attempt(fail: Fail, path: Path, check: () => void): void {
  try {
    check();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    fail(
      error instanceof ValueError ? [...path, ...error.path] : path,
      error instanceof ValueError ? error.problem : error.message,
    );
  }
}

function checkNode(node: GraphNode, nodes: Map<string, GraphNode>, testbed: TerraformTestbed, fail: Fail): void {
  const { harness, provisioners } = testbed;
  const { config, expect = {} } = node.declared;
  const block = blockOf(node, testbed.driver);
  attempt(fail, ["config"], () => toConfig(block, unevaluated(config), "plan"));
  for (const { name, path } of variablesIn(node.declared as unknown as Input))
    attempt(fail, path, () => harness.variable(name));
  if (!node.links.some(({ path: [field] }) => field === "count" || field === "forEach"))
    attempt(fail, [], () => new Scope({ prefix: UNIQUE, variable: harness.variable }).expand(node, block));
  for (const { link, path } of node.links) {
    const target = link.target === "self" ? node : nodes.get(link.target);
    if (target && !typeAt(blockOf(target, testbed.driver).type, link.path))
      fail(path, `missing reference: ${target.address} has no attribute ${formatPath(link.path)}`);
  }
  const { ignoreChanges: ignored = [] } = node.declared;
  for (const text of ignored === "all" ? [] : ignored)
    if (!typeAt(block.type, (parseAddress(text) as Path).slice(0, 1)))
      fail(["ignoreChanges"], `${node.type} has no attribute ${text}`);
  for (const [text, expected] of Object.entries(expect)) {
    const problem = expectationMistake(block, text, unevaluated(expected));
    if (problem) fail(["expect", text], problem);
  }
  for (const [index, { type }] of (node.declared.provisioners ?? []).entries()) {
    if (!provisioners.has(type))
      fail(
        ["provisioners", index, "type"],
        `there is no provisioner "${type}"; there are: ${[...provisioners.keys()].join(", ")}`,
      );
  }
}

/** Holds what a step lays over a node to its schema, and makes its sensitive values secret. */
function checkOverlay(
  node: GraphNode,
  overlay: InputObject,
  block: Block,
  nodes: Map<string, GraphNode>,
  testbed: TerraformTestbed,
): void {
  const { harness } = testbed;
  const known = mapLeaves(resolveVariables(overlay, harness.variable), (leaf, path) => {
    const references = referencesIn(leaf);
    for (const address of references) checkReference(address, node, nodes, testbed, path);
    return references.length > 0 ? null : leaf;
  });
  harness.secrets.addSensitive(block, known);
  harness.secrets.addSensitive(block, toConfig(block, known, "apply"));
}

/** Throws `ValueError` unless a reference that is laid over a node leads to something that the node depends on. */
export function checkReference(
  text: string,
  node: GraphNode,
  nodes: Map<string, GraphNode>,
  testbed: TerraformTestbed,
  path: Path = [],
): void {
  const link = parseLink(text);
  const target = node.dependencies.includes(link.target) ? nodes.get(link.target) : undefined;
  if (!target)
    throw new ValueError(
      `{ "$ref": "${text}" } needs a fixture stack, or a node that ${node.address} depends on`,
      path,
    );
  if (!typeAt(blockOf(target, testbed.driver).type, link.path))
    throw new ValueError(`missing reference: ${target.address} has no attribute ${formatPath(link.path)}`, path);
}

function checkSteps(
  { steps, focus }: Case,
  nodes: Map<string, GraphNode>,
  testbed: TerraformTestbed,
  fail: Fail,
): void {
  let [applied, handedOver] = [false, false];
  const served = [...nodes.values()]
    .filter(hasProvider)
    .map(({ type, declared }) => ({ type, ...testbed.driver.providerOf(type, declared) }));
  for (const [index, step] of steps.entries()) {
    const at = ["steps", index];
    const nodeAt = (address = focus): GraphNode | undefined => {
      const node = nodes.get(address ?? "");
      if (node && (hasProvider(node) || step.op === "apply")) return node;
      return void fail(at, address ? `there is no resource or data source ${address}` : "this step needs an address");
    };
    const overlays =
      step.op === "apply"
        ? Object.entries(step.config ?? {})
        : step.op === "import" && step.config
          ? [[step.address ?? focus, step.config] as const]
          : [];
    for (const [address, overlay] of overlays) {
      const node = nodeAt(address);
      const candidate =
        node && handedOver && hasProvider(node) && testbed.driver.providerOf(node.type, node.declared).candidate;
      const block = node && ((candidate && schemaOf(candidate, node.type)?.block) || blockOf(node, testbed.driver));
      const path =
        step.op === "apply" && address !== focus ? [...at, "config", { key: address as string }] : [...at, "config"];
      if (node && block) attempt(fail, path, () => checkOverlay(node, overlay, block, nodes, testbed));
    }
    if (step.op === "apply")
      for (const address of [...(step.remove ?? []), ...Object.keys(step.count ?? {})]) nodeAt(address);
    const node = step.op === "drift" || step.op === "import" ? nodeAt(step.address) : undefined;
    if (node?.kind === "data") fail(at, "a data source can only be read");
    if (step.op === "drift" && node && !Object.hasOwn(testbed.optionsFor(node.type).drift ?? {}, step.hook))
      fail(at, `there is no drift hook "${step.hook}"`);
    if (step.op === "import" && !applied && !(step.id !== undefined && step.config))
      fail(at, "an import before any apply needs an id and a config");
    if (step.op === "handover" && !canHandOver(served))
      fail(at, "a handover needs a candidate build with this type as the shadow");
    applied ||= step.op === "apply";
    handedOver ||= step.op === "handover";
  }
}

/** True if some of the nodes have a candidate build, and each such build has their types. */
export function canHandOver(nodes: (BoundProvider & { type: string })[]): boolean {
  return (
    nodes.some(({ candidate }) => candidate) &&
    nodes.every(({ candidate, type }) => !candidate || schemaOf(candidate, type))
  );
}

/**
 * A given case as it is to be run. Throws a `UsageError` that names the place of each mistake, if it cannot be. What the
 * user put in its sensitive attributes becomes secret.
 */
export function checkCase({ name, sequence, lacksHookSteps }: NamedCase, testbed: TerraformTestbed): NamedCase {
  const mistakes = new Set<string>();
  const failAt =
    ({ declared }: GraphNode): Fail =>
    (path, problem) =>
      mistakes.add(mistake(placeOf(declared, path) ?? `${name}: resource`, [], problem));
  const graphs = graphsOf(sequence);
  const all = [...new Map(graphs.flat().map((node) => [node.declared, node])).values()];
  const nodes = new Map(all.map((node) => [node.address, node]));
  for (const node of all) attempt(failAt(node), [], () => blockOf(node, testbed.driver));
  refuseMistakes([...mistakes]);
  if (sequence.focus !== undefined && !nodes.has(sequence.focus))
    mistakes.add(mistake(name, ["focus"], `there is no node ${sequence.focus}`));
  for (const graph of graphs)
    for (const secret of writtenSecrets(graph, testbed.driver)) testbed.harness.secrets.add(secret);
  for (const node of all) checkNode(node, nodes, testbed, failAt(node));
  checkSteps(sequence, nodes, testbed, (path, problem) => mistakes.add(mistake(name, path, problem)));
  refuseMistakes([...mistakes]);
  // A provisioner has the directory of its run to itself.
  testbed.shares &&= !all.some(({ declared }) => declared.provisioners);
  return {
    name,
    sequence: lacksHookSteps && !testbed.options.validateOnly ? withHookSteps(sequence, testbed.optionsFor) : sequence,
  };
}
