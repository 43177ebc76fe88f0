import type { GraphNode } from "../config/Graph.ts";
import type { Stored } from "../driver/Keeper.ts";
import type { Owner } from "../provider/Call.ts";
import { errorDiagnostic } from "../provider/Reply.ts";
import { compatibilityViolations } from "../rules/compatibilityViolations.ts";
import { fault } from "../rules/Fault.ts";
import type { Plan } from "../rules/planChanges.ts";
import { Refusal } from "../rules/Refusal.ts";
import { cached } from "../values/cached.ts";
import type { InputObject } from "../values/Input.ts";
import { toConfig } from "../values/toConfig.ts";
import { hasUnknown, type Value, type ValueObject } from "../values/Value.ts";
import { admit } from "./admit.ts";
import type { Deployment } from "./Deployment.ts";
import { Instance } from "./Instance.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import { FinalPlanHalt } from "./judgeResult.ts";
import { evaluateValue, readData, type SavedPlan } from "./planGraph.ts";
import { provision } from "./provision.ts";
import type { State } from "./State.ts";
import { aside } from "./Subject.ts";

/** Updates an object back to a config, if that takes no replacement. */
async function revert(instance: Instance, config: ValueObject): Promise<void> {
  const own = new Instance({ ...instance.subject, onExcused: undefined }, instance.stored);
  const plan = await own.plan(config);
  if (plan.action === "update") await own.apply(plan, config);
}

/** Carries out all of an instance's plan but its deletes. A replaced object is gone by now, or is deposed here. */
async function applyInstance(deployment: Deployment, change: InstanceChange): Promise<void> {
  const { node, action } = change;
  const { scope } = deployment;
  const rank = deployment.ranks.applied(node);
  // With no action, its plan failed on the shadow side alone.
  if (!action || node.kind === "module") return;
  if (node.kind === "value") return evaluateValue(deployment, scope, change, "apply");
  const instance = deployment.instance(change);
  const [{ block }, planned] = [instance.subject, change.config as ValueObject];
  if (node.links.length > 0 || hasUnknown(planned)) {
    change.config = toConfig(block, (change.input = scope.input(change)), "apply");
    change.shifted = compatibilityViolations(block, planned, change.config).length > 0;
  }
  deployment.state.get(node.address)!.node = node;
  if (node.kind === "data") return action === "read" ? readData(instance, scope, change) : undefined;

  const creates = action === "create" || action === "replace";
  const owner: Owner = (!creates && instance.subject.owner) || { rank };
  const declared = (): InputObject => scope.input({ ...change, node: { ...node, overlay: undefined } });
  if (node.overlay && Object.keys(node.declared.config).length > 0) {
    const input = declared();
    owner.revert = async () => revert(instance, toConfig(block, input, "apply"));
  }
  if (action !== "no-op") await admit(deployment, change, owner, () => toConfig(block, declared(), "apply"));
  await instance.apply(change.plan as Plan, change.config as ValueObject, owner).catch((error: unknown) => {
    if (!(change.shifted && error instanceof FinalPlanHalt)) throw error;
    throw new Refusal(
      "final plan",
      [errorDiagnostic("a value that the config refers to is not what was planned")],
      true,
    );
  });
  scope.set(change, instance.value);
  if (change.result) change.result.state = instance.value;
  if (creates) await provision(deployment, change).catch((error: unknown) => (instance.taint(), Promise.reject(error)));
}

/** For an object that lives in a backend, a refresh must find nothing after its delete. */
async function checkGone(
  deployment: Deployment,
  change: InstanceChange,
  instance: Instance,
  stored: Stored,
): Promise<void> {
  await deployment.next(instance);
  const refresh = (): Promise<Value> => new Instance(aside(instance.subject), stored).refresh();
  if ((await deployment.reread(instance, refresh, (state) => state === null)) === null) return;
  const message = "After a destroy that succeeded, a refresh of the old state still finds the object";
  deployment.report(change, fault("destroy-incomplete", message));
  // It is still ours to get rid of.
  instance.restore(stored);
  await instance.refresh();
}

