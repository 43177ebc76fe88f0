import { callOf, type CallSubject, type Handler, type MethodRow } from "../provider/Call.ts";
import type { Reply } from "../provider/Reply.ts";
import type { Violation } from "../rules/Fault.ts";
import type { Value, ValueObject } from "../values/Value.ts";

/** The arguments of each method, in order, under the names that Pulumi gives them. */
export const ARGUMENTS = {
  check: ["olds", "news"],
  diff: ["id", "olds", "news"],
  create: ["inputs"],
  read: ["id", "props"],
  update: ["id", "olds", "news"],
  delete: ["id", "props"],
} as const;

export type DynamicMethod = keyof typeof ARGUMENTS;

export type DynamicRequest = { id?: string } & { [name in "olds" | "news" | "inputs" | "props"]?: ValueObject };

/** What the engine learns from a call, as plain data. */
export interface DynamicReply extends Reply {
  /** Its diagnostics say the same, or hold the failures of a `check`. `thrown` is a provider's ordinary way to fail, and `crash` is a mistake in its code. */
  error?: { kind: "thrown" | "crash" | "timeout"; message: string; trace?: string };
  /** Beside an error, the ID of an object that was made all the same. */
  id?: string;
  outputs?: ValueObject;
  inputs?: ValueObject;
  changes?: boolean;
  replaces?: string[];
  deleteBeforeReplace?: boolean;
  /** What Pulumi could not have sent on. The rest of the reply is without it. */
  invalid?: Violation[];
  /** The provider has no such method, and this is what Pulumi does in its place. */
  absent?: true;
}

const value = ({ inputs = {}, outputs = {} }: DynamicReply): Value => [inputs, outputs];
const visible = ({ id, inputs, outputs, changes, replaces }: DynamicReply): object => ({
  id,
  inputs,
  outputs,
  changes,
  replaces: replaces?.toSorted(),
});

const DYNAMIC_METHODS: Record<DynamicMethod, MethodRow<DynamicRequest, DynamicReply>> = {
  check: { value, visible },
  diff: { visible },
  read: { reads: true, value, visible },
  create: { change: () => "create", config: ({ inputs }) => inputs, value },
  update: { change: () => "update", value },
  delete: { change: () => "delete" },
};

export function sendDynamic(
  handler: Handler,
  method: DynamicMethod,
  request: DynamicRequest,
  subject: CallSubject,
): Promise<DynamicReply> {
  return handler(callOf(method, DYNAMIC_METHODS[method], request, subject));
}
