import type { Stored } from "../driver/Keeper.ts";
import { accepted } from "../rules/Refusal.ts";
import { fromStateJson } from "../values/stateJson.ts";
import { send, type Subject } from "./Subject.ts";

/** One delete call with the state as it was stored, for a provider that cannot even load, find or plan it. */
export async function deleteStored(subject: Subject, stored: Stored): Promise<void> {
  const prior = fromStateJson(subject.block.type, stored.json);
  const request = { prior, planned: null, config: null, private: stored.private, identity: null };
  if (accepted("destroy", await send(subject, "apply", request)).state !== null)
    throw new Error("the delete returned the object");
}
