import { Lexer, parseAllDocuments, Parser, stringify } from "yaml";
import { MAX_DEPTH, type Input } from "../../values/Input.ts";
import { parseDocument, printDocument } from "../documents.ts";
import { masked, unmasked } from "./marks.ts";

export interface Documents {
  data: Input[];
  /** Other data, in the language of the text. */
  print(data: Input[]): string;
}

/** Building a deeper document overflows the stack, in a way that can end the process. */
function isTooDeep(text: string): boolean {
  const parser = new Parser();
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (parser.stack.length > MAX_DEPTH) return true;
  }
  return false;
}

function yamlIn(text: string): Input[] | undefined {
  if (!/^[ \t]*[[{]|^[ \t]*(- +)?[\w"'./-]+:(\s|$)/m.test(text) || isTooDeep(text)) return undefined;
  try {
    const documents = parseAllDocuments(text, { uniqueKeys: false, logLevel: "silent", prettyErrors: false });
    if (documents.some(({ errors }) => errors.length > 0)) return undefined;
    const data = documents.map((one) => JSON.parse(unmasked(JSON.stringify(one.toJS()))) as Input);
    return data.every((one) => typeof one === "object") ? data : undefined;
  } catch {
    return undefined;
  }
}

function printJson(data: Input[]): string {
  return data.map((one) => printDocument(one)).join("\n");
}

function printYaml(data: Input[]): string {
  return unmasked(data.map((one) => stringify(JSON.parse(masked(JSON.stringify(one))))).join("---\n"));
}

/** The documents of a JSON or YAML text, if they are all maps or lists. */
export function documentsIn(text: string): Documents | undefined {
  const json = parseDocument(text);
  const data = json ? [json] : yamlIn(masked(text));
  return data && { data, print: /^\s*[[{]/.test(masked(text)) ? printJson : printYaml };
}
