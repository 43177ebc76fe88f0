import { durationMs } from "../values/durationMs.ts";
import { mapLeaves, type Input } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import type { Value } from "../values/Value.ts";
import { attributesAlong } from "../values/visitAttributes.ts";
import type { Call } from "./Call.ts";

/** Anything longer is a lifetime or a period, and nothing that a call waits out. */
const MAX_WAIT_MS = 3_600_000;
const WAITS = /(^|_)(wait|sleep|delay|pause)/;
/** A `lease_duration` or an `idle_timeout` is the object's own, and no call's. */
const LASTS = /^((creat|updat|delet)(e|ion)_|(destroy|read)_)?(duration|timeout)s?$/;

function suggestsWaiting(path: Path): boolean {
  const names = path.map((step) =>
    String(step)
      .replace(/(?<=[a-z])[A-Z]/g, "_$&")
      .toLowerCase(),
  );
  return names.some((name) => WAITS.test(name) || LASTS.test(name));
}

/**
 * The longest pause, such as `delay = "1m30s"`, that the config of a call's object asks for. Where that config is not
 * at hand, as in a sweep, it is what the call's state has in attributes that are not computed.
 */
export function waitAskedBy({ request, block }: Call, config: Value | undefined): number {
  const isSet = (path: Path): boolean =>
    config !== undefined || !block || !attributesAlong(block, path).at(-1)?.computed;
  let longest = 0;
  for (const values of config === undefined ? Object.values(request) : [config])
    mapLeaves(values as Input, (leaf, path) => {
      const ms = durationMs(leaf) ?? 0;
      if (ms > longest && ms <= MAX_WAIT_MS && suggestsWaiting(path) && isSet(path)) longest = ms;
      return leaf;
    });
  return longest;
}
