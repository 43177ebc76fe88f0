import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { fromStateJson } from "../values/stateJson.ts";
import { Instance } from "./Instance.ts";
import { accepted } from "./Refusal.ts";
import type { Stored } from "./Stored.ts";
import type { Subject } from "./Subject.ts";

/** One delete call with the state as it was stored, for a provider that cannot even load or plan it. */
export async function deleteAsStored({ provider, type, address, schema }: Subject, stored: Stored): Promise<void> {
  const prior = fromStateJson(schema.block.type, stored.json);
  const request = { type, address, prior, planned: null, config: null, private: stored.private, identity: null };
  if (accepted("destroy", await provider.apply(request)).state !== null)
    throw new Error("the delete returned the object");
}

/**
 * Gets rid of an object by any means, and judges nothing: as core would, then the same in a process from `renew`, then
 * with one bare call. Rejects with the last error if the object is still there.
 */
export async function tearDown(subject: Subject, stored: Stored, renew: () => Promise<void>): Promise<void> {
  const asCoreWould = async (): Promise<void> => {
    const instance = new Instance({ ...subject, onExcused: undefined }, stored);
    await instance.refresh();
    if (instance.stored) return instance.destroy();
    // A backend that lags may deny an object that it has. If it is truly gone, this fails and nothing is lost.
    if (!stored.tainted) await deleteAsStored(subject, stored).catch(() => {});
  };
  // What was too costly once will be so again.
  const unlessCostly =
    (next: () => Promise<void>) =>
    (error: unknown): Promise<void> =>
      error instanceof ProviderFailure && error.kind === "overload" ? Promise.reject(error) : next();
  await asCoreWould()
    .catch(unlessCostly(() => renew().then(asCoreWould)))
    .catch(unlessCostly(() => deleteAsStored(subject, stored)));
}
