import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  type Document,
  type ErrorCode,
  type ScalarTag,
} from "yaml";
import { parseNumber } from "../values/numbers.ts";
import { stepKey, type Path } from "../values/Path.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { YamlLinker } from "./YamlLinker.ts";

export interface YamlDocument {
  /** Its maps are `Map`s; `toInput` makes it plain. */
  data: unknown;
  /** Names the line of a field, or of the innermost thing on the way to it that is written out. */
  place(path?: Path): string;
}

/** Reads decimal numbers exactly, ahead of the library's own tags, which round to a double. */
const exactNumber: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  test: /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d{1,4})?$/,
  resolve: (text) => parseNumber(text),
};

function textTag(test: RegExp): ScalarTag {
  return { tag: "tag:yaml.org,2002:str", default: true, test, resolve: (text) => text };
}

/** Digits after a zero are an ID or a mode. As a string they still convert to a number where one is wanted. */
const paddedDigits = textTag(/^[-+]?0\d+$/);
/** What a number would not give back as it is written, such as `1.10`, `+31`, `12e3` or `0x1F`. */
const spelledNumber = textTag(
  /^(?!(0|-?[1-9]\d*|-?(0|[1-9]\d*)\.\d*[1-9])$)([-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?|0x[\da-fA-F]+|0o[0-7]+)$/,
);

const BAD_TAG = "a tag that is not known or does not fit; quote a string that begins with !";
/** In place of the library's messages that quote the text, which may be a password. */
const PROBLEMS: Partial<Record<ErrorCode, string>> = {
  TAG_RESOLVE_FAILED: BAD_TAG,
  BAD_COLLECTION_TYPE: BAD_TAG,
  BAD_DIRECTIVE: "a directive that is not known",
  BAD_DQ_ESCAPE: "an escape that is not known; put a string with a backslash in single quotes",
  BAD_SCALAR_START: "quote a string that begins with a sign",
  UNEXPECTED_TOKEN: "unexpected text; quote a string that begins with a sign such as | or >",
};

function offsetOf(document: Document.Parsed, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const key of path.map(stepKey)) {
    const pair = isMap(node) ? node.items.find((one) => isScalar(one.key) && String(one.key.value) === key) : undefined;
    node = isSeq(node) ? node.items[key as number] : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start)) offset = start.range?.[0] ?? offset;
  }
  return offset;
}

/**
 * The documents of a YAML text, less the empty ones, in time that is linear in its length. Throws a `UsageError` that
 * begins with what `at` makes of the line, and quotes no value. With `keepsSpelling`, for data that a schema will
 * convert, a number is left as text unless it reads back as it is written.
 */
export function parseYaml(text: string, at: (line: number) => string, keepsSpelling = false): YamlDocument[] {
  const lineCounter = new LineCounter();
  const placeAt = (offset: number): string => at(lineCounter.linePos(offset).line);
  const fail = (offset: number, problem: string): never => {
    throw new UsageError(`${placeAt(offset)}: not valid YAML (${problem})`);
  };
  const linker = new YamlLinker(fail);
  // The library does not take a lone CR for the line break that it is.
  const documents = parseAllDocuments(text.replace(/\r(?!\n)/g, "\n"), {
    lineCounter,
    merge: true,
    prettyErrors: false,
    uniqueKeys: false,
    customTags: (tags) => [keepsSpelling ? spelledNumber : paddedDigits, exactNumber, ...tags],
  });
  return documents.flatMap((document) => {
    const { contents, errors, warnings } = document;
    for (const { pos, code, message } of [...errors, ...warnings]) fail(pos[0], PROBLEMS[code] ?? message);
    if (!contents || (isScalar(contents) && contents.value === null)) return [];
    linker.link(contents);
    try {
      const place = (path: Path = []): string => placeAt(offsetOf(document, path));
      return [{ data: document.toJS({ mapAsMap: true }) as unknown, place }];
    } catch (error) {
      return fail(contents.range[0], messageOf(error));
    }
  });
}
