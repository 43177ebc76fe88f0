import { saysDown } from "../driver/errorWords.ts";
import type { Held, Keeper, Maker, Stored } from "../driver/Keeper.ts";
import type { ReplyOf } from "../provider/METHODS.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { errorsIn } from "../provider/Reply.ts";
import { schemaOf, type ResourceSchema } from "../values/Schema.ts";
import { messageOf } from "../values/UsageError.ts";
import { isUnknown } from "../values/Value.ts";
import { deleteStored } from "./deleteStored.ts";
import { Instance } from "./Instance.ts";
import { subjectOf, type Subject } from "./Subject.ts";
import { terraformSearcher } from "./terraformSearcher.ts";
import { toStored } from "./toStored.ts";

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
): Promise<boolean> {
  const subject = subjectOf(handler, schema, type);
  let denied = false;
  try {
    const found = await destroyIfFound(subject, stored).catch(async (error: unknown) => {
      if (isOverload(error)) throw error;
      await renew();
      return destroyIfFound(subject, stored);
    });
    if (found) return true;
    denied = true;
  } catch (error) {
    if (isOverload(error)) throw error;
  }
  for (const state of earlier.toReversed()) if (await destroyIfFound(subject, state).catch(() => false)) return true;
  // A backend may deny an object that it has, since it lags or has only half made it. If it is gone, nothing is lost.
  return deleteStored(subject, stored).then(
    () => !denied,
    (error: unknown) => (denied && !(stored.tainted && saysDown(messageOf(error))) ? false : Promise.reject(error)),
  );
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
  exists: async ({ handler, schema }, type, stored) =>
    (await new Instance(subjectOf(handler, schema, type), stored).refresh()) !== null,
  searcher: terraformSearcher,
};
