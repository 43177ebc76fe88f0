import { uniquePrefix } from "../config/unique.ts";
import { saysAbsent } from "../driver/errorWords.ts";
import type { Lead, Maker, SearchResult, Stored } from "../driver/Keeper.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { Refusal } from "../rules/Refusal.ts";
import { mapLeaves, type Input } from "../values/Input.ts";
import { fromStateJson, toStateJson } from "../values/stateJson.ts";
import { messageOf } from "../values/UsageError.ts";
import type { ValueObject } from "../values/Value.ts";
import { deleteStored } from "./deleteStored.ts";
import { decodeId, encodeId } from "./IdForms.ts";
import { Instance } from "./Instance.ts";
import { isAddressed, isComplete } from "./isAddressed.ts";
import { subjectOf, type Subject } from "./Subject.ts";

/** One way to ask for an object: a refresh of a state, or an import by an ID. */
type Probe = Stored | string;
type Answer = Instance | "absent" | "unknown";

async function ask(subject: Subject, probe: Probe): Promise<Answer> {
  const instance = new Instance(subject, typeof probe === "string" ? null : probe);
  try {
    await (typeof probe === "string" ? instance.import(probe) : instance.refresh());
    return instance.stored ? instance : "absent";
  } catch (error) {
    // Each further probe would take as long.
    if (error instanceof ProviderFailure && (error.kind === "timeout" || error.kind === "overload")) throw error;
    return error instanceof Refusal && saysAbsent(error.message) ? "absent" : "unknown";
  }
}

/** The probes of a lead, with its names as they were sent and then as a backend that ignores case would keep them. */
function probesOf({ block }: Subject, { state, prefix, ids, encoding }: Lead): { states: Stored[]; ids: string[] } {
  const object = fromStateJson(block.type, state.json) as ValueObject;
  const { id } = block.attributes;
  const objects = id?.computed && id.type === "string" ? ids.map((one) => ({ ...object, id: one })) : [object];
  const folded = objects.map((one) =>
    mapLeaves(one as Input, (leaf) => (typeof leaf === "string" && leaf.includes(prefix) ? leaf.toLowerCase() : leaf)),
  );
  const encoded = ([...objects, ...folded] as ValueObject[]).map((one) =>
    typeof one.id === "string" ? { ...one, id: encodeId(one.id, encoding) } : one,
  );
  const texts = new Set(encoded.map((one) => toStateJson(block.type, one)));
  return {
    states: [...texts].map((json) => ({ ...state, json })),
    ids: [...new Set([...ids, ...ids.map((one) => one.toLowerCase())])].map((one) => encodeId(one, encoding)),
  };
}

/** The same probe for an object that cannot exist. */
function decoyOf(probe: Probe, { prefix, encoding }: Lead): Probe {
  const other = uniquePrefix();
  const swap = (id: string): string => encodeId(decodeId(id, encoding).replaceAll(prefix, other), encoding);
  if (typeof probe === "string") return swap(probe);
  const { id } = JSON.parse(probe.json) as { id?: unknown };
  const json = encoding && typeof id === "string" ? probe.json.replace(id, swap(id)) : probe.json;
  return { ...probe, json: json.replaceAll(prefix, other) };
}

/**
 * Looks for an object by guesses. What a guess finds is ours only if the same guess with another prefix finds nothing:
 * otherwise the provider goes by something else, and has answered with a default object or with somebody's.
 */
export async function followLead(
  { handler, schema }: Maker,
  type: string,
  lead: Lead,
  blind: number,
): Promise<SearchResult> {
  const subject = subjectOf(handler, schema, type);
  const { states, ids } = probesOf(subject, lead);
  const unseen: Stored[] = [];
  const answers = new Map<Probe, Answer>();
  let left: Stored | undefined;
  for (const probe of [...states, ...ids]) {
    const found = await ask(subject, probe);
    answers.set(probe, found);
    if (found === "absent" && typeof probe !== "string") unseen.push(probe);
    if (typeof found === "string") continue;
    const decoy = decoyOf(probe, lead);
    const control = await ask(subject, decoy);
    // A read that only hands its state back has seen nothing.
    if (
      typeof probe !== "string" &&
      [
        [found, probe],
        [control, decoy],
      ].every(isEcho)
    )
      unseen.push(probe);
    if (control !== "absent" || !isAddressed(subject.block, found.value as ValueObject)) continue;
    const stored = found.stored as Stored;
    const isDeleted = await found.destroy().then(
      () => true,
      () => false,
    );
    // A provider may read by one attribute, and delete by an ID that was a wrong guess.
    if (isDeleted && (lead.certain || typeof (await ask(subject, probe)) === "string")) return "destroyed";
    left = stored;
  }
  if (left) return left;
  const all = (probes: Probe[], answer: Answer): boolean => probes.every((probe) => answers.get(probe) === answer);
  // The value that broke the create may break every call with its state too.
  if (lead.certain && all(states, "unknown") && all(ids, "absent")) return "absent";

  // A backend may hide what it has only half made.
  const whole = unseen.filter(({ json }) =>
    isComplete(subject.block, fromStateJson(subject.block.type, json) as ValueObject),
  );
  let cleared = 0;
  for (const state of whole.slice(0, blind))
    cleared += await deleteStored(subject, state).then(
      () => 1,
      (error: unknown) => Number(saysAbsent(messageOf(error))),
    );
  return lead.certain && cleared === states.length ? "absent" : "unknown";
}

function isEcho([answer, probe]: (Answer | Probe)[]): boolean {
  return answer instanceof Instance && answer.stored?.json === (probe as Stored).json;
}
