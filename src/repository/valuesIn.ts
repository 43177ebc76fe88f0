/** The values that the description of an argument mentions. */
export interface Mentioned {
  /** Those that it lists as the valid ones. */
  options: string[];
  /** Its default, its examples and the low end of its range. The high end is often costly. */
  stated: string[];
  /** Whatever else it quotes. */
  quoted: string[];
}

const QUOTED = /`"?([^`]{1,200}?)"?`|"([^"]{1,200})"|(?<!\w)'([^']{1,200})'(?!\w)/g;
const LIST =
  /(?<!not |not be |none )(?:\b(?:possible|valid|allowed|supported|accepted|acceptable|permitted|available|expected) (?:\w+ )?(?:values?|options?|types?|choices)\b[^.:`"']{0,60}?(?:\b(?:are|is|includes?)\b|:|(?=[`"']))|\bone of\b(?: the following| these)?(?: \w+(?=:))?|\beither\b|(?<!` )\b(?:can|must|may) (?:only )?be(?: set to)?(?= [`"'])|\bonly(?= `)|\b(?:options|values) (?:are|include)\b)\s*:?\s*/gi;
const RANGE = /\b(?:between|from|range(?: of)?) `?(-?[\d.]*\d)`? ?(?:and|to|-) ?`?(-?[\d.]*\d)/i;
const STATED =
  /\b(?:defaults?(?: value)?(?: to| is|:)?|e\.g\.?|ex\.|for example|examples?|such as|i\.e\.?)[,:]? (?:(?=[`"'])|(?=-?\d)|(?<=(?:to|is|:) )(?=[\w-]+(?:\.(?:\s|$)|\)|$)))/gi;
const WORD = /^[\w.:/*+-]*[\w*]$/;

function quotedIn(text: string): string[] {
  return [...text.matchAll(QUOTED)].map((match) => match[1] ?? match[2] ?? match[3]!);
}

/** The list that a text starts with. */
function listAt(text: string): string[] {
  // A full stop inside quotes ends no sentence.
  const masked = text.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
  const sentence = text.slice(0, /\.(\s|$)|[,;] (and )?defaults?\b|$/i.exec(masked)!.index);
  if (/^(between|from|in the range)\b/i.test(sentence)) return [];
  if (quotedIn(sentence).length > 0) return quotedIn(sentence);
  const items = sentence
    .replace(/ \([^)]*\)|^[[(]/g, "")
    .replace(/[)\]].*/, "")
    .split(/\s*,\s*(?:and |or )?| or | and |\s*\|\s*/);
  const words = items.map((item) => item.trim()).filter((item) => WORD.test(item));
  return words.length >= items.length - 1 && (words.length > 1 || items.length === 1) ? words : [];
}

export function valuesIn(text: string): Mentioned {
  const after = ({ index, 0: intro }: RegExpExecArray): string => text.slice(index + intro.length);
  const options = [...text.matchAll(LIST)].flatMap((match) => listAt(after(match)));
  // Three keywords in a row are a list, whatever introduces them.
  const keywords = /\b[A-Z][A-Z_]+(?:,(?: and| or)? [A-Z][A-Z_]+\b){2,}/.exec(text)?.[0].match(/[A-Z_]+/g) ?? [];
  const stated = [...text.matchAll(STATED)].flatMap((match) => {
    const rest = after(match);
    return (/^[`"']/.test(rest) ? quotedIn(rest)[0] : /^[\w.-]*\w/.exec(rest)?.[0]) ?? [];
  });
  return {
    options: options.length > 0 ? options : keywords,
    stated: [...stated, ...(RANGE.exec(text)?.slice(1, 2) ?? [])],
    quoted: quotedIn(text),
  };
}
