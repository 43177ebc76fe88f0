import { isWaiting } from "./roleOf.ts";
import type { SchemaPart } from "./SchemaPart.ts";

// A span of time is either how long something lives, or how long a call waits.

const WAITS =
  /(^|_)(wait|sleep|delay|pause|timeouts?|poll(ing)?|retry|backoff)(_|$)|^((create|update|destroy)_)?duration$/;
const LIFETIME = /(^|_)(ttl|lifetime|lease|validity|expiry|expiration|expires|retention|period|age)(_|$)/;
const NO_SPAN = /(^|_)(count|uses|percent(age)?|limit|size|id|at|time|leases)$/;
const UNIT_SECONDS: [RegExp, number][] = [
  [/(^|_)(ms|millis|milliseconds)(_|$)/, 0.001],
  [/(^|_)(secs?|seconds)(_|$)/, 1],
  [/(^|_)minutes(_|$)/, 60],
  [/(^|_)hours(_|$)/, 3600],
  [/(^|_)days(_|$)/, 86_400],
];

/** True if a call may wait for as long as a value under this name says. */
export function isWait(name: string): boolean {
  return WAITS.test(name);
}

/** True if a number under this name says how long something lives. */
export function isLifetime(name: string): boolean {
  return LIFETIME.test(name) && !isWait(name) && !NO_SPAN.test(name);
}

/** How many seconds one of the unit in a name is. A lifetime that names none is in seconds. */
export function unitOf(name: string): number | undefined {
  return UNIT_SECONDS.find(([unit]) => unit.test(name))?.[1] ?? (isLifetime(name) ? 1 : undefined);
}

/** True if the provider may wait for as long as the part's value says. */
export function waits(part: SchemaPart): boolean {
  const isSaid = /\b(wait|sleep|delay)/i.test(part.traits.description ?? "");
  return isSaid || part.chain.some(({ snakeName }) => isWait(snakeName));
}

/** True for a switch or a block that makes a call wait until the object is ready, which it may never be. */
export function awaitsReadiness({ snakeName, kind, isField, context, traits }: SchemaPart): boolean {
  const isSwitch = kind === "bool" || kind === "object" || traits.block === true;
  return isField && isSwitch && !context.validateOnly && isWaiting(snakeName);
}

/** Ordinary lifetimes in hours. A maximum is above what it caps. */
export function ordinaryHours({ snakeName }: SchemaPart): number[] {
  return /(^|_)max(imum)?(_|$)/.test(snakeName) ? [4, 8] : [1, 2];
}
