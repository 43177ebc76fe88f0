import picomatch from "picomatch";
import { UsageError } from "../values/UsageError.ts";

const LISTED = 30;

/** Some of the names, for a message. With many, those that share a word with `like` come first. */
export function listTypes(names: string[], like = ""): string {
  const words = like.split(/[^a-z\d]+/i).filter(Boolean);
  const score = (name: string): number => words.filter((word) => name.includes(word)).length;
  const shown = names.length > LISTED ? names.toSorted((a, b) => score(b) - score(a)).slice(0, LISTED) : names;
  return (shown.join(", ") || "none") + (names.length > LISTED ? ` and ${names.length - LISTED} more` : "");
}

function matcher(glob: string): (name: string) => boolean {
  const isMatch = picomatch(glob);
  return (name) => isMatch(name);
}

/**
 * The names that match any of the globs, less those that match one that starts with `!`. With no other kind, every name
 * is meant. A glob that matches nothing is an error.
 */
export function selectTypes(names: string[], globs: readonly string[]): string[] {
  const [selected, excluded] = [new Set<string>(), new Set<string>()];
  for (const given of globs) {
    const glob = given.replace(/^!/, "");
    const matches = names.includes(glob) ? [glob] : glob ? names.filter(matcher(glob)) : [];
    if (matches.length === 0)
      throw new UsageError(`no resource type matches "${glob}"; there are: ${listTypes(names, glob)}`);
    for (const name of matches) (glob === given ? selected : excluded).add(name);
  }
  return names.filter((name) => (selected.has(name) || !namesTypes(globs)) && !excluded.has(name));
}

/** True unless the globs only leave types out. */
export function namesTypes(globs: readonly string[] = []): boolean {
  return globs.some((glob) => !glob.startsWith("!"));
}
