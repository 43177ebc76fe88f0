import { withPlaceholder } from "../../config/unique.ts";
import type { Diagnostic } from "../../provider/Reply.ts";
import { messagesIn } from "./messagesIn.ts";

/** One of the faults that a diagnostic reports. */
export interface Complaint {
  /** The reason, on one line. */
  text: string;
  /** The path that a backend put in front of it, as the backend spells it. */
  field?: string;
}

const MAX_TEXT = 20_000;
const MAX_COMPLAINTS = 40;

/** What API clients say of the request, and providers of the step that it was for. None of it is about a value. */
const NOISE = [
  /\b(URL: )?(GET|PUT|POST|PATCH|DELETE|LIST|HEAD) \S*\/\S*/g,
  /\b(Get|Put|Post|Patch|Delete|Head) "[^"]*":/g,
  /\b(status ?)?code[:=] ?\d{3}\b[.,]?/gi,
  /\b(request|trace|correlation)[ _-]?id[:=] ?[\w-]+,?/gi,
  /^((error|failed|unable|could not|cannot)( to| while)? (creat|updat|writ|read|sav|apply|enabl)\w*\b(?:"[^"]*"|\([^)]*\)|[^:"(]|:(?! ))*?(:+ |, err=)(?=\s*\S))+/i,
];
const BULLET = /(?:^|\n)[^\S\n]*[*•] /;
const COUNT = /^\d+ errors? occurred:?$|^$/;

const PATH = String.raw`[A-Za-z][\w-]*(?:\.[\w-]+|\[[^\]\s]*\])*`;
/** A path is told from a word by its dots or indexes, or by the verdict that follows it. */
const VERDICT = String.raw`(?:Required|Invalid|Unsupported|Duplicate) value|Forbidden|Not found|Too (?:long|many)`;
const FIELD = new RegExp(
  String.raw`(?<=^|[:,;] |: \[)(?:(${PATH}): (?=${VERDICT})|(?=[\w-]+[.[])(?<!(?:got|value): )(${PATH}): )`,
  "g",
);

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** All that a diagnostic says, on one line. */
export function wholeText({ summary, detail }: Diagnostic): string {
  return oneLine(withPlaceholder(`${summary}\n${detail}`.slice(0, MAX_TEXT)));
}

function byField(text: string, isField: (field: string) => boolean): Complaint[] {
  const starts = [...text.matchAll(FIELD)].filter((match) => match[1] ?? isField(match[2] as string));
  if (starts.length === 0) return [{ text }];
  const end = text[(starts[0]?.index as number) - 1] === "[" ? text.lastIndexOf("]") : -1;
  return starts.map((match, index) => {
    const next = starts[index + 1]?.index ?? (end > match.index ? end : undefined);
    return { field: match[1] ?? match[2], text: text.slice(match.index + match[0].length, next).replace(/[,;] $/, "") };
  });
}

/** The faults that one diagnostic lists, without the words around them. `isField` tells a path from a dotted word. */
export function splitDiagnostic(error: Diagnostic, isField: (field: string) => boolean): Complaint[] {
  const [intro = "", ...bullets] = withPlaceholder(`${error.summary}\n${error.detail}`.slice(0, MAX_TEXT)).split(
    BULLET,
  );
  // Bullets are faults after a word such as "Errors:", and otherwise belong to the sentence before them.
  const isList = bullets.length > 0 && /(errors?|occurred|problems?|failed):?\s*$|^$/i.test(intro);
  const items = isList ? bullets.map(oneLine).filter((one) => !COUNT.test(one)) : [wholeText(error)];
  const reasons = items.flatMap(messagesIn).slice(0, MAX_COMPLAINTS);
  const bare = reasons.map((reason) => oneLine(NOISE.reduce((text, noise) => text.replace(noise, " "), reason)));
  return bare.flatMap((text) => byField(text, isField)).slice(0, MAX_COMPLAINTS);
}
