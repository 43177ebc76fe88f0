import { isUtf8 } from "node:buffer";
import { parseAllDocuments, stringify } from "yaml";
import { UNIQUE } from "../../config/unique.ts";
import { equal } from "../../values/equal.ts";
import type { Input } from "../../values/Input.ts";
import { formatNamed, isPortName } from "../roleOf.ts";
import { isLabel, isProse, underKey, wordsOfKey, type Setting } from "./Setting.ts";
import { withoutCommand } from "./withoutCommand.ts";
import { isRecordData, namesHost, withClosedUrls, withoutHosts } from "./withoutHosts.ts";
import { withoutPath } from "./withoutPath.ts";

/** Defuses the data that a text holds. */
export type DefuseData = (data: Input, setting: Setting) => Input;

/** How deep texts are looked for inside texts. */
const MAX_NAMES = 150;
/** Stands for the placeholder, whose braces YAML would take for a map. */
const MASK = "\uF8FF";
const BASE64 = /^[A-Za-z\d+/]{12,}={0,2}$/;
const PAIR = /(?<![\w.-])([A-Za-z][\w.-]{0,60})(["']?[ \t]*(?:=|:(?=[ "']))[ \t]*["']?)([^\s"';&<>[{(][^\s"';&<>]*)/g;

/** The documents of a JSON or YAML text, if they are all maps or lists. */
function documentsIn(text: string): Input[] | undefined {
  if (!/^[ \t]*[[{]|^[ \t]*(- +)?[\w"'./-]+:(\s|$)/m.test(text)) return undefined;
  try {
    const documents = parseAllDocuments(text.replaceAll(UNIQUE, MASK), { uniqueKeys: false, logLevel: "silent" });
    if (documents.some(({ errors }) => errors.length > 0)) return undefined;
    const data = documents.map((one) => JSON.parse(JSON.stringify(one.toJS()).replaceAll(MASK, UNIQUE)) as Input);
    return data.every((one) => typeof one === "object") ? data : undefined;
  } catch {
    return undefined;
  }
}

/** The `key=value` pairs of a connection string, a query or a config file. */
function defusePairs(text: string, setting: Setting): string {
  const keys = [...text.matchAll(PAIR)].map(([, key]) => wordsOfKey(key!));
  const isPaired = keys.some(isPortName) && keys.some(namesHost);
  return text.replace(PAIR, (_pair, key: string, sign: string, value: string) => {
    const inner = underKey(setting, key, isPaired);
    if (isPaired && isPortName(wordsOfKey(key))) return `${key}${sign}1`;
    // A word such as `run` or `args` is too weak a sign in text of an unknown language.
    const command = formatNamed(wordsOfKey(key))?.id === "command" ? withoutCommand(value, inner) : undefined;
    return key + sign + (command ?? withoutPath(value, inner) ?? withoutHosts(value, inner));
  });
}

/** A string of an example as it may be sent. One that needs no change keeps its spelling. */
export function defuseText(text: string, setting: Setting, defuseData: DefuseData): string {
  if (text.trim() === "") return text;
  const command = withoutCommand(text, setting);
  if (command !== undefined || setting.names.length > MAX_NAMES) return command ?? "";
  if (isProse(setting)) return text;
  const documents = documentsIn(text);
  if (documents) {
    const defused = documents.map((one) => defuseData(one, underKey(setting, "")));
    if (equal(defused, documents)) return text;
    if (/^\s*[[{]/.test(text)) return defused.map((one) => JSON.stringify(one)).join("\n");
    return defused
      .map((one) => stringify(JSON.parse(JSON.stringify(one).replaceAll(UNIQUE, MASK))))
      .join("---\n")
      .replaceAll(MASK, UNIQUE);
  }
  const bytes = BASE64.test(text) ? Buffer.from(text, "base64") : undefined;
  if (bytes && isUtf8(bytes) && !/[\0-\b]/.test(bytes.toString())) {
    const defused = defuseText(bytes.toString(), underKey(setting, ""), defuseData);
    if (defused !== bytes.toString()) return Buffer.from(defused).toString("base64");
  }
  const path = withoutPath(text, setting);
  if (path !== undefined) return path;
  if (isRecordData(setting) && !text.includes("://")) return text;
  const closed = withoutHosts(withClosedUrls(text.replace(/\bfile:\/[^\s"'<>]*/gi, `file:${UNIQUE}`)), setting);
  return isLabel(setting) ? closed : defusePairs(closed, setting);
}
