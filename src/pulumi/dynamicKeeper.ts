import type { Keeper, Maker, Stored } from "../driver/Keeper.ts";
import { copy } from "../values/copy.ts";
import { messageOf } from "../values/UsageError.ts";
import type { ValueObject } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { sendDynamic, type DynamicMethod, type DynamicReply, type DynamicRequest } from "./DynamicCall.ts";

interface Kept {
  id: string;
  outputs: ValueObject;
}

function ask(method: DynamicMethod, { handler }: Maker, type: string, { json }: Stored): Promise<DynamicReply> {
  const { id, outputs: props } = JSON.parse(json) as Kept;
  return sendDynamic(handler, method, copy({ id, props }), { type, address: type });
}

async function exists(maker: Maker, type: string, stored: Stored): Promise<boolean> {
  const { error, absent, id } = await ask("read", maker, type, stored);
  if (error || absent) throw new Error(error?.message ?? "the provider has no read");
  return Boolean(id);
}

/** It has no searcher: a provider must go out of its way to put an ID on an error, and so says that it made the object. */
export const dynamicKeeper: Keeper = {
  store({ change, request }, reply, { last }) {
    const { id, outputs, error, absent } = reply as DynamicReply;
    if (change === "delete") return null;
    if (!change && (absent || !id)) return absent ? undefined : null;
    if (change === "create" && error?.kind === "crash" && !id) throw new ValueError("it may have made an object first");
    // Even without an ID, a create that succeeded has made something, which its outputs may be enough to delete.
    if (error && !id) return null;
    // A delete gets back what a call has lost, so that a lost name leaves no object behind.
    const known = last && (JSON.parse(last.json) as Kept).outputs;
    const kept: Kept = { id: id || ((request as DynamicRequest).id ?? ""), outputs: { ...known, ...outputs } };
    return { version: 0, json: JSON.stringify(kept), private: "", tainted: false };
  },
  async tearDown(maker, type, stored) {
    const problem = await ask("delete", maker, type, stored).then(({ error }) => error?.message, messageOf);
    if (problem !== undefined && (await exists(maker, type, stored).catch(() => true))) throw new Error(problem);
    return problem === undefined;
  },
  exists,
};
