import { isScalar, parseAllDocuments, type Document, type LineCounter, type ScalarTag } from "yaml";
import { parseNumber } from "../values/numbers.ts";

/** Reads decimal numbers exactly, ahead of the library's own tags, which round to a double. */
const exactNumber: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  test: /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d{1,4})?$/,
  resolve: (text) => parseNumber(text),
};

/**
 * The documents of a YAML text, less the empty ones. Check each one's `errors`, whose messages quote no source, then
 * take its data with `toInput(document.toJS({ mapAsMap: true }))`, which refuses an alias bomb.
 */
export function parseYaml(text: string, lineCounter: LineCounter): Document.Parsed[] {
  const documents = parseAllDocuments(text, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    customTags: (tags) => [exactNumber, ...tags],
  });
  return documents.filter(
    ({ contents, errors }) => errors.length > 0 || (contents && !(isScalar(contents) && contents.value === null)),
  );
}
