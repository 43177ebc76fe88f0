import type { Node as TreeNode, Tree } from "web-tree-sitter";
import { MAX_DEPTH } from "../../values/Input.ts";
import { ValueError } from "../../values/ValueError.ts";
import { hclParser } from "./hclParser.ts";
import { atLine, SourceError } from "./SourceError.ts";

/** The most characters of one file or expression. */
const MAX_SOURCE_LENGTH = 2 ** 23;

/** Recovery from many errors takes quadratic time, so the parser gets ten times what valid text needs, in µs of CPU. */
const [TIME_TO_START, TIME_PER_CHARACTER] = [1_000_000, 10];

const LEVELS = new Set(["block", "expression", "operation", "template_directive"]);
const SKIPPED = new Set(["comment", "template_literal"]);

/** A node of the grammar, copied out of the parser's memory. The text of a template is what lies between its children. */
export interface Syntax {
  type: string;
  text: string;
  start: number;
  line: number;
  children: Syntax[];
}

/**
 * Text of the same length without the valid forms that the grammar misreads: an exponent with no fraction, an escape
 * after further signs, and NUL. Names and values are always taken from the original.
 */
function masked(source: string): string {
  return source
    .replace(/(?<![\w.])\d+[eE][+-]?\d+/g, (number) => "1".repeat(number.length))
    .replace(/\$\$\{|%%\{/g, "___")
    .replaceAll("\0", "_");
}

function syntaxError(root: TreeNode, source: string, firstLine: number): SourceError {
  let node = root;
  for (let inner: TreeNode | undefined = root; inner; inner = inner.children.find((child) => child.hasError))
    node = inner;
  const isAtEnd = node.endIndex >= source.trimEnd().length;
  const problem = isAtEnd
    ? "the text ends too early; a closing bracket, quote or marker may be missing"
    : "this is not valid HCL";
  const row = Math.min(node.startPosition.row, source.trimEnd().split("\n").length - 1);
  return new SourceError(`syntax error: ${problem}`, row + firstLine || 1);
}

function copyOut(tree: Tree, source: string, firstLine: number): Syntax {
  const cursor = tree.walk();
  let [line, lineEnd] = [firstLine, source.indexOf("\n")];
  const copy = (type: string, depth: number): Syntax => {
    const start = cursor.startIndex;
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = source.indexOf("\n", lineEnd + 1);
    if (depth > MAX_DEPTH) throw new SourceError(`nested more than ${MAX_DEPTH} levels deep, which is the limit`, line);
    const node: Syntax = { type, text: source.slice(start, cursor.endIndex), start, line, children: [] };
    if (!cursor.gotoFirstChild()) return node;
    do {
      const inner = cursor.nodeType;
      if (!SKIPPED.has(inner)) node.children.push(copy(inner, depth + Number(LEVELS.has(inner))));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return node;
  };
  try {
    return copy(cursor.nodeType, 0);
  } finally {
    cursor.delete();
  }
}

export function limitSource(source: string): string {
  if (source.length <= MAX_SOURCE_LENGTH) return source;
  throw new ValueError(`the HCL is longer than ${MAX_SOURCE_LENGTH} characters, which is the limit`);
}

/** The attributes and blocks of a file. Throws `SourceError`. */
export function parseTree(source: string, firstLine: number): Syntax[] {
  atLine(1, () => limitSource(source));
  const parser = hclParser();
  parser.reset();
  let [reports, reached, started] = [0, 0, 0];
  const tree = parser.parse(masked(`${source}\n`), null, {
    progressCallback({ currentOffset }) {
      // The offset counts bytes of UTF-16.
      reached = currentOffset / 2;
      if (++reports % 16 > 0) return false;
      const now = process.cpuUsage().user;
      return now - (started ||= now) > TIME_TO_START + TIME_PER_CHARACTER * reached;
    },
  });
  if (!tree)
    throw new SourceError("syntax error: too many mistakes up to here", source.slice(0, reached).split("\n").length);
  try {
    if (tree.rootNode.hasError) throw syntaxError(tree.rootNode, source, firstLine);
    const [body] = copyOut(tree, source, firstLine).children;
    if (body?.type === "object") throw new SourceError("syntax error: expected a block, found an object", body.line);
    return body?.children ?? [];
  } finally {
    tree.delete();
  }
}

export function childrenOf({ children }: Syntax, type: string): Syntax[] {
  return children.filter((child) => child.type === type);
}
