import type { Stored } from "../driver/Keeper.ts";
import { errorDiagnostic, type ObjectState } from "../provider/Reply.ts";
import { accepted, Refusal } from "../rules/Refusal.ts";
import { unknownViolations, writeOnlyViolations } from "../rules/replyViolations.ts";
import { mapUnknowns } from "../values/mapUnknowns.ts";
import { fromStateJson } from "../values/stateJson.ts";
import type { Value } from "../values/Value.ts";
import { normalizeRead } from "./normalizeRead.ts";
import { forbid, send, type Subject } from "./Subject.ts";

function refuse(stage: string, summary: string): never {
  throw new Refusal(stage, [errorDiagnostic(summary)]);
}

function checked({ block }: Subject, call: string, value: Value): Value {
  forbid("invalid-object", `The provider returned an invalid object from ${call}`, writeOnlyViolations(block, value));
  return value;
}

/** Has the provider upgrade a stored object, as core does on every load, even at the same version. */
export async function loadObject(subject: Subject, stored: Stored): Promise<ObjectState> {
  const { schema } = subject;
  if (stored.version > schema.version) refuse("upgrade", "Resource instance managed by newer provider version");
  const reply = accepted("upgrade", await send(subject, "upgrade", { version: stored.version, json: stored.json }));
  return {
    // Core writes the reply as JSON and reads that back, which turns unknowns into null.
    state: mapUnknowns(schema.block.type, checked(subject, "upgrade", reply.state), () => null),
    private: stored.private,
    identity: await loadIdentity(subject, stored),
  };
}

async function loadIdentity(subject: Subject, { identity }: Stored): Promise<Value> {
  const { schema } = subject;
  if (!identity || !schema.identity) return null;
  if (identity.version === schema.identity.version) return fromStateJson(schema.identity.type, identity.json);
  if (identity.version > schema.identity.version)
    refuse("upgrade", "Resource identity managed by newer provider version");
  const reply = accepted("upgrade", await send(subject, "upgradeIdentity", identity));
  return reply.identity ?? refuse("upgrade", "Provider returned no identity after upgrade");
}

/**
 * Asks the provider what an object is now. A null state means that it is gone. Unknowns are stored as null, but the
 * plan that follows sees them, and so is never empty.
 */
export async function refreshObject(subject: Subject, object: ObjectState): Promise<ObjectState> {
  const { schema } = subject;
  const { state, private: bytes, identity } = object;
  const reply = accepted("refresh", await send(subject, "refresh", { state, private: bytes, identity }));
  const normal = normalizeRead(schema.block, reply.state);
  return { state: checked(subject, "refresh", normal), private: reply.private, identity: reply.identity };
}

/** Imports an object and reads it, with no upgrade between. */
export async function importObject(subject: Subject, id: string): Promise<ObjectState> {
  const { objects } = accepted("import", await send(subject, "import", { id }));
  const imported = objects.find((object) => object.type === subject.type && object.state !== null);
  const object = await refreshObject(subject, imported ?? refuse("import", "Import returned no resources"));
  return object.state === null ? refuse("import", "Cannot import non-existent remote object") : object;
}

/** Reads a data source. Core compares nothing with the config, but the result must be there and wholly known. */
export async function readDataSource(subject: Subject, config: Value): Promise<Value> {
  const { state } = accepted("read", await send(subject, "read", { config }));
  const violations = state === null ? [{ path: [], message: "is null" }] : unknownViolations(subject.block, state);
  forbid("invalid-object", "The provider returned an invalid object from a data source", violations);
  return state;
}
