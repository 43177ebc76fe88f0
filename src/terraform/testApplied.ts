import { hasProvider } from "../config/NodeName.ts";
import { errorDiagnostic } from "../provider/Reply.ts";
import { failedExpectations } from "../rules/expectations.ts";
import type { Fault } from "../rules/Fault.ts";
import { perpetualDiff, type Replan } from "../rules/perpetualDiff.ts";
import { Refusal } from "../rules/Refusal.ts";
import type { InputObject } from "../values/Input.ts";
import { hasUnknown, type ValueObject } from "../values/Value.ts";
import type { Deployment } from "./Deployment.ts";
import type { Instance } from "./Instance.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import type { SavedPlan } from "./planGraph.ts";

const CHANGES = new Set<InstanceChange["action"]>(["update", "replace", "delete"]);

/** A plan that should have been empty. */
export interface Unsettled {
  change: InstanceChange;
  diff: Fault;
  /** Only a refresh shows it, and something that the instance depends on has changed. That may be mere drift. */
  doubtful: boolean;
}

/** Plans a config that has just been applied, without a refresh and with one. */
function replan(deployment: Deployment, instance: Instance, config: ValueObject): Promise<Replan> {
  const { stored } = instance;
  const read = async (again: boolean): Promise<Replan> => {
    if (again) instance.restore(stored);
    const unrefreshed = await instance.plan(config);
    await instance.refresh();
    return { unrefreshed, refreshed: await instance.plan(config) };
  };
  const isFinal = ({ unrefreshed, refreshed }: Replan): boolean =>
    refreshed.action === "no-op" || unrefreshed.action !== "no-op";
  return deployment.reread(instance, read, isFinal).catch((error: unknown) => {
    // The provider is asked only about what it has accepted and made, so no refusal is ordinary.
    throw error instanceof Refusal && !deployment.repeating ? new Refusal(error.stage, error.errors, false) : error;
  });
}

/**
 * Checks the expectations of what has been applied, and gives the plans that are not empty. Each instance is judged by
 * the values that were applied, so no fault of a dependency is laid at its door. It changes nothing, so it visits all.
 */
export async function testApplied(deployment: Deployment, { graph, changes }: SavedPlan): Promise<Unsettled[]> {
  const { scope } = deployment;
  // To change an object may change or delete those that live in it.
  const changed = new Set(changes.flatMap(({ node, action }) => (CHANGES.has(action) ? [node.address] : [])));
  const [altered, disturbed] = [new Set<string>(), new Set<string>()];
  for (const node of graph) {
    if (node.altered) altered.add(node.address);
    if (node.dependencies.some((other) => changed.has(other) || disturbed.has(other))) disturbed.add(node.address);
  }
  const unsettled: Unsettled[] = [];

  async function testInstance(change: InstanceChange): Promise<void> {
    const { node } = change;
    const object = scope.get(change).$value;
    const instance = hasProvider(node) ? deployment.instance(change) : undefined;
    if (hasUnknown(object) || instance?.stored === null)
      throw new Refusal("test", [errorDiagnostic("it has not been applied")], true);
    // An expectation is about the configuration as written, and may look at nodes that its own does not depend on.
    const { expect } = node.declared;
    if (expect && !deployment.repeating && !node.altered && !node.links.some(({ link }) => altered.has(link.target))) {
      const expected = scope.evaluate(expect, change) as InputObject;
      for (const found of failedExpectations(deployment.block(node), expected, object))
        deployment.report(change, found);
    }
    if (!instance?.stored) return;

    const { subject, stored, ignored } = instance;
    const plans =
      node.kind === "resource" ? await replan(deployment, instance, change.config as ValueObject) : undefined;
    const isDrift = plans?.unrefreshed.action === "no-op";
    const isExcused =
      change.shifted || stored.tainted || (isDrift && node.dependencies.some((other) => altered.has(other)));
    const diff = plans && !isExcused && perpetualDiff(subject.block, plans);
    if (diff) unsettled.push({ change, diff, doubtful: isDrift && disturbed.has(node.address) });
    const seen = { subject, config: change.input as InputObject, state: object };
    const observation = plans ? { ...seen, state: instance.value, stored, plans, ignored } : seen;
    await deployment.observe(change, (observer, provider) => observer.observed(provider, observation));
  }

  const tested = changes.filter(({ node, wanted }) => wanted && node.kind !== "module");
  deployment.halted = false;
  if (tested.some(({ node }) => node.kind === "resource")) await deployment.next();
  deployment.itinerary.begin();
  await deployment.pass(tested, testInstance, { goOn: true });
  return unsettled;
}
