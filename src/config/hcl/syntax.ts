const ESCAPES: Record<string, string> = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const KEYWORDS = new Set(["for", "null", "true", "false"]);
const LINE_WIDTH = 80;
/** Stands for a line break until `fileOf`. It is half a surrogate pair, which no well-formed text has. */
const HARD_BREAK = "\udc00";

/** A name and the expression that it is given. */
export type Assignment = [name: string, expression: string];

function unicodeEscape(sign: string): string {
  const code = sign.codePointAt(0) as number;
  return code > 0xffff ? `\\U${code.toString(16).padStart(8, "0")}` : `\\u${code.toString(16).padStart(4, "0")}`;
}

/** Text as it stands between quotes: nothing in it is interpolated, and nothing is invisible. */
export function escapeText(text: string): string {
  return text
    .replace(/\p{Cs}/gu, "\ufffd")
    .replace(/["\\\p{C}\p{Zl}\p{Zp}]/gu, (sign) => ESCAPES[sign] ?? unicodeEscape(sign))
    .replace(/[$%]+\{?/g, (run) => {
      if (!run.endsWith("{")) return run;
      // Doubling escapes one sign before a brace, but not a longer run of them.
      return run.length === 2 ? run[0] + run : run.replace(/[$%]/g, unicodeEscape);
    });
}

export function quote(text: string): string {
  return `"${escapeText(text)}"`;
}

export function objectKey(key: string): string {
  return /^[a-z_]\w*$/i.test(key) && !KEYWORDS.has(key) ? key : quote(key);
}

/** Source whose lines must start where they do, as a heredoc's must. It is whole again once it is in a file. */
export function unindentable(source: string): string {
  return source.replaceAll("\n", HARD_BREAK);
}

/** An expression for a place where the CLI takes no sensitive value, whether or not this one is. */
export function revealed(expression: string): string {
  return `nonsensitive(sensitive(${expression}))`;
}

function indented(items: string[]): string {
  return items.join("\n").replace(/(?<=^|\n)(?=[^\n])/g, "  ");
}

/** Assignments with their signs lined up, as `fmt` has them. */
function aligned(assignments: Assignment[]): string[] {
  const runs: Assignment[][] = [[]];
  for (const assignment of assignments) {
    if (assignment[1].includes("\n")) runs.push([assignment], []);
    else runs.at(-1)?.push(assignment);
  }
  return runs.flatMap((run) => {
    const width = run.reduce((widest, [name]) => Math.max(widest, name.length), 0);
    return run.map(([name, expression]) => `${name.padEnd(width)} = ${expression}`);
  });
}

function fitsLine(text: string): boolean {
  return text.length <= LINE_WIDTH && !text.includes("\n");
}

export function tupleOf(elements: string[]): string {
  const line = `[${elements.join(", ")}]`;
  return fitsLine(line) ? line : `[\n${indented(elements.map((element) => `${element},`))}\n]`;
}

export function objectOf(entries: Assignment[]): string {
  if (entries.length === 0) return "{}";
  const line = `{ ${entries.map((entry) => entry.join(" = ")).join(", ")} }`;
  return fitsLine(line) ? line : `{\n${indented(aligned(entries))}\n}`;
}

/** A block with its arguments first, then its own blocks. */
export function hclBlock(heading: string, assignments: Assignment[], blocks: string[] = []): string {
  const parts = [aligned(assignments).join("\n"), ...blocks].filter(Boolean);
  return parts.length === 0 ? `${heading} {}` : `${heading} {\n${indented([parts.join("\n\n")])}\n}`;
}

export function fileOf(blocks: string[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`.replace(/\p{Cs}/gu, (sign) => (sign === HARD_BREAK ? "\n" : sign));
}
