import { splitPage } from "./splitPage.ts";

/** What a page says of one attribute or block, or of one of the values that an attribute takes. */
export interface Argument {
  name: string;
  /** The heading, sentence or outer item that it is listed under. Empty at the top level. */
  section: string;
  /** On one line, without its notes on type and need, and without the targets of links. */
  text: string;
}

/** More than this is no description of one argument. */
const MAX_TEXT = 3000;
/** In a longer paragraph, each further line is taken by itself. */
const MAX_LINES = 8;

const ITEM = /^(\s*)[*+-]\s+(?:\*\*`?|\[?`)([\w.-]+)(?:`?\*\*|`(?:\]\([^)]*\))?)(.*)/;
const HEADING = /^(#+)\s*(.*)/;
const TOP = /^(schema|(.* )?(arguments?|parameters?)( reference)?|required|optional):?$/i;
const NOT_ARGUMENTS = /^(attributes? (reference|exported)|(exported )?attributes|read.only|timeouts|import|example)/i;
const OPENS_BLOCK = /^[^`]*`[\w.-]+`.*:$|`[\w.-]+` (block )?supports/;
const NEED = /^[\s:–—-]*\((required|optional|string|number|bool|block|list|set|map|attributes|dynamic|object)[^)]*\)/i;

function plain(text: string): string {
  return text
    .slice(0, MAX_TEXT)
    .replace(NEED, "")
    .replace(/\[([^[\]]*)\]\([^)\]]*\)/g, "$1")
    .replace(/\(see below for nested schema\)|^[\s:–—-]+/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** The argument list of a page, whether written by hand or by tfplugindocs. */
export function argumentsOf(page: string): Argument[] {
  const found: Argument[] = [];
  let [section, isSkipped] = ["", false];
  /** The items that the next line may be part of, outermost first. */
  let open: { indent: number; argument: Argument }[] = [];
  let [isAfterBlank, paragraph, length] = [false, "", 0];
  for (const line of splitPage(page).prose.map((one) => one.slice(0, MAX_TEXT).trimEnd())) {
    const [, indent = "", name, text = ""] = ITEM.exec(line) ?? [];
    const title = HEADING.exec(line)?.[2]?.replaceAll("\\", "") ?? /^(Required|Optional|Read-Only):$/.exec(line)?.[1];
    if (name !== undefined && !isSkipped) {
      open = open.filter((outer) => outer.indent < indent.length);
      const outer = open.at(-1)?.argument;
      found.push({ name, section: outer ? `\`${outer.name}\`` : section, text });
      open.push({ indent: indent.length, argument: found.at(-1)! });
    } else if (title !== undefined) {
      [open, isSkipped] = [[], NOT_ARGUMENTS.test(title)];
      // Under the heading of a block, these only sort its arguments.
      if (!/^(required|optional|read.only|arguments):?$/i.test(title) || line.startsWith("## "))
        section = TOP.test(title) ? "" : title;
    } else if (open.length > 0 && line !== "" && (!isAfterBlank || /^\s/.test(line)) && !/^-{3}/.test(line))
      open.at(-1)!.argument.text += ` ${line}`;
    else if (line !== "") {
      open = [];
      [paragraph, length] = isAfterBlank ? [line, 1] : [`${paragraph} ${line}`, length + 1];
      const sentence = length <= MAX_LINES ? plain(paragraph) : plain(line);
      if (OPENS_BLOCK.test(sentence) && !/^[~!-]>/.test(sentence)) section = sentence;
    }
    isAfterBlank = line === "";
  }
  return found.map((argument) => ({ ...argument, text: plain(argument.text) }));
}

/** The entry for the attribute with these names, outermost first. Pages name a block by its path or by its last name. */
export function argumentAt(all: Argument[], names: string[]): Argument | undefined {
  const namesakes = all.filter(({ name }) => name === names.at(-1) || name === names.join("."));
  const outer = names.slice(0, -1);
  if (outer.length === 0)
    return namesakes.find(({ section }) => section === "") ?? namesakes.find(({ section }) => !section.includes("`"));
  const squeezed = (text: string): string => text.toLowerCase().replace(/[\s_]/g, "");
  return (
    namesakes.find(({ section }) => section.includes(`\`${outer.join(".")}\``)) ??
    namesakes.find(({ section }) => section.includes(`\`${outer.at(-1)}\``)) ??
    namesakes.find(({ section }) => squeezed(section).includes(squeezed(outer.at(-1)!))) ??
    (namesakes.length === 1 && namesakes[0]!.section !== "" ? namesakes[0] : undefined)
  );
}
