import type { Keeper } from "../driver/Keeper.ts";
import { copy } from "../values/copy.ts";
import { messageOf } from "../values/UsageError.ts";
import type { ValueObject } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { sendDynamic, type DynamicMethod, type DynamicReply, type DynamicRequest } from "./DynamicCall.ts";

interface Kept {
  id: string;
  outputs: ValueObject;
}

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
  async tearDown({ handler }, type, { json }) {
    const { id, outputs: props } = JSON.parse(json) as Kept;
    const ask = (method: DynamicMethod): Promise<DynamicReply> =>
      sendDynamic(handler, method, copy({ id, props }), { type, address: type });
    const problem = await ask("delete").then(({ error }) => error?.message, messageOf);
    if (problem === undefined) return;
    const read = await ask("read").catch(() => undefined);
    if (!read || read.error || read.id) throw new Error(problem);
  },
};
