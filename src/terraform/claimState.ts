import { uniquePrefix } from "../config/unique.ts";
import type { Maker, Mark, Stored } from "../driver/Keeper.ts";
import { mapLeaves, type Input } from "../values/Input.ts";
import { fromStateJson, toStateJson } from "../values/stateJson.ts";
import type { Value, ValueObject } from "../values/Value.ts";
import { goesByLiteral, textsOf } from "./IdForms.ts";
import { Instance } from "./Instance.ts";
import { isAddressed } from "./isAddressed.ts";
import { subjectOf } from "./Subject.ts";

/**
 * Asks the backend whose object a state names. A read may hand back what it was given, so the mark is taken out of the
 * state first: if it is in the answer all the same, the backend has it.
 */
export async function claimState(
  { handler, schema }: Maker,
  type: string,
  stored: Stored,
  { text, settings = {} }: Mark,
): Promise<boolean> {
  const subject = subjectOf(handler, schema, type);
  const { block } = subject;
  const state = fromStateJson(block.type, stored.json) as ValueObject;
  if (!isAddressed(block, state) || goesByLiteral(state, text)) return false;
  const read = (one: Stored): Promise<Value> => new Instance(subject, one).refresh();
  const copy = await read(stored);
  if (copy === null) return false;
  const texts = textsOf(copy);
  if (Object.entries(settings).some(([path, own]) => (texts.get(path) || own) !== own)) return false;

  const other = uniquePrefix();
  const unmarked = mapLeaves(state as Input, (leaf, path) =>
    typeof leaf === "string" && path.join(".") !== "id" ? leaf.replaceAll(text, other) : leaf,
  );
  const control = await read({
    ...stored,
    json: toStateJson(block.type, unmarked as ValueObject),
    identity: undefined,
  });
  // With no ID to go by, the mark is what the provider finds the object by.
  if (control === null) return !block.attributes.id;
  return [...textsOf(control)].some(([path, one]) => one.includes(text) && textsOf(state).get(path)?.includes(text));
}
