import type { Held, Keeper, Maker, Stored } from "../driver/Keeper.ts";
import type { ReplyOf } from "../provider/METHODS.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { errorsIn } from "../provider/Reply.ts";
import { accepted } from "../rules/Refusal.ts";
import { schemaOf, type ResourceSchema } from "../values/Schema.ts";
import { fromStateJson } from "../values/stateJson.ts";
import { isUnknown } from "../values/Value.ts";
import { Instance } from "./Instance.ts";
import { send, subjectOf, type Subject } from "./Subject.ts";
import { toStored } from "./toStored.ts";

/** One delete call with the state as it was stored, for a provider that cannot even load or plan it. */
async function deleteAsStored(subject: Subject, stored: Stored): Promise<void> {
  const prior = fromStateJson(subject.block.type, stored.json);
  const request = { prior, planned: null, config: null, private: stored.private, identity: null };
  if (accepted("destroy", await send(subject, "apply", request)).state !== null)
    throw new Error("the delete returned the object");
}

/** Refreshes and destroys, as core would. False if the refresh finds nothing. */
async function destroyIfFound(subject: Subject, stored: Stored): Promise<boolean> {
  const instance = new Instance(subject, stored);
  const found = (await instance.refresh()) !== null;
  await instance.destroy();
  return found;
}

/**
 * Tries as core would; the same in a fresh process; by the object's earlier states, since a failed update often returns
 * one that never came about; and with one bare call.
 */
async function tearDown(
  { handler, schema, renew }: Maker,
  type: string,
  { earlier = [], ...stored }: Held,
): Promise<void> {
  const subject = subjectOf(handler, schema, type);
  let denied = false;
  try {
    const found = await destroyIfFound(subject, stored).catch(async (error: unknown) => {
      if (isOverload(error)) throw error;
      await renew();
      return destroyIfFound(subject, stored);
    });
    if (found) return;
    denied = true;
  } catch (error) {
    if (isOverload(error)) throw error;
  }
  for (const state of earlier.toReversed()) if (await destroyIfFound(subject, state).catch(() => false)) return;
  if (!denied) return deleteAsStored(subject, stored);
  // A backend that lags may deny an object that it has. If it is truly gone, this fails and nothing is lost.
  if (!stored.tainted) await deleteAsStored(subject, stored).catch(() => {});
}

/** What was too costly once will be so again. */
function isOverload(error: unknown): boolean {
  return error instanceof ProviderFailure && error.kind === "overload";
}

export const terraformKeeper: Keeper = {
  store({ type, change }, reply, { schema, last }) {
    const object = reply as ReplyOf<"refresh">;
    if (object.state === null || isUnknown(object.state)) return null;
    const tainted = change === "create" ? errorsIn(reply.diagnostics).length > 0 : (last?.tainted ?? false);
    return toStored(schemaOf(schema, type) as ResourceSchema, object, tainted);
  },
  tearDown,
};
