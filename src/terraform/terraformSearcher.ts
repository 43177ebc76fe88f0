import { saysTaken } from "../driver/errorWords.ts";
import type { Maker, Searcher } from "../driver/Keeper.ts";
import type { Call } from "../provider/Call.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import type { ReplyOf, RequestOf } from "../provider/METHODS.ts";
import { errorsIn, type Reply } from "../provider/Reply.ts";
import { writeOnlyViolations } from "../rules/replyViolations.ts";
import { cached } from "../values/cached.ts";
import { equal } from "../values/equal.ts";
import { mapObject } from "../values/mapObject.ts";
import { mapUnknowns } from "../values/mapUnknowns.ts";
import { schemaOf, type Block, type ResourceSchema } from "../values/Schema.ts";
import { hasUnknown, type Value, type ValueObject } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { claimState } from "./claimState.ts";
import { followLead } from "./followLead.ts";
import { goesByLiteral, IdForms, namesOf, textsOf } from "./IdForms.ts";
import { isAddressed } from "./isAddressed.ts";
import { isIssued } from "./isIssued.ts";
import { toStored } from "./toStored.ts";

const forms = new WeakMap<ResourceSchema, IdForms>();

const resourceOf = ({ schema }: Maker, { type }: Call): ResourceSchema => schemaOf(schema, type) as ResourceSchema;
const formsOf = (maker: Maker, call: Call): IdForms => cached(forms, resourceOf(maker, call), () => new IdForms());
const requestOf = ({ request }: Call): RequestOf<"apply"> => request as RequestOf<"apply">;

function known({ block }: Call, value: Value): ValueObject {
  return (mapUnknowns((block as Block).type, value, () => null) ?? {}) as ValueObject;
}

function stateOf(call: Call, reply?: Reply): ValueObject {
  return known(call, (reply as ReplyOf<"apply"> | undefined)?.state ?? null);
}

const isTaken = ({ diagnostics }: Reply): boolean => saysTaken(formatDiagnostics(errorsIn(diagnostics)));

const holds = (value: Value | undefined, prefix: string): boolean =>
  typeof value === "string" && value.includes(prefix);

/** True if a text that had the prefix has become one without it, as in a rename to a literal name. */
function losesPrefix(prior: ValueObject, next: ValueObject, prefix: string): boolean {
  const texts = textsOf(next);
  return [...textsOf(prior)].some(([path, text]) => holds(text, prefix) && texts.get(path)?.includes(prefix) === false);
}

export const terraformSearcher: Searcher = {
  // SDKs hand back what was planned, or an ID that was set before the request, though the backend said "it exists".
  vouches(call, reply, prefix) {
    const [prior, state] = [known(call, requestOf(call).prior), stateOf(call, reply)];
    const ours = call.owner?.ours === true;
    if (call.change === "update") {
      if (equal([state.id, [...textsOf(state)]], [prior.id, [...textsOf(prior)]])) return true;
      if (losesPrefix(prior, state, prefix)) return false;
    }
    const isOthers = isTaken(reply) && !holds(state.id, prefix);
    return ours && !isOthers && isAddressed(call.block as Block, state);
  },
  mark(call, reply, prefix) {
    const [planned, state] = [known(call, requestOf(call).planned), stateOf(call, reply)];
    if (call.change !== "create" || !isAddressed(call.block as Block, state)) return undefined;
    if (call.owner?.ours) return goesByLiteral(state, prefix) ? undefined : { text: prefix };
    const [text] = namesOf(planned);
    if (!text || isTaken(reply) || !isIssued(state.id, planned)) return undefined;
    return { text, settings: Object.fromEntries(textsOf(planned)) };
  },
  claims: claimState,
  breaksRule(call, reply) {
    const { state } = reply as ReplyOf<"apply">;
    return hasUnknown(state) || writeOnlyViolations(call.block as Block, state).length > 0;
  },
  emptied: (reply) => ({ legacy: false, ...reply, state: null, private: "", identity: null }),
  learn(maker, call, reply, prefix) {
    const { id } = stateOf(call, reply);
    if (typeof id === "string") formsOf(maker, call).learn(known(call, requestOf(call).planned), id, prefix);
  },
  lead(maker, call, prefix, reply) {
    const request = requestOf(call);
    const [prior, returned] = [known(call, request.prior), call.change === "create" ? stateOf(call, reply) : {}];
    const state = mapObject(known(call, request.planned), (value, name) => value ?? returned[name] ?? null);
    const { ids, certain, encoding } = formsOf(maker, call).guess(state, prefix);
    if (!call.owner?.ours || ids.length === 0 || losesPrefix(prior, state, prefix)) return undefined;
    const schema = resourceOf(maker, call);
    try {
      const stored = toStored(schema, { state, private: request.private, identity: null }, true);
      return { state: stored, prefix, ids, encoding, certain: certain || !schema.block.attributes.id?.computed };
    } catch (error) {
      if (error instanceof ValueError) return undefined;
      throw error;
    }
  },
  follow: followLead,
};
