import { printParseErrorCode, visit } from "jsonc-parser";
import { inputKey } from "./escapeKey.ts";
import { MAX_DEPTH, type Input, type InputObject } from "./Input.ts";
import { parseNumber } from "./numbers.ts";
import { UsageError } from "./UsageError.ts";

/** Parses JSON with exact numbers and safe keys. Comments and trailing commas are allowed; a repeated key is not. */
export function parseJson(text: string, toKey: (key: string) => string = inputKey): Input {
  const root: Input[] = [];
  const open: (Input[] | InputObject)[] = [root];
  let key = "";
  const fail = (problem: string, line: number): never => {
    throw new UsageError(`line ${line + 1}: ${problem}`);
  };
  const add = (value: Input): void => {
    const parent = open.at(-1) as Input[] | InputObject;
    if (Array.isArray(parent)) parent.push(value);
    else parent[key] = value;
  };
  const begin = (value: Input[] | InputObject, line: number): void => {
    add(value);
    if (open.push(value) > MAX_DEPTH) fail(`nested more than ${MAX_DEPTH} levels deep, which is the limit`, line);
  };
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => begin({}, line),
      onArrayBegin: (_offset, _length, line) => begin([], line),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name, _offset, _length, line) {
        key = toKey(name);
        if (key in (open.at(-1) as InputObject)) fail(`the key ${JSON.stringify(name)} appears twice`, line);
      },
      onLiteralValue(value: Input, offset, length, line) {
        if (typeof value !== "number") return add(value);
        add(parseNumber(text.slice(offset, offset + length)) ?? fail("the number is out of range", line));
      },
      onError(code, offset, _length, line) {
        const problem = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
        const cut = offset >= text.trimEnd().length ? "; the text ends too early" : "";
        fail(`not valid JSON (${problem.toLowerCase()}${cut})`, line);
      },
    },
    { allowTrailingComma: true },
  );
  return root[0] ?? null;
}
