import { fieldDifferences, type FieldDifference, type ShadowError } from "../shadow/ShadowError.ts";
import { copy } from "../values/copy.ts";
import type { Path } from "../values/Path.ts";
import type { DynamicCall, DynamicMethod, DynamicReply } from "./DynamicCall.ts";

const ASKED: DynamicMethod[] = ["check", "diff", "read"];

/** What a user could see of a reply: not the wording of its errors. */
function visible({ error, failures = [], id, inputs, outputs, changes, replaces }: DynamicReply): object {
  if (error || failures.length > 0) return { failed: true };
  return { failed: false, id, inputs, outputs, changes, replaces: replaces?.toSorted() };
}

function compare(a: DynamicReply, b: DynamicReply): FieldDifference[] {
  const found = fieldDifferences(visible(a), visible(b));
  return found.some(({ field }) => field === "failed") ? found.filter(({ field }) => field === "failed") : found;
}

/**
 * Also puts each call that changes nothing to `twin`, which remembers nothing, like the process of a later Pulumi
 * command. Where they differ both are asked again, and what one of them changes by itself goes to `onMask`.
 */
export function withLiveTwin(
  real: DynamicCall,
  twin: DynamicCall,
  { onError, onMask }: { onError: (error: ShadowError) => void; onMask: (path: Path) => void },
): DynamicCall {
  return async (method, request) => {
    if (!ASKED.includes(method)) return real(method, request);
    const given = copy(request);
    const reply = await real(method, request);
    if (reply.error?.kind === "timeout") return reply;
    const shadow = await twin(method, copy(given));
    const found = compare(reply, shadow);
    if (found.length === 0) return reply;
    const varying = [...compare(reply, await real(method, copy(given))), ...compare(shadow, await twin(method, given))];
    const words = (reply.error ?? shadow.error)?.message;
    for (const one of found) {
      const message =
        one.field === "failed" ? `only one side failed in ${method}` : `${method} gave other ${one.field}`;
      if (varying.some(({ field, path }) => field === one.field && path[0] === one.path[0]))
        onMask(one.path.slice(0, 1));
      else onError({ method, address: "resource", message: [message, words].filter(Boolean).join(": "), ...one });
    }
    return reply;
  };
}
