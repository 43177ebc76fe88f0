import { parseBody } from "./parseBody.ts";
import { SourceError } from "./SourceError.ts";
import type { Term } from "./Term.ts";

const MAX_CACHED_LENGTH = 2 ** 22;

const cache = new Map<string, Term>();
let cachedLength = 0;

/** Parses one expression, or finds it among the latest. Throws `SourceError`. */
export function parseTerm(text: string): Term {
  const known = cache.get(text);
  if (known) return known;
  const { attributes, blocks } = parseBody(`value = ${text}`);
  const term = attributes.get("value")?.term;
  if (!term || attributes.size + blocks.length > 1) throw new SourceError("syntax error: expected one expression", 1);
  if (cachedLength > MAX_CACHED_LENGTH) {
    cache.clear();
    cachedLength = 0;
  }
  cache.set(text, term);
  cachedLength += text.length;
  return term;
}
