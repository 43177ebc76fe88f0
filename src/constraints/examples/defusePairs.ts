import { isPortName } from "../roleOf.ts";
import { ordinaryAs, underKey, wordsOfKey, type Setting } from "./Setting.ts";
import { isRun, namesCommand } from "./withoutCommand.ts";
import { namesHost, withoutHosts } from "./withoutHosts.ts";
import { withoutPath } from "./withoutPath.ts";

const KEY = String.raw`(?<![\w.-])((?:Data )?[A-Za-z][\w.-]{0,60})`;
const SIGN = String.raw`["']?[ \t]*(?:=|:(?=[ "'[]))[ \t]*`;
const PAIR = new RegExp(String.raw`${KEY}(${SIGN}["']?)([^\s"';&<>[{(][^\s"';&<>]*)`, "g");
const LIST = new RegExp(String.raw`${KEY}${SIGN}\[[^[\]]*`, "g");
const ELEMENT = new RegExp(String.raw`(?<=<)${KEY}(>)([^<]+)(?=</)`, "g");
/** A key whose value is on the lines below it. */
const OPENING = new RegExp(String.raw`^[ \t-]*${KEY}[ \t]*(?::[ \t]*(?:[|>][+-]?[ \t]*)?|=[ \t]*<<.*)\r?$`, "gm");

/** A word such as `run` or `args` is too weak a sign in text of an unknown language. */
function isCommand(key: string, setting: Setting): boolean {
  return namesCommand(wordsOfKey(key)) && isRun(underKey(setting, key));
}

/** The keyed values of a text that is no JSON or YAML: a connection string, a query, a config file or a template. */
export function defusePairs(text: string, setting: Setting): string {
  // Where such a command ends cannot be told.
  for (const [, key] of text.matchAll(OPENING)) if (isCommand(key!, setting)) return ordinaryAs("command", setting);
  const keys = [PAIR, ELEMENT].flatMap((form) => [...text.matchAll(form)].map(([, key]) => wordsOfKey(key!)));
  const isPaired = keys.some(isPortName) && keys.some(namesHost);

  function defused(key: string, value: string): string {
    if (isPaired && isPortName(wordsOfKey(key))) return "1";
    if (isCommand(key, setting)) return ordinaryAs("command", setting);
    const inner = underKey(setting, key, isPaired);
    return withoutPath(value, inner) ?? withoutHosts(value, inner);
  }

  const pair = (_pair: string, key: string, sign: string, value: string): string => key + sign + defused(key, value);
  return text
    .replace(PAIR, pair)
    .replace(ELEMENT, pair)
    .replace(LIST, (list, key: string) => {
      const start = list.indexOf("[");
      const items = list.slice(start).replace(/"([^"\n]*)"/g, (_item, item: string) => `"${defused(key, item)}"`);
      return list.slice(0, start) + items;
    });
}
