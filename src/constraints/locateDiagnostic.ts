import { UNIQUE } from "../config/unique.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { numberText } from "../values/numbers.ts";
import { stepKey } from "../values/Path.ts";
import { isNumber } from "../values/Value.ts";
import { filledIn, isReference, startsWith, type ConfigPlace, type Filled } from "./places.ts";
import type { SchemaPart } from "./SchemaPart.ts";

/** A diagnostic, tied to the parts of the config that it speaks of. */
export interface LocatedDiagnostic {
  text: string;
  /** The attribute or block that it is about, and as much of the place as it gave. */
  subject?: SchemaPart;
  near: ConfigPlace;
  /** Every attribute and block that it names, in order. */
  mentions: SchemaPart[];
  /** The subject, and then the others that it names. */
  named: SchemaPart[];
  /** The primitives that it may be about. */
  suspects: Filled[];
}

const MAX_TEXT = 20_000;
const PREFIX = /tfs\d[a-z\d]{6}/g;
const NAME = /[a-z_][\w-]*(?:\[[^\]\s]*\]|\.(?:<|[\w-]+))*/gi;

const BEFORE_NAME = /(["'`[,]|(expected|Attribute|Block|value for|length of) )$/;

function follow(start: SchemaPart | undefined, names: string[]): SchemaPart | undefined {
  return names.reduce((part, name) => (name === "<" ? part?.parent?.field : part?.fieldNamed(name)), start);
}

/** Finds a name as the SDKs write it (`a.0.b`, `a[0].b`, `a.<.b`): from the root, or else from around the subject. */
function resolve(root: SchemaPart, token: string, around: SchemaPart[]): SchemaPart | undefined {
  const names = token
    .replace(/\[.*?\]/g, "")
    .split(".")
    .filter((name) => !/^\d+$/.test(name));
  const starts = names.length > 1 ? [root, ...around] : [...around, root];
  return starts.map((start) => follow(start, names)).find((part) => part?.parent);
}

function mentionsIn(
  root: SchemaPart,
  text: string,
  around: SchemaPart[],
): { plain: SchemaPart[]; marked: SchemaPart[] } {
  const [plain, marked] = [new Set<SchemaPart>(), new Set<SchemaPart>()];
  for (const { 0: token, index } of text.matchAll(NAME)) {
    const part = resolve(root, token, around);
    if (!part) continue;
    // Words such as "value" and "name" are as likely to be English.
    const isMarked =
      /[_.[]/.test(token) ||
      (BEFORE_NAME.test(text.slice(Math.max(0, index - 10), index)) && !text.startsWith(" of ", index + token.length));
    (isMarked ? marked : plain).add(part);
  }
  return { plain: [...plain], marked: [...marked] };
}

/** True if the text repeats the value. A short one counts only where providers put values. */
export function quotes(text: string, value: Input): boolean {
  const shown = isNumber(value) ? numberText(value) : value;
  if (typeof shown !== "string") return false;
  if (shown.length >= 6) return text.includes(shown) || text.includes(JSON.stringify(shown));
  const marks = [`"${shown}"`, `'${shown}'`, `(${shown})`, `got ${shown} `, `: ${shown} `];
  return marks.some((mark) => `${text} `.includes(mark));
}

function narrow<T>(all: T[], test: (one: T) => boolean): T[] {
  const some = all.filter(test);
  return some.length > 0 ? some : all;
}

export function locateDiagnostic(root: SchemaPart, config: InputObject, error: Diagnostic): LocatedDiagnostic {
  const { summary, detail, path } = error;
  const text = `${summary}\n${detail}`.slice(0, MAX_TEXT).replace(PREFIX, UNIQUE).replace(/\s+/g, " ").trim();
  const near: (string | number)[] = [];
  let at = root;
  for (const step of path) {
    // A single block has no index in a path, but is a list in a config.
    if (typeof step === "string" && at.kind === "list") [at] = [at.element, near.push(0)];
    const member = at.member(stepKey(step));
    if (!member) break;
    [at] = [member, near.push(stepKey(step))];
  }
  const filled = filledIn(root, config);
  const inside = new Set([at, ...filled.map(({ part }) => part).filter((part) => at.holds(part))]);
  const around = [...inside, ...at.chain.reverse()].filter(({ kind }) => kind === "object");
  const { plain, marked } = mentionsIn(root, text.replace(/\[Value\(.*?\)\]/g, ""), around);
  // A path stops at a set, and then the text has the rest of it.
  const inSet = at.kind === "set" || at.parent?.kind === "set";
  const deeper = [...marked, ...(at.parent ? [] : plain)].find((part) => at.holds(part) && part !== at.field);
  const subject = at.parent ? (inSet && deeper) || at.field : deeper;
  const leaves = filled.filter(
    ({ part, value }) => part.isLeaf && value !== null && !isReference(value) && (subject ?? root).holds(part),
  );
  const nearby = narrow(leaves, ({ place }) => startsWith(place, near));
  const suspects = narrow(nearby, ({ value }) => quotes(text, value));
  const mentions = marked.length > 0 || at.parent ? marked : plain;
  return { text, subject, near, mentions, named: [...new Set([...(subject ? [subject] : []), ...mentions])], suspects };
}
