import { NAME } from "../../parseAddress.ts";
import { unindentable } from "../syntax.ts";
import type { Variables } from "./Variables.ts";

const IN_CODE = new RegExp(
  String.raw`(?<![\p{ID_Continue}.])var\s*\.\s*(?<name>${NAME})|<<-?(?<marker>${NAME})\r?\n|(?:#|//).*|/\*[^]*?\*/|[^]`,
  "uy",
);
const IN_TEXT = /\$\$\{|%%\{|[$%]\{|\\[\\"]|\n[ \t]*[^\s$%]*(?=[ \t]*\r?$)|[^]/my;

/** The source of an `$hcl`, with its variables declared. A `var.NAME` in a string's text or a comment is none. */
export function sourceHcl(source: string, variables: Variables): string {
  // What ends each thing that is open: a brace, a quote or a heredoc's marker.
  const open = ["}"];
  let written = "";
  for (let at = 0; at < source.length;) {
    const end = open.at(-1);
    const pattern = end === "}" ? IN_CODE : IN_TEXT;
    pattern.lastIndex = at;
    const { 0: whole, groups: { name, marker } = {} } = pattern.exec(source) as RegExpExecArray;
    const token = marker ? whole.slice(0, -1) : whole;
    at += token.length;
    written += name ? variables.use(name, "string") : token;
    if (token.replace(/^\n\s*/, "\n") === end) open.pop();
    else if (/^[$%]?\{$/.test(token) && (end === "}" || token !== "{")) open.push("}");
    else if (end === "}" && (marker || token === '"')) open.push(marker ? `\n${marker}` : token);
  }
  // A heredoc ends with its line, and so does a comment.
  return source.includes("\n") ? `(${unindentable(`${written.trimEnd()}\n`)})` : written;
}
