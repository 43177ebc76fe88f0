import { parseNumber, type Numeric } from "../../values/numbers.ts";
import { shifted, type Bounds } from "../Bounds.ts";

// Guesses at what the words of a diagnostic say about valid values.

const N = String.raw`[(\["']?(?<!\d)(-?\d+(?:\.\d+)?)[)\]"']?`;
const NOT = "(?:not|n't|never)";
const SPAN = String.raw`${N} ?(?:and|to|-|–|(?<=[[(][\d.-]+),|\.\.) ?${N}`;
const RANGE = new RegExp(`(?:between|range(?: of)?|from|be|contain|of length) ${SPAN}`, "i");
const GAPS = [
  `(?:${NOT} (?:be|lie|fall) (?:between|(?:with)?in|from)|(?<!${NOT} )(?:be|lie|fall) outside(?: of)?)(?: the)?(?: range)?(?: of)? ${SPAN}`,
  `(?:between|range|from) ${SPAN} (?:are|is) (?:reserved|forbidden|not (?:allowed|permitted))`,
].map((wording) => new RegExp(wording, "i"));
const NUMBER_LIST = String.raw`(-?\d+(?:, -?\d+)*(?:,? or -?\d+|(?:, -?\d+){2}))`;
/** Characters and items count a length or a size, which no list of values gives. */
const NUMBERS = new RegExp(
  String.raw`\b(?:be|expected|either) ${NUMBER_LIST}(?=$|[,;)]|\.(?!\d)| (?:bits|bytes(?! long)|[kmgt]i?b|\w*seconds|minutes|hours|days|only|but|got|for|when|\())`,
  "i",
);
const ONLY_NUMBERS = /\bonly (-?\d+(?:, -?\d+)*,? (?:and|or) -?\d+) (?:are|is) (?:supported|allowed|valid|accepted)/i;
const EXACT = new RegExp(String.raw`(?:exactly|length (?:must be|of)|must be(?= \d+ (?:char|digit|byte))) ${N}`, "i");
const INCLUSIVE_MIN = new RegExp(
  String.raw`(?:at least|minimum(?: \w+)?(?: of| is)?|>=|(?:greater|more) than or equal to|(?:${NOT}|no)(?: be| have)? (?:less|fewer|shorter|smaller) than) ${N}|${N} (?:item minimum|or (?:more|greater|higher|above))`,
  "i",
);
const INCLUSIVE_MAX = new RegExp(
  String.raw`(?:at most|maximum(?: \w+)?(?: of| is)?|<=|less than or equal to|up to|exceed|(?:${NOT}|no|\d or)(?: be| have)? (?:more|greater|longer|larger) than) ${N}|${N} (?:item maximum|or (?:less|fewer|lower|below))`,
  "i",
);
const ABOVE = new RegExp(String.raw`(?<!${NOT} )be (?:greater than|more than|longer than|above|>) ${N}`, "i");
const BELOW = new RegExp(String.raw`(?<!${NOT} )be (?:less than|fewer than|shorter than|below|<) ${N}`, "i");

function numberIn(text: string, pattern: RegExp, by = 0): Numeric | undefined {
  const match = pattern.exec(text);
  const number = match ? parseNumber(match[1] ?? match[2] ?? "") : undefined;
  return number === undefined || by === 0 ? number : shifted(number, by);
}

/** The range that a diagnostic rules out. */
export function readGap(text: string): Bounds | undefined {
  const gap = GAPS.map((wording) => wording.exec(text)).find(Boolean);
  return gap ? { min: parseNumber(gap[1] as string), max: parseNumber(gap[2] as string) } : undefined;
}

