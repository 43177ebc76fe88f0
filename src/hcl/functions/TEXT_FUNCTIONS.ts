import { posix } from "node:path";
import { ValueError } from "../../values/ValueError.ts";
import { CannotEvaluate, limitLength } from "../evaluation/Budget.ts";
import { typedText } from "../evaluation/typed.ts";
import { outsideSubset } from "../syntax/SourceError.ts";
import { spaceAt } from "../syntax/toTemplate.ts";
import { format } from "./format.ts";
import { graphemes } from "./graphemes.ts";
import { integerOf, ofTexts, TEXTS, textsOf, typedTexts, type HclFunction } from "./HclFunction.ts";

/** Core changes case one code point for one, so `ß` stays. */
function recased(text: string, change: (sign: string) => string): string {
  return text.replace(/[ -~]+|[^]/gu, (run) => {
    const changed = change(run);
    return changed.length === run.length ? changed : run === "İ" ? "i" : run;
  });
}

function trimmed(text: string, signs: string, sides: "both" | "end"): string {
  const [cut, points] = [new Set(signs), [...text]];
  const start = sides === "both" ? points.findIndex((sign) => !cut.has(sign)) : 0;
  return points.slice(start, points.findLastIndex((sign) => !cut.has(sign)) + 1).join("");
}

function joined(parts: string[], separator: string): string {
  limitLength(parts.reduce((length, part) => length + part.length + separator.length, -separator.length));
  return parts.join(separator);
}

/** `replace` takes text between slashes for a regular expression. */
export function isPattern(text: string): boolean {
  return text.length > 1 && text.startsWith("/") && text.endsWith("/");
}

function replace(text: string, old: string, replacement: string): string {
  if (isPattern(old)) throw new CannotEvaluate(outsideSubset("a regular expression"));
  return joined(old ? text.split(old) : ["", ...text, ""], replacement);
}

export const TEXT_FUNCTIONS: Record<string, HclFunction> = {
  basename: ofTexts(1, "string", (path) => posix.basename(path) || (path ? "/" : ".")),
  chomp: ofTexts(1, "string", (text) => trimmed(text, "\r\n", "end")),
  endswith: ofTexts(2, "bool", (text, suffix) => text.endsWith(suffix)),
  format: {
    parameters: ["string"],
    rest: "dynamic",
    returns: "string",
    takesNull: true,
    call([pattern, ...values]) {
      if (pattern!.$value === null) throw new ValueError("the format must not be null");
      return typedText(format(pattern!.$value as string, values));
    },
  },
  join: {
    parameters: ["string", TEXTS],
    rest: TEXTS,
    returns: "string",
    call: ([separator, ...lists]) => typedText(joined(lists.flatMap(textsOf), separator!.$value as string)),
  },
  lower: ofTexts(1, "string", (text) => recased(text, (run) => run.toLowerCase())),
  replace: ofTexts(3, "string", replace),
  split: {
    parameters: ["string", "string"],
    returns: TEXTS,
    call(given) {
      const [separator, text] = given.map(({ $value }) => $value) as [string, string];
      return typedTexts(separator ? text.split(separator) : [...text]);
    },
  },
  startswith: ofTexts(2, "bool", (text, prefix) => text.startsWith(prefix)),
  substr: {
    parameters: ["string", "number", "number"],
    returns: "string",
    call([text, from, count]) {
      const [offset, length] = [integerOf(from!), integerOf(count!)];
      const rest = graphemes(text!.$value as string).slice(offset);
      return typedText((length < 0 || (length === 0 && offset < 0) ? rest : rest.slice(0, length)).join(""));
    },
  },
  trim: ofTexts(2, "string", (text, signs) => trimmed(text, signs, "both")),
  trimprefix: ofTexts(2, "string", (text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimspace: ofTexts(1, "string", (text) => text.slice(spaceAt("start", text), text.length - spaceAt("end", text))),
  trimsuffix: ofTexts(2, "string", (text, end) =>
    text.endsWith(end) ? text.slice(0, text.length - end.length) : text,
  ),
  upper: ofTexts(1, "string", (text) => recased(text, (run) => run.toUpperCase())),
};
