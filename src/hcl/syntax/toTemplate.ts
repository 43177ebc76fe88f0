import { childrenOf, type Syntax } from "./parseTree.ts";
import { outsideSubset, SourceError } from "./SourceError.ts";
import { textTerm, type Term } from "./Term.ts";

/** Literal text, at most a line of it, or one `${…}` or `%{…}`. */
type Piece = string | Syntax;

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" };
const GROUPS = new Set(["template_directive", "template_if", "template_for"]);
const SPACE = /\p{White_Space}/u;

/** How many characters at the start, or else at the end, are white space. */
export function spaceAt(side: "start" | "end", text: string): number {
  let count = 0;
  while (count < text.length && SPACE.test(text.at(side === "start" ? count : -1 - count)!)) count++;
  return count;
}

function unescaped(raw: string, isQuoted: boolean, line: number): string {
  if (isQuoted && raw.includes("\n")) throw new SourceError("syntax error: a quoted string must end on its line", line);
  // The grammar takes this for text.
  if (/(?<!\$)\$\{|(?<!%)%\{/.test(raw))
    throw new SourceError(outsideSubset("a line that starts with its heredoc's marker and an interpolation"), line);
  return raw.replace(/\$\$\{|%%\{|\\(?:u\w{4}|U\w{8}|["\\nrt])/g, (escape, at: number) => {
    if (escape[0] !== "\\") return escape.slice(1);
    if (!isQuoted) return raw.slice(at, at + escape.length);
    if (escape.length === 2) return ESCAPES[escape[1]!]!;
    const code = Number.parseInt(escape.slice(2), 16);
    if (code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)) return String.fromCodePoint(code);
    throw new SourceError("syntax error: an escape names no Unicode character", line);
  });
}

function piecesOf(node: Syntax): Piece[] {
  const isQuoted = node.type !== "heredoc_template";
  if (!isQuoted && !/^<<-?[^\s]+\r?\n/.test(node.text))
    throw new SourceError("syntax error: a heredoc's marker must end its line", node.line);
  const leaves = (one: Syntax): Syntax[] => (GROUPS.has(one.type) ? one.children.flatMap(leaves) : [one]);
  const pieces: Piece[] = [];
  let from = isQuoted ? 1 : node.text.indexOf("\n") + 1;
  const addText = (to: number): void => {
    for (const line of node.text.slice(from, to).split(/(?<=\n)/))
      if (line) pieces.push(unescaped(line, isQuoted, node.line));
  };
  for (const leaf of node.children.slice(isQuoted ? 1 : 2, -1).flatMap(leaves)) {
    addText(leaf.start - node.start);
    pieces.push(leaf);
    from = leaf.start - node.start + leaf.text.length;
  }
  addText(isQuoted ? -1 : node.text.lastIndexOf("\n") + 1);
  return pieces;
}

/** Applies the `~` markers. */
function stripped(pieces: Piece[]): Piece[] {
  const strips = (piece: Piece | undefined, at: number): boolean =>
    typeof piece === "object" && piece.children.at(at)?.type === "strip_marker";
  return pieces.map((piece, index) => {
    if (typeof piece !== "string") return piece;
    const rest = strips(pieces[index - 1], -2) ? piece.slice(spaceAt("start", piece)) : piece;
    return strips(pieces[index + 1], 1) ? rest.slice(0, rest.length - spaceAt("end", rest)) : rest;
  });
}

/** Takes off the indentation that all lines share, as `<<-` asks. Blank lines stay as they are. */
function dedented(pieces: Piece[]): Piece[] {
  const endsLine = (piece: Piece): boolean => typeof piece === "string" && piece.endsWith("\n");
  const indents = pieces.map((piece, index) => {
    if (index > 0 && !endsLine(pieces[index - 1]!)) return Infinity;
    if (typeof piece !== "string") return 0;
    const indent = spaceAt("start", piece);
    return indent === piece.length && endsLine(piece) ? Infinity : indent;
  });
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return pieces.map((piece, at) =>
    typeof piece === "string" && indents[at]! < Infinity ? piece.slice(shared) : piece,
  );
}

/** A quoted string or a heredoc as a term. The parser has checked that its directives are balanced. */
export function toTemplate(node: Syntax, toTerm: (node: Syntax) => Term): Term {
  const written = stripped(piecesOf(node));
  const pieces = node.text.startsWith("<<-") ? dedented(written) : written;
  const expressionOf = (piece: Syntax): Term => {
    const [expression] = childrenOf(piece, "expression");
    if (!expression) throw new SourceError("syntax error: an interpolation is empty", piece.line);
    return toTerm(expression);
  };
  let next = 0;
  const toPart = (piece: Syntax): Term => {
    const subject = expressionOf(piece);
    if (piece.type === "template_interpolation") return subject;
    const result = readUntilEnd();
    if (piece.type === "template_if_intro") {
      const otherwise = (pieces[next - 1] as Syntax).type === "template_else_intro" ? readUntilEnd() : textTerm("");
      return { kind: "operation", operator: "?", operands: [subject, result, otherwise] };
    }
    const names = childrenOf(piece, "identifier").map(({ text }) => text);
    const each: Term = { kind: "for", names, collection: subject, result };
    return { kind: "call", name: "join", operands: [textTerm(""), each], line: piece.line };
  };
  const readUntilEnd = (): Term => {
    const operands: Term[] = [];
    let text = "";
    for (let piece = pieces[next++]; piece !== undefined; piece = pieces[next++]) {
      if (typeof piece === "string") text += piece;
      else if (/_end|_else/.test(piece.type)) break;
      else {
        operands.push(...(text ? [textTerm(text)] : []), toPart(piece));
        text = "";
      }
    }
    if (operands.length === 0) return textTerm(text);
    return { kind: "template", operands: text ? [...operands, textTerm(text)] : operands };
  };
  // An interpolation that stands alone keeps its type.
  return pieces.length === 1 && typeof pieces[0] === "object" ? expressionOf(pieces[0]) : readUntilEnd();
}