/** The inclusive bounds that a diagnostic states. */
export function readBounds(text: string): Bounds {
  const range = RANGE.exec(text);
  if (range) return { min: parseNumber(range[1] as string), max: parseNumber(range[2] as string) };
  const exact = numberIn(text, EXACT);
  const implied = /be positive|(not|n't) be empty|non-?empty|not be an empty/i.test(text)
    ? 1
    : /(not|n't) be negative|non-negative/i.test(text)
      ? 0
      : undefined;
  return {
    min: exact ?? numberIn(text, INCLUSIVE_MIN) ?? numberIn(text, ABOVE, 1) ?? implied,
    max: exact ?? numberIn(text, INCLUSIVE_MAX) ?? numberIn(text, BELOW, -1),
  };
}

const LIST_INTRO =
  /(?<!none |(?:not|n't|never) (?:be )?(?:any )?)(?:(?<=\(|[.,;] )(?:valid|allowed|supported|options|choices)(?=:)|enum value set|is not one of(?=:| [["'])|must be in(?= \[[a-z"'])|\bone of(?: the following| these)?(?: \w+(?=:))?|\b(?:valid|allowed|supported|possible|accepted|permitted|expected) (?:values?|options|types|choices)(?: are| is| include)?|\b(?:must be|expected|be) either|(?:must|can only|should) be(?= ["'`]| [\w-]+(?:, [\w-]+)*,? or (?!(?<= \d+ or )[a-z])[\w-]+(?:$|[.,;])))\s*:?\s*(.+)/i;
/** Capitals tell values of several words from prose. */
const TITLES = /(?:must|can only|should) be ((?:[A-Z]\w*,? )+or(?: [A-Z]\w*)+)(?:$|[.,;])/;
/** Words that show a list to be prose. */
const PROSE = /^(an?|the|be|is|are|must|should|set|specified|provided|empty|omitted|greater|less|positive|negative)$/;

/** The items of a list. Only where nothing else parts them do spaces. */
export function itemsOf(list: string): string[] {
  const quoted = [...list.matchAll(/"\\"(.*?)\\""|"(.*?)"|'(.*?)'|`(.*?)`/g)];
  const texts = quoted.map((match) => (match[1] ?? match[2] ?? match[3] ?? match[4]) as string);
  // One pair of quotes may hold the whole list.
  if (texts.length > 0) return texts.length === 1 ? (texts[0] as string).split(", ") : texts;
  const separator = /[,|]| or /.test(list) ? /\s*[,|]\s*(?:(?:or|and) )?| (?:or|and) / : /\s+(?:and )?/;
  const items = list.trim().split(separator).filter(Boolean);
  return items.some((item) => item.split(" ").some((word) => PROSE.test(word) && (word !== "a" || item !== word)))
    ? []
    : items;
}

/** The values that a diagnostic lists as the valid ones. */
export function readOptions(text: string): string[] | undefined {
  const rest =
    NUMBERS.exec(text)?.[1] ??
    ONLY_NUMBERS.exec(text)?.[1] ??
    /must be (-?\d+)\.?$/.exec(text)?.[1] ??
    LIST_INTRO.exec(text.replace(/(any|a) valid values?\.?/i, ""))?.[1] ??
    TITLES.exec(text)?.[1];
  if (!rest || /^(of|for) /.test(rest)) return undefined;
  const options = itemsOf(
    /^[[({](.*?)[\])}](?=$|[\s,.;:])/.exec(rest)?.[1] ??
      rest.replace(/(\. |\.$|;|\)\.?$(?<=^[^(]*)|,? \(?(but )?(got|received|found|not|when|if|unless)\b).*/i, ""),
  );
  // An empty string is often allowed, but says nothing.
  return options.length > 0 ? [...options.filter(Boolean), ...options.filter((one) => !one)].slice(0, 100) : undefined;
}

/** The regular expression that a diagnostic says a value must match. */
export function readPattern(text: string): string | undefined {
  const body = text.replace(/,? got:? .*$/, "");
  const quoted =
    /(?:regular expression|regexp?|pattern|match)\w*(?: used for validation is)?:? \(?(?:"((?:[^"\\]|\\.)+)"|'(.+)'|`(.+)`)/i.exec(
      body,
    );
  if (quoted) return quoted[1]?.replace(/\\(["\\])/g, "$1") ?? quoted[2] ?? quoted[3];
  const anchored = /(?<!\[)\^\S.*\$|(?<!\[)\^\S+/.exec(body)?.[0];
  if (anchored) return body.includes(`"${anchored}"`) ? anchored.replaceAll("\\\\", "\\") : anchored;
  return /(?:regular expression|regexp?|pattern):? (\S*[[\\(]\S+)/i.exec(body)?.[1];
}

/** Values that a diagnostic gives as examples, or describes by their start or end. `word` fills the gaps. */
export function readSuggestions(text: string, word: string): string[] {
  const token = String.raw`["'\x60]?([^\s"'\x60,)]+)`;
  const all = (intro: string): string[] =>
    [...text.matchAll(new RegExp(`(?:${intro})[,:]? ${token}`, "gi"))].map((match) =>
      (match[1] as string).replace(/\.$/, ""),
    );
  const examples = all(
    String.raw`e\.g\.?|for example|example|such as|like(?= ["'])|(?:in|of) the form(?:at)?(?: of)?|format(?=:)`,
  );
  // An ID that is a path is usually shown whole, with no word to introduce it.
  const paths = text.match(/(?<=[\s"'`])(\/?[\w.{}<>-]+)(\/[\w.{}<>-]+){3,}/g) ?? [];
  const filled = [...paths.slice(0, 3), ...examples].map((one) =>
    one.replace(/\[[^[\]]*\]|<[^<>]*>|(?<!\{)\{\w+\}/g, word),
  );
  const starts = all(
    String.raw`(?<!not |cannot )(?:begin|start)(?:s|ning|ing)? with(?: the prefix)?|prefixed with|have(?: the)? prefix`,
  );
  const ends = all(String.raw`(?<!not |cannot )end(?:s|ing)? (?:with|in)|have(?: the)? suffix`);
  const isWord = (one: string): boolean =>
    !/^(an?|the|one|either|letters?|lowercase|uppercase|alphanumeric|and|or)$/i.test(one);
  const [start = "", end = ""] = [starts.find(isWord), ends.find(isWord)];
  const middles = [word, "0123456789abcdef0", "01234567", "-0123456789abcdef0"];
  const affixed = start || end ? middles.map((middle) => start + middle + end) : [];
  return [...filled.filter(isWord), ...affixed];
}
