import { UNIQUE } from "../config/unique.ts";
import { ABOVE_DOUBLES, INT64_MAX } from "../constraints/Bounds.ts";
import { documentEdges, documentVersions } from "../constraints/documents.ts";
import { distinct } from "../constraints/Facts.ts";
import { innerVersions, structureOf } from "../constraints/inside.ts";
import { asText, isViable, ofLength, ordinaryLeaves } from "../constraints/leafValues.ts";
import { formatsOf, roleOf } from "../constraints/roleOf.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { unitOf } from "../constraints/timing.ts";
import type { Input } from "../values/Input.ts";
import { toNumber } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";

const [INT64_MIN, UINT64_END] = [toNumber(-(2n ** 63n)), toNumber(2n ** 64n)];
const SMALL_EDGES = [0, -1, 256];
/** Between a thousand and the limits of a type, a size neither fails fast nor finishes soon. */
const SIZE_EDGES = [...SMALL_EDGES, 1.5, 1025, INT64_MAX];
const NUMBER_EDGES = [...SMALL_EDGES, ABOVE_DOUBLES, 0.1, INT64_MAX, 2 ** 31, INT64_MIN, 65_536, UINT64_END];
/** Just past what six and eight bits can count. */
const [LONG, LONGER] = ["a".repeat(64), "a".repeat(256)];
const TEXT_EDGES = ["Aa", " a ", "é😀", LONG, "a\nb\n", `a"b'c\\d`, LONGER, "a,b:c/d", "${a}%{b}%s", "0", "null"];
const NESTED: Input = { a: "a", b: { c: [1] } };
const DYNAMIC_EDGES: Input[] = [1, true, [], {}, ["a", 1], NESTED, "", [null], { a: null }, ABOVE_DOUBLES];

/** The least span in the part's unit that an int64 of nanoseconds cannot hold, which is how Go keeps durations. */
function overflowingSpan({ snakeName }: SchemaPart): number[] {
  const unit = unitOf(snakeName);
  return unit ? [Math.ceil(2 ** 63 / 1e9 / unit)] : [];
}

function otherCases(value: Input): string[] {
  if (typeof value !== "string" || value.length > 40) return [];
  return [value.toLowerCase(), value.toUpperCase().replaceAll(UNIQUE.toUpperCase(), UNIQUE)];
}

function stringEdges(part: SchemaPart, ordinary: Input[]): Input[] {
  const { facts } = part;
  const first = ordinary[0] ?? null;
  const spellings = [...facts.seen, first].flatMap(otherCases);
  if (facts.options) return [...ordinary.slice(2, 20), ...spellings, ""];
  const formats = formatsOf(part);
  // An edge comes with an ordinary change, or else a provider may take the document for the same one and do nothing.
  const documents = [
    ...documentEdges(first, documentVersions(first, asText(part, "c"))[0]),
    ...innerVersions(part, first, edgeLeaves),
  ];
  const formatted = [...documents, ...formats.flatMap((format) => format.edges ?? [])];
  const lengths = [facts.min, facts.max].flatMap((length) => ofLength(part, length).slice(0, 1));
  const isStructured = formatted.length > 0 && formats[0]?.id !== "file";
  // A name that the provider fails to quote makes an object that it cannot delete.
  const isName = part.context.backend && roleOf(part).naming;
  const usable = (isStructured ? ["Aa"] : TEXT_EDGES).filter((edge) => !isName || /^[\p{L}\d]+$/u.test(edge));
  const text = usable.map((edge) => asText(part, edge));
  const padded = typeof first === "string" && first.length > 40 ? [first.trim(), `${first}\n`] : [];
  const words = roleOf(part).words;
  return [...facts.seen.flatMap(otherCases), "", ...formatted, ...words, ...spellings, ...padded, ...lengths, ...text];
}

/** The values of a primitive or dynamic part at which bugs are likeliest, best first. */
export function edgeLeaves(part: SchemaPart): Input[] {
  const { facts, kind } = part;
  if (facts.derived.edges) return facts.derived.edges;
  const ordinary = ordinaryLeaves(part);
  let edges: Input[] = [];
  if (kind === "bool") edges = [false];
  else if (kind === "string") edges = stringEdges(part, ordinary);
  else if (kind === "number") {
    const bounds = [facts.min, facts.max].filter(isNumber);
    const wide = NUMBER_EDGES.toSpliced(2, 0, ...overflowingSpan(part));
    edges = facts.options ?? [...bounds, ...(roleOf(part).size ? SIZE_EDGES : wide)];
  } else if (structureOf(ordinary[0]) !== undefined) {
    edges = innerVersions(part, ordinary[0] as Input, edgeLeaves);
  } else if (!part.chain.some((outer) => outer.isCollection && !outer.traits.block)) {
    // The elements of a collection must share one type, so only other dynamic values vary in theirs.
    edges = DYNAMIC_EDGES;
  }
  return (facts.derived.edges = distinct(edges).filter((value) => value !== ordinary[0] && isViable(part, value)));
}
