import { UNIQUE } from "../config/unique.ts";
import { joinParts, partsOf, variableNamer } from "../config/variables.ts";
import type { Secrets } from "../runtime/Secrets.ts";
import { markerOf, type Input } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import type { Block } from "../values/Schema.ts";
import { isSensitive } from "../values/sensitive.ts";

/** The text cut before and after each of the marks, of which earlier ones win. */
function cutAt(text: string, marks: string[]): string[] {
  const mark = marks.find((one) => text.includes(one));
  if (mark === undefined) return text ? [text] : [];
  return text.split(mark).flatMap((between, index) => [...(index > 0 ? [mark] : []), ...cutAt(between, marks)]);
}

/**
 * Gives a function that puts variables in place of the secrets in a leaf. The placeholder stays, so that a replay has
 * names of its own, and one of the `settings` becomes the variable of that name, which a replay can fill in.
 */
export function secretHider(
  secrets: Secrets,
  settings: Map<string, string>,
): (leaf: Input, block: Block | undefined, path: Path) => Input {
  const toVariable = variableNamer(() => true);
  const isSecret = (text: string): boolean => secrets.covers(text, undefined, []);

  return function hide(leaf, block, path): Input {
    if (markerOf(leaf) === "$concat") return joinParts(partsOf(leaf).flatMap((one) => partsOf(hide(one, block, path))));
    if (!secrets.covers(leaf, block, path)) return leaf;
    if (typeof leaf !== "string" || leaf === "") return toVariable(leaf, path);
    const held = [...settings].filter(([, text]) => leaf.includes(text) && isSecret(text));
    const names = new Map(held.reverse().map(([name, text]) => [text, name]));
    const pieces = cutAt(leaf, [...[...names.keys()].sort((a, b) => b.length - a.length), UNIQUE]);
    // A secret that a cut runs through would be given away in pieces.
    const mayShow =
      !isSensitive(block, path) && pieces.map((one) => secrets.scrub(one)).join("") === secrets.scrub(leaf);
    const parts = (mayShow ? pieces : cutAt(leaf, [UNIQUE])).map((piece): Input => {
      if (names.has(piece)) return { $variable: names.get(piece)! };
      return piece === UNIQUE || (mayShow && !isSecret(piece)) ? piece : toVariable(piece, path);
    });
    return joinParts(parts);
  };
}
