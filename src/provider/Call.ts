import type { Block } from "../values/Schema.ts";
import type { Value } from "../values/Value.ts";
import type { Reply, Target } from "./Reply.ts";

export type WorldChange = "create" | "update" | "delete";

/** All that interceptors know of one method of a protocol. */
export interface MethodRow<Q = object, R = Reply> {
  /** What messages call it, if not by its name. */
  label?: string;
  /** What a request does to the world. Unset for a method that never changes it, and so may be put to a twin. */
  change?(request: Q): WorldChange;
  /** It looks at the world, and may write a file as it does. */
  reads?: boolean;
  /** The user's values in a request, and the object in a reply. Both may hold secrets. */
  config?(request: Q): Value | undefined;
  value?(reply: R): Value | undefined;
  /** What a user could see of a reply that has no error. */
  visible?(reply: R): object;
}

/** Stands for one object that a walk creates, in every call about it. */
export interface Owner {
  /** Objects of a higher rank may live in this one, and are destroyed first. */
  rank: number;
  /**
   * Set before its create is sent, if its config can name nobody else's object. Only then may it be deleted by a state
   * that no successful call has returned.
   */
  ours?: boolean;
  /** Puts the object back to its declared config, in case a change has locked it or what lives in it. */
  revert?(): Promise<void>;
}

/** What a call is about. Only its request reaches the provider. */
export interface CallSubject extends Target {
  /** The schema of the values. */
  block?: Block;
  owner?: Owner;
}

export interface Call extends CallSubject {
  method: string;
  row: MethodRow;
  request: object;
  change?: WorldChange;
}

export type Handler = (call: Call) => Promise<Reply>;
export type Interceptor = (call: Call, next: Handler) => Promise<Reply>;

export function callOf(method: string, row: MethodRow, request: object, subject: CallSubject): Call {
  const { type, address, block, owner } = subject;
  return { method, row, request, change: row.change?.(request), type, address, block, owner };
}

/** The handler behind the interceptors, of which the first sees each call first. */
export function intercept(handler: Handler, interceptors: Interceptor[]): Handler {
  return interceptors.reduceRight((next: Handler, interceptor) => (call) => interceptor(call, next), handler);
}

/** Makes a call on an object that has its method. */
export function invoke(target: object, { method, request }: Call): Promise<Reply> {
  return (target as Record<string, (request: object) => Promise<Reply>>)[method]!(request);
}
