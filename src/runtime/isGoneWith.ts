import { saysAbsent, saysSame } from "../driver/errorWords.ts";
import type { Stored } from "../driver/Keeper.ts";
import { leavesOf, type InputObject } from "../values/Input.ts";
import { parseStateJson } from "../values/stateJson.ts";
import { messageOf } from "../values/UsageError.ts";

/** How an object stands to another: it has the other's ID or name in an attribute, and maybe in its own ID as well. */
type Tie = "refers" | "contained";

const SEPARATOR = /[^\p{L}\p{N}]/u;

/** True if a text has a part that is set off by punctuation, and more besides. */
function hasPart(text: string, part: string): boolean {
  const at = text.indexOf(part);
  const sides = [text[at - 1], text[at + part.length]];
  return at >= 0 && text !== part && sides.every((side) => side === undefined || SEPARATOR.test(side));
}

/** A reference alone is no containment: an object may well outlive one that it names. */
function tieOf(child: Stored, parent: Stored): Tie | undefined {
  const { id, name: _, ...rest } = parseStateJson(child.json) as InputObject;
  const own = parseStateJson(parent.json) as InputObject;
  const leaves = leavesOf(rest);
  const named = [own.id, own.name, own.path].filter((one) => typeof one === "string" && one && leaves.includes(one));
  if (named.length === 0) return undefined;
  return typeof id === "string" && named.some((one) => hasPart(id, one as string)) ? "contained" : "refers";
}

/** True if one of the `parents` is part of an object's ID. */
export function livesIn(state: Stored, parents: Stored[]): boolean {
  return parents.some((parent) => tieOf(state, parent) === "contained");
}

/**
 * True if an object that could not be deleted went with one of those that are `gone`. Without its parent, a read often
 * fails where it should say that there is nothing, so an error counts unless it is the `readError` from before.
 */
export async function isGoneWith(
  state: Stored,
  gone: Stored[],
  exists: () => Promise<boolean>,
  readError = "",
): Promise<boolean> {
  if (!gone.some((parent) => tieOf(state, parent))) return false;
  return exists().then(
    (found) => !found,
    (error: unknown) =>
      saysAbsent(messageOf(error)) || (livesIn(state, gone) && !saysSame(messageOf(error), readError)),
  );
}

/** The error of a read, if it fails. */
export function errorOf(read: Promise<unknown>): Promise<string | undefined> {
  return read.then(() => undefined, messageOf);
}
