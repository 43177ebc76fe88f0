import { fault } from "../rules/Fault.ts";
import { planChanges } from "../rules/planChanges.ts";
import { Refusal } from "../rules/Refusal.ts";
import { copy } from "../values/copy.ts";
import { formatValue } from "../values/formatValue.ts";
import type { Input } from "../values/Input.ts";
import { attributePath } from "../values/Path.ts";
import { primitiveText } from "../values/primitiveText.ts";
import { UsageError } from "../values/UsageError.ts";
import { unwrap, type Value, type ValueObject } from "../values/Value.ts";
import type { Deployment } from "./Deployment.ts";
import { Instance } from "./Instance.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import { aside } from "./Subject.ts";
import type { Snapshot, TypeHooks } from "./TypeHooks.ts";
import { validateChange } from "./validateChange.ts";

function idText(value: Value): string {
  return primitiveText(value) ?? (unwrap(value) === null ? "" : formatValue(value));
}

/** The ID that should import an object: by the user's function or template, or else the object's own `id`. */
async function importIdOf({ importId }: TypeHooks, snapshot: Snapshot): Promise<string> {
  if (typeof importId === "function") return importId(copy(snapshot));
  if (importId === undefined) return idText(snapshot.state.id ?? null);
  return importId.replace(/\{(\w+)\}/g, (_, name: string) => {
    if (!Object.hasOwn(snapshot.state, name))
      throw new UsageError(`importId "${importId}": there is no attribute ${name}`);
    return idText(snapshot.state[name] ?? null);
  });
}

/** Imports an object into an instance of its own, which is never applied or destroyed, and plans its config. */
export async function checkImport(deployment: Deployment, change: InstanceChange, given?: Input): Promise<void> {
  const { setting, scope } = deployment;
  const { subject, value, ignored: ignoredChanges } = deployment.instance(change);
  if (given === undefined && value === null) return;
  const hooks = setting.hooks(subject.type);
  const instance = Object.assign(new Instance(aside(subject)), { ignored: ignoredChanges });
  await deployment.next();
  const { known: config } = await validateChange(deployment, scope, change, instance);
  if (!config || setting.only) return;
  // The object's own ID need not be what its import takes.
  const guessed = given === undefined && hooks.importId === undefined;
  const id =
    given === undefined
      ? await setting.components.outside(subject, () => importIdOf(hooks, { config, state: value as ValueObject }))
      : idText(scope.evaluate(given) as Value);
  let plan;
  try {
    await instance.import(id);
    plan = await instance.plan(config);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const note = "Import was not checked: the object's own id does not import it. Give importId if it has another.";
    const rest = { cause: "import failed", detail: error.message };
    if (guessed) setting.counts(subject.type).notes.push(note);
    else deployment.report(change, fault("import-diff", "The object could not be imported and planned", rest));
    return;
  }
  // No import can know how long its user wants to wait.
  const ignored = [...(hooks.importIgnore ?? []), "timeouts"];
  const violations = planChanges(subject.block, plan).filter(
    ({ path }) => !ignored.some((prefix) => `${attributePath(path)}.`.startsWith(`${prefix}.`)),
  );
  if (violations.length === 0) return;
  const message = `The plan after ${guessed ? "an import by the object's own id" : "import"} is not empty: it would ${plan.action} the object`;
  const severity = guessed ? "warning" : "error";
  deployment.report(
    change,
    fault("import-diff", message, { severity, action: plan.action, violations, sides: ["imported", "planned"] }),
  );
}
