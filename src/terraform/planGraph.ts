import type { Graph, GraphNode } from "../config/Graph.ts";
import { parseLink } from "../config/Link.ts";
import { hasProvider, nameOf } from "../config/NodeName.ts";
import { isSelector } from "../config/parseAddress.ts";
import { expandUnique } from "../config/unique.ts";
import { MAX_VALUE_LENGTH } from "../hcl/evaluation/Budget.ts";
import { equal } from "../values/equal.ts";
import { MAX_DEPTH, toInput } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { stepKey, valueAt } from "../values/Path.ts";
import { toConfig } from "../values/toConfig.ts";
import { unknown, unwrap, type ValueObject } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import type { Deployment } from "./Deployment.ts";
import type { Instance } from "./Instance.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import { readDataSource } from "./loadObject.ts";
import { validateProvisioners } from "./provision.ts";
import type { Scope } from "./Scope.ts";
import { fixCountBoundary } from "./State.ts";
import { instanceAddress } from "./stateKey.ts";
import { toStored } from "./toStored.ts";
import { validateChange, withUnknowns } from "./validateChange.ts";

/** What a plan would do to each instance, in an order in which it can be done. */
export interface SavedPlan {
  graph: Graph;
  changes: InstanceChange[];
  scope: Scope;
}

/** Works out an output, a local value or an input. */
export function evaluateValue(
  deployment: Deployment,
  scope: Scope,
  change: InstanceChange,
  phase: "plan" | "apply",
): void {
  const { value = null } = toConfig(deployment.block(change.node), scope.input(change), phase);
  if (JSON.stringify(unwrap(value)).length > MAX_VALUE_LENGTH)
    throw new ValueError(`a value may have at most ${MAX_VALUE_LENGTH} characters`);
  try {
    toInput(unwrap(value));
  } catch {
    throw new ValueError(`a value may nest at most ${MAX_DEPTH} levels deep`);
  }
  scope.set(change, { value });
}

/** Reads a data source into the state. */
export async function readData(instance: Instance, scope: Scope, change: InstanceChange): Promise<void> {
  await instance.validate(change.config as ValueObject);
  const state = await readDataSource(instance.subject, change.config as ValueObject);
  instance.restore(toStored(instance.subject.schema, { state, private: "", identity: null }, false));
  scope.set(change, state);
  if (change.result) change.result.state = state;
}

/** Moves a node's objects to its provider, and across the count boundary to those `wanted`. Gives the other ones. */
export function alignState(deployment: Deployment, node: GraphNode, wanted: InstanceChange[]): InstanceChange[] {
  const resource = deployment.state.get(node.address);
  if (!resource) return [];
  const { instances, provider } = resource;
  if (wanted.length > 0) resource.provider = deployment.setting.providerOf(node.type, node.declared).name;
  if (!wanted[0]?.wanted?.each) fixCountBoundary(instances, wanted.length);
  const keys = new Set(wanted.map(({ key }) => key));
  return [...instances].flatMap(([key, instance]) => {
    const change = { node, address: instanceAddress(node.address, key), key };
    if (instance.subject.address !== change.address || resource.provider !== provider)
      instance.subject = { ...deployment.subject(change), owner: instance.subject.owner };
    return keys.has(key) ? [] : [change];
  });
}

/** True if the plan changes something that is to replace the instance. */
function isTriggered(
  { node, wanted }: InstanceChange,
  planned: Map<string, InstanceChange[]>,
  prefix: string,
): boolean {
  const triggers = expandUnique(node.declared.replaceTriggeredBy ?? [], prefix) as string[];
  return triggers.map(parseLink).some(({ target, instance, path }) => {
    const key = isSelector(instance)
      ? instance.select === "*"
        ? undefined
        : wanted?.index
      : instance && stepKey(instance);
    return planned.get(target)?.some(({ plan, key: own = 0 }) => {
      if ((key ?? own) !== own || (plan?.action !== "update" && plan?.action !== "replace")) return false;
      return path.length === 0 || !equal(valueAt(plan.prior, path), valueAt(plan.planned, path));
    });
  });
}