/**
 * Of deletes in their order, those that come after the creates. An object that is no longer wanted goes as it was last
 * applied, unless something that it needs goes early.
 */
function lateDeletes(deleting: InstanceChange[], state: State): Set<InstanceChange> {
  const [late, early] = [new Set<InstanceChange>(), new Set<string>()];
  for (const change of deleting.toReversed()) {
    const node = (!change.wanted && state.get(change.node.address)?.node) || change.node;
    if (node.createBeforeDestroy && (change.wanted || !node.dependencies.some((other) => early.has(other))))
      late.add(change);
    else early.add(node.address);
  }
  return late;
}

/** Carries out the deletes of an instance that come before the creates or, if `late`, after them. */
async function deleteInstance(
  deployment: Deployment,
  change: InstanceChange,
  late: boolean,
  isLate: boolean,
): Promise<void> {
  const { node, action, plan, carried } = change;
  const instance = deployment.instance(change);
  const { stored } = instance;
  if (late || action === "delete") await instance.destroyDeposed();
  if (late !== isLate) return;
  if (action === "replace" && !late) await instance.destroy({ private: (plan as Plan).private, identity: null });
  if (action !== "delete") return;
  await instance.destroy(carried);
  if (stored && deployment.setting.hooks(node.type).remote) await checkGone(deployment, change, instance, stored);
}

/** The command `apply`: deletes in reverse order, then creates and updates in order. Stops at the first error. */
export async function applyPlan(deployment: Deployment, { graph, changes, scope }: SavedPlan): Promise<void> {
  const deleting = changes.filter(
    (change) =>
      change.node.kind === "resource" &&
      (change.action === "delete" || change.action === "replace" || deployment.instance(change).deposed.length > 0),
  );
  const { ranks, state, undermined } = deployment;
  const depth = ({ node }: InstanceChange): number => -ranks.of(node.address);
  deleting.reverse().sort((a, b) => depth(a) - depth(b));
  const lateOnes = lateDeletes(deleting, state);
  const deletes = async (late: boolean): Promise<void> => {
    if (deleting.length === 0) return;
    const staying = graph.filter(({ count }) => count !== 0);
    const needed = new Set(
      staying.flatMap(({ address, dependencies }) => [
        ...dependencies,
        ...(state.get(address)?.node.dependencies ?? []),
      ]),
    );
    const visit = (change: InstanceChange): Promise<void> =>
      deleteInstance(deployment, change, late, lateOnes.has(change)).catch((error: unknown) => {
        // A backend may rightly refuse a delete while the object is needed by another that stays.
        const isRight = needed.has(change.node.address) && error instanceof Refusal && error.stage === "destroy";
        throw isRight ? new Refusal(error.stage, error.errors, true) : error;
      });
    deployment.itinerary.begin();
    await deployment.pass(deleting, visit, { depth });
  };

  deployment.scope = scope;
  const changed = new Set(
    changes.flatMap(({ node, action }) => (node.overlay && action !== "no-op" ? [node.address] : [])),
  );
  for (const { address, dependencies } of graph)
    if (dependencies.some((other) => changed.has(other) || undermined.has(other))) undermined.add(address);
  if (deleting.length > 0 || changes.some(({ action }) => action !== "no-op")) await deployment.next();
  await deletes(false);
  deployment.itinerary.begin();
  // The keys of a `forEach` were known at plan, but its values need not have been.
  const elements = new Map<GraphNode, ValueObject>();
  const visit = async (change: InstanceChange): Promise<void> => {
    const { node, key, wanted } = change;
    if (wanted?.each) wanted.each.value = cached(elements, node, () => scope.elements(node))[key as string] ?? null;
    await applyInstance(deployment, change);
  };
  await deployment
    .pass(
      changes.filter(({ wanted }) => wanted),
      visit,
    )
    .finally(() => {
      for (const [address, { instances }] of state)
        for (const { subject } of [...instances.values()].flatMap((one) => [one, ...one.deposed]))
          if (subject.owner) subject.owner.rank = ranks.of(address);
    });
  await deletes(true);
}
