import type { Node } from "../config/Configuration.ts";
import { fault, type Action, type Fault } from "../rules/Fault.ts";
import { importChanges } from "../rules/importChanges.ts";
import { Refusal } from "../rules/Refusal.ts";
import { copy } from "../values/copy.ts";
import { formatValue } from "../values/formatValue.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { primitiveText } from "../values/primitiveText.ts";
import { UsageError } from "../values/UsageError.ts";
import { unwrap, type Value, type ValueObject } from "../values/Value.ts";
import type { Deployment } from "./Deployment.ts";
import type { Observer } from "./DeploymentSetting.ts";
import { Instance } from "./Instance.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import { aside, type Subject } from "./Subject.ts";
import { ID_FIELD, type Snapshot, type TypeHooks } from "./TypeHooks.ts";
import { validateChange } from "./validateChange.ts";

/** The gRPC status of a provider that has no import at all. */
const UNIMPLEMENTED = 12;

/** An import that the real side has made. */
export interface Import {
  id: string;
  config: InputObject;
  /** The type's `importIgnore`, and the node's `ignoreChanges`. */
  ignored: { paths: string[]; changes: Node["ignoreChanges"] };
  /** What its plan would do, but for what is ignored. */
  action: Action;
}

interface ImportObserver extends Observer {
  imported?(provider: string, subject: Subject, made: Import): Promise<Fault[]>;
}

function idText(value: Value): string {
  return primitiveText(value) ?? (unwrap(value) === null ? "" : formatValue(value));
}

/** The ID that should import an object: by the user's function or template, or else the object's own `id`. */
async function importIdOf({ importId }: TypeHooks, snapshot: Snapshot): Promise<string> {
  if (typeof importId === "function") return importId(copy(snapshot));
  if (importId === undefined) return idText(snapshot.state.id ?? null);
  return importId.replace(ID_FIELD, (_, name: string) => {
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
  // Only a comparison with the release could make a fault of a guess, and that is made before the handover.
  if (guessed && deployment.handedOver) return;
  const id =
    given === undefined
      ? await setting.components.outside(subject, () => importIdOf(hooks, { config, state: value as ValueObject }))
      : idText(scope.evaluate(given) as Value);
  let plan;
  try {
    await instance.import(id);
    plan = await instance.plan(config);
  } catch (error) {
    if (!(error instanceof Refusal) || deployment.journal.expects(error.errors)) throw error;
    if (error.isInternal && error.errors[0]?.status !== UNIMPLEMENTED) throw error;
    const note = "Import was not checked: the object's own id does not import it. Give importId if it has another.";
    const rest = { cause: "import failed", detail: error.message };
    if (guessed) setting.counts(subject.type).notes.push(note);
    else deployment.report(change, fault("import-diff", "The object could not be imported and planned", rest));
    return;
  }
  const ignored = { paths: hooks.importIgnore ?? [], changes: ignoredChanges };
  const violations = importChanges(subject.block, plan, ignored.paths);
  const action = violations.length > 0 ? plan.action : "no-op";
  const made: Import = { id, config: change.input as InputObject, ignored, action };
  await deployment.observe(change, (observer: ImportObserver, provider) =>
    observer.imported?.(provider, subject, made),
  );
  if (violations.length === 0) return;
  const message = `The plan after ${guessed ? "an import by the object's own id" : "import"} is not empty: it would ${plan.action} the object`;
  const severity = guessed ? "warning" : "error";
  deployment.report(
    change,
    fault("import-diff", message, { severity, action: plan.action, violations, sides: ["imported", "planned"] }),
  );
}
