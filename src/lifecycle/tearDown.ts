import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { fromStateJson } from "../values/stateJson.ts";
import { Instance } from "./Instance.ts";
import { accepted } from "./Refusal.ts";
import type { Stored } from "./Stored.ts";
import type { Subject } from "./Subject.ts";

/** One delete call with the state as it was stored, for a provider that cannot even load or plan it. */
async function deleteAsStored({ provider, type, address, schema }: Subject, stored: Stored): Promise<void> {
  const prior = fromStateJson(schema.block.type, stored.json);
  const request = { type, address, prior, planned: null, config: null, private: stored.private, identity: null };
  if (accepted("destroy", await provider.apply(request)).state !== null)
    throw new Error("the delete returned the object");
}

/** Refreshes and destroys, as core would. False if the refresh finds nothing. */
async function destroyIfFound(subject: Subject, stored: Stored): Promise<boolean> {
  const instance = new Instance({ ...subject, onExcused: undefined }, stored);
  const found = (await instance.refresh()) !== null;
  await instance.destroy();
  return found;
}

/**
 * Gets rid of an object by any means, and judges nothing: as core would; the same in a process from `renew`; by its
 * `earlier` states, since a failed update often returns one that never came about; and with one bare call. Rejects if
 * the object may still be there.
 */
export async function tearDown(
  subject: Subject,
  stored: Stored,
  renew: () => Promise<void>,
  earlier: Stored[] = [],
): Promise<void> {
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
