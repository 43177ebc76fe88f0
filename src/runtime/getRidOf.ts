import type { Maker } from "../driver/Keeper.ts";
import { isHiddenByOutage, isRefused, resolveDoubt, type Doubt } from "./Doubt.ts";
import { heldOf, type Tracked } from "./Tracked.ts";

/** What a candidate cannot get rid of, the release that made it may. True if it was found. */
async function tearDown({ keeper, call, states, before }: Tracked, maker: Maker): Promise<boolean> {
  try {
    return await keeper.tearDown(maker, call.type, heldOf(states));
  } catch (error) {
    if (!before) throw error;
    return before.states.length > 0 && keeper.tearDown(before.maker, call.type, heldOf(before.states));
  }
}

/** True if an object that resists was ever there. One that came with an error may be no more than the plan. */
async function isReal(object: Tracked, error: unknown): Promise<boolean> {
  const { keeper, maker, call, states, seen, doubts } = object;
  const [create] = doubts;
  if (seen || !create || !keeper.searcher || !isRefused(create) || isHiddenByOutage(create, error)) return true;
  const { id } = JSON.parse(heldOf(states).json) as { id?: unknown };
  // Only a backend that has made something gives an ID that the config does not.
  const isIssued = id !== undefined && !String(id).includes(maker.prefix);
  return keeper.exists(maker, call.type, heldOf(states)).catch(() => isIssued);
}

/**
 * Destroys an object by its states, and whatever its failed calls have left. Rejects if it is known to be there still.
 * The doubts that it keeps are those that the user must look into.
 */
export async function getRidOf(object: Tracked, maker: Maker = object.maker): Promise<void> {
  const { keeper, call } = object;
  let isAccountedFor = object.seen && !object.vanished;
  if (object.states.length > 0) {
    isAccountedFor = await tearDown(object, maker).catch(async (error: unknown) => {
      const isDenied = object.seen && object.vanished;
      if (object.mayOutlast && !isDenied && (await isReal(object, error))) throw error;
      return false;
    });
    object.states = [];
  }
  const open: Doubt[] = [];
  for (const doubt of object.doubts) {
    // Once the object has been found, a rename can at most have left a copy.
    const rest: Doubt = isAccountedFor ? { ...doubt, outcome: "refused", suspect: undefined } : doubt;
    const result = await resolveDoubt(rest, keeper, maker, call.type, !isAccountedFor);
    if (typeof result === "object") {
      object.keep(result);
      Object.assign(object, { seen: true, vanished: false });
    } else if (result === "destroyed") isAccountedFor = true;
    else if (result === "unknown" && object.maker.setup.backend)
      open.push(doubt.suspect && isRefused(doubt) ? { ...doubt, outcome: "lost" } : doubt);
  }
  object.doubts = isAccountedFor ? [] : open;
  if (object.states.length > 0) throw new Error("it was found after its apply had failed, and its delete fails");
}
