import { Instance } from "../../lifecycle/Instance.ts";
import { planChanges } from "../../lifecycle/planChanges.ts";
import { Refusal } from "../../lifecycle/Refusal.ts";
import type { Subject } from "../../lifecycle/Subject.ts";
import { fault, type Fault } from "../../rules/Fault.ts";
import { copy } from "../../values/copy.ts";
import { formatValue } from "../../values/formatValue.ts";
import { attributePath } from "../../values/Path.ts";
import { UsageError } from "../../values/UsageError.ts";
import { unwrap, type Value, type ValueObject } from "../../values/Value.ts";
import type { Snapshot, TypeOptions } from "../CheckOptions.ts";

function asText(value: Value): string {
  const plain = unwrap(value);
  return typeof plain === "string" ? plain : plain === null ? "" : formatValue(plain);
}

/** The ID that should import an object: by the user's function or template, or else the object's own `id`. */
export async function importIdOf({ importId }: TypeOptions, snapshot: Snapshot): Promise<string> {
  if (typeof importId === "function") return importId(copy(snapshot));
  if (importId === undefined) return asText(snapshot.state.id ?? null);
  return importId.replace(/\{(\w+)\}/g, (_, name: string) => {
    if (!Object.hasOwn(snapshot.state, name))
      throw new UsageError(`importId "${importId}": there is no attribute ${name}`);
    return asText(snapshot.state[name] ?? null);
  });
}

export interface Import {
  id: string;
  /** The ID is only the object's own, which need not be what its import takes. */
  guessed: boolean;
  config: ValueObject;
  ignore: string[];
}

/** Imports an object into an instance of its own, which is never applied or destroyed. Gives a fault, a note or nothing. */
export async function checkImport(
  subject: Subject,
  { id, guessed, config, ignore }: Import,
): Promise<Fault | string | undefined> {
  const instance = new Instance({ ...subject, address: `${subject.type}.imported`, onExcused: undefined });
  let plan;
  try {
    await instance.import(id);
    plan = await instance.plan(config);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (guessed)
      return "Import was not checked: the object's own id does not import it. Give importId if it has another.";
    return fault("import-diff", "The object could not be imported and planned", {
      cause: "import failed",
      detail: error.message,
    });
  }
  // No import can know how long its user wants to wait.
  const ignored = [...ignore, "timeouts"];
  const violations = planChanges(subject.schema.block, plan).filter(
    ({ path }) => !ignored.some((prefix) => `${attributePath(path)}.`.startsWith(`${prefix}.`)),
  );
  if (violations.length === 0) return undefined;
  const message = `The plan after ${guessed ? "an import by the object's own id" : "import"} is not empty: it would ${plan.action} the object`;
  return fault("import-diff", message, {
    severity: guessed ? "warning" : "error",
    action: plan.action,
    violations,
    sides: ["imported", "planned"],
  });
}
