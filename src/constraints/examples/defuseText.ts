import { isUtf8 } from "node:buffer";
import { UNIQUE } from "../../config/unique.ts";
import { equal } from "../../values/equal.ts";
import type { Input } from "../../values/Input.ts";
import { defusePairs } from "./defusePairs.ts";
import { documentsIn } from "./documentsIn.ts";
import { masked, unmasked } from "./marks.ts";
import { isLabel, isProse, underKey, type Setting } from "./Setting.ts";
import { withoutCommand } from "./withoutCommand.ts";
import { isRecordData, withClosedUrls, withoutHosts } from "./withoutHosts.ts";
import { withoutPath } from "./withoutPath.ts";

/** Defuses the data that a text holds. */
export type DefuseData = (data: Input, setting: Setting) => Input;

/** How deep texts are looked for inside texts. */
const MAX_NAMES = 150;
const BASE64 = /^[A-Za-z\d+/]{12,}={0,2}$/;

/** A string of an example as it may be sent. One that needs no change keeps its spelling. */
export function defuseText(text: string, setting: Setting, defuseData: DefuseData): string {
  if (text.trim() === "") return text;
  const command = withoutCommand(text, setting);
  if (command !== undefined || setting.names.length > MAX_NAMES) return command ?? "";
  if (isProse(setting)) return text;
  const documents = documentsIn(text);
  if (documents) {
    const defused = documents.data.map((one) => defuseData(one, underKey(setting, "")));
    return equal(defused, documents.data) ? text : documents.print(defused);
  }
  const bytes = BASE64.test(text) ? Buffer.from(text, "base64") : undefined;
  if (bytes && isUtf8(bytes) && !/[\0-\b]/.test(bytes.toString())) {
    const defused = defuseText(bytes.toString(), underKey(setting, ""), defuseData);
    if (defused !== bytes.toString()) return Buffer.from(defused).toString("base64");
  }
  const path = withoutPath(text, setting);
  if (path !== undefined) return path;
  if (isRecordData(setting) && !text.includes("://")) return text;
  const local = text.replace(/\bfile:\/[^\s"'<>]*/gi, `file:${UNIQUE}`);
  const closed = withoutHosts(withClosedUrls(masked(local)), setting);
  const defused = isLabel(setting) ? closed : defusePairs(closed, setting);
  return defused === masked(text) ? text : unmasked(defused);
}