/** Refreshes and plans one instance, and fills in its change. `waits` says that a dependency has a change pending. */
async function planInstance(
  deployment: Deployment,
  scope: Scope,
  change: InstanceChange,
  { waits = false, triggered = false },
): Promise<void> {
  const { node } = change;
  if (!hasProvider(node)) {
    if (node.kind === "value") evaluateValue(deployment, scope, change, "plan");
    change.action = waits ? "read" : "no-op";
    return;
  }
  const instance = deployment.instance(change);
  const configs = change.wanted && (await validateChange(deployment, scope, change, instance));
  if (deployment.setting.only === "validate") return;
  if (node.kind === "data") instance.restore(null);
  else if (!instance.refreshed) await instance.refresh();
  if (!configs) {
    change.carried = await instance.planDestroy();
    change.action = change.carried ? "delete" : "no-op";
  } else if (node.kind === "resource") {
    const ignored = node.declared.ignoreChanges;
    instance.ignored = ignored && (expandUnique(ignored, deployment.setting.prefix) as typeof ignored);
    const plan = (change.plan = await withUnknowns(configs, (config) => instance.plan(config, triggered || undefined)));
    await validateProvisioners(deployment, change);
    change.action = plan.action;
    scope.set(change, plan.action === "no-op" ? instance.value : plan.planned);
  } else if (waits || configs.known !== configs.planned) {
    const { attributes } = instance.subject.block;
    change.action = "read";
    scope.set(
      change,
      mapObject(configs.planned, (value, name) => (value === null && attributes[name]?.computed ? unknown() : value)),
    );
  } else {
    await readData(instance, scope, change);
    change.action = "no-op";
  }
}

/**
 * The command `plan`. Whatever is in the state and not in the graph is to be destroyed. If it is to `goOn` after an
 * error, what comes from the instance that failed is unknown.
 */
export async function planGraph(deployment: Deployment, graph: Graph, goOn = false): Promise<SavedPlan> {
  const { itinerary, state } = deployment;
  const [scope, planned, pending] = [deployment.newScope(), new Map<string, InstanceChange[]>(), new Set<string>()];
  const declared = new Set(graph.map(({ address }) => address));
  const dropped = [...state.values()].flatMap(({ node }) =>
    declared.has(node.address) ? [] : [{ ...node, count: 0 }],
  );
  const nodes = [...graph, ...dropped];
  deployment.halted = false;
  await deployment.next();
  itinerary.begin();
  const stops = nodes.map((node) => ({ node, address: `all of ${node.address}` }));
  for (const { node } of itinerary.visit(
    stops,
    (stop) => stop.node.depth,
    () => deployment.halted && !goOn,
  )) {
    const { address } = node;
    try {
      const wanted = scope.expand(node, deployment.block(node));
      planned.set(address, [...wanted, ...alignState(deployment, node, wanted)]);
    } catch (error) {
      deployment.fail({ node, address, key: undefined }, error);
    }
    const changes = planned.get(address) ?? [];
    // As in core, a data source does not wait for what it refers to through a local value.
    const counts = (other: string): boolean =>
      node.kind !== "data" || nameOf(other).kind !== "value" || node.declared.dependsOn?.includes(other) === true;
    const waits = node.dependencies.some((other) => pending.has(other) && counts(other));
    const visit = (change: InstanceChange): Promise<void> =>
      planInstance(deployment, scope, change, {
        waits,
        triggered: isTriggered(change, planned, deployment.setting.prefix),
      });
    await deployment.pass(changes, visit, { goOn });
    if (changes.some(({ action }) => action !== "no-op")) pending.add(address);
  }
  return { graph, scope, changes: nodes.flatMap(({ address }) => planned.get(address) ?? []) };
}
