import { parseBody, type SourceBody } from "./parseBody.ts";
import { SourceError } from "./SourceError.ts";

/** Each level is parsed again, so this bounds the work on one text. */
const MAX_LEVELS = 16;
const MAX_GAP = 200;

/** Where a declaration starts, even if brackets before it were left open. */
const DECLARATION = /^(?:(?:resource|data|ephemeral|variable|output|provider|module) +"[^{=]*|locals *)\{/;
const HEADER = /^\s*[\w-]+(?:[ \t]+(?:"[^"\n]*"|[\w-]+))*[ \t]*\{/;
const TOKEN = /"(?:\\.|\$\{[^{}]*\}|[^"\\])*"?|#.*|\/\/.*|\/\*.*?(?:\*\/|$)|<<-?[\w-]+$|[[\]{}()]/g;

interface Item {
  line: number;
  lines: string[];
}

/** The attributes and blocks of a body, told apart by their brackets alone. */
function itemsOf(source: string, firstLine: number): Item[] {
  const items: Item[] = [];
  let depth = 0;
  let isEnd: ((line: string) => boolean) | undefined;
  for (const [index, line] of source.split("\n").entries()) {
    if (!isEnd && DECLARATION.test(line)) depth = 0;
    if (!isEnd && depth === 0) items.push({ line: firstLine + index, lines: [] });
    items.at(-1)!.lines.push(line);
    if (isEnd) {
      if (isEnd(line)) isEnd = undefined;
      continue;
    }
    for (const [token] of line.matchAll(TOKEN)) {
      const marker = /^<<-?(.*)/.exec(token)?.[1];
      if (marker) isEnd = (later) => later.trim() === marker;
      else if (token.startsWith("/*") && !token.endsWith("*/")) isEnd = (later) => later.includes("*/");
      else if ("[{(".includes(token)) depth++;
      else if ("]})".includes(token)) depth = Math.max(0, depth - 1);
    }
  }
  return items;
}

function parsed(source: string, line: number): SourceBody | undefined {
  try {
    return parseBody(source, line);
  } catch (error) {
    if (error instanceof SourceError) return undefined;
    throw error;
  }
}

function salvageItem({ line, lines }: Item, level: number): SourceBody | undefined {
  // Prose leaves things out with dots, and a comma after an attribute is a common slip.
  const text = lines.join("\n").replace(/,[ \t]*$/, "");
  if (!/^\s*[\w-]+\s*[={"\w]/.test(text)) return undefined;
  const whole = parsed(text, line) ?? parsed(text.replace(/(?<=^|[\s,[{])(?:\.{3,}|…),?/g, ""), line);
  const header = HEADER.exec(text)?.[0];
  if (whole || !header || level >= MAX_LEVELS) return whole;
  const block = parsed(`${header}}`, line)?.blocks[0];
  const inside = text.slice(header.length).trimEnd().replace(/\}$/, "");
  return block && { attributes: new Map(), blocks: [{ ...block, ...salvageItems(inside, line, level + 1) }] };
}

function salvageItems(source: string, firstLine: number, level: number): SourceBody {
  const bodies = itemsOf(source, firstLine).flatMap((item) => salvageItem(item, level) ?? []);
  return {
    attributes: new Map(bodies.flatMap(({ attributes }) => [...attributes])),
    blocks: bodies.flatMap(({ blocks }) => blocks),
  };
}

/** The parser takes quadratic time over a run of white space, so a long one becomes its last line break and indent. */
function withoutLongGaps(source: string): string {
  return source.replace(/\s+/g, (gap) =>
    gap.length <= MAX_GAP ? gap : gap.slice(Math.max(0, gap.lastIndexOf("\n"))).slice(0, MAX_GAP),
  );
}

/** Parses a file, leaving out each attribute and block that is not valid HCL. */
export function salvageBody(written: string, firstLine = 1): SourceBody {
  const source = withoutLongGaps(written);
  return parsed(source, firstLine) ?? salvageItems(source, firstLine, 0);
}
