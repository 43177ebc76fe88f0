import { formatNamed, isAmount, isDescriptive, isNaming } from "../roleOf.ts";
import { isDescribedAs, isLabel, isProse, lastName, ordinaryAs, type Setting } from "./Setting.ts";

/** Names for what a program is given, or a machine runs as it starts. */
const FED_TO_PROGRAM = /(^|_)(args?|arguments?|inline|run|runcmd|(user|custom)_?data(_base64)?)$/;
const SCRIPT_TEXT = /(^|_)(content|text)$/;
const SHELL_STARTS = [
  /#!\s*\/|#cloud-config|CMD(-SHELL)?$/,
  /(sudo|curl|wget|touch) +\S|rm +-|echo .*[>|]/,
  /(\S*\/)?((ba|z|da)?sh|python[\d.]*|perl|ruby|pwsh|powershell(\.exe)?) +(-\w|\S*\.\w+(\s|$))/,
  /\.\/\S+\.(sh|py|ps1)(\s|$)/,
];
const SHELL_TEXT = new RegExp(String.raw`^\s*(${SHELL_STARTS.map(({ source }) => source).join("|")})`);

/** `script`, and so `script_body` and `command_to_execute` too. */
export function namesCommand(name: string): boolean {
  const words = name.split("_");
  const isCommand = (count: number): boolean => formatNamed(words.slice(0, count).join("_"))?.id === "command";
  // Of the words for a command this one more often says how data is encoded.
  return words.some((word, index) => isCommand(index + 1) && (word !== "binary" || index === words.length - 1));
}

/** True if what stands here is a command, a program or an argument of one. */
export function isRun(setting: Setting): boolean {
  const name = lastName(setting);
  if (isLabel(setting)) return false;
  if (formatNamed(name)?.id === "command" || FED_TO_PROGRAM.test(name) || isDescribedAs(setting, "command"))
    return true;
  if (setting.isKeyed && formatNamed(setting.names.at(-2) ?? "")?.id === "command") return true;
  const isOther = isNaming(name) || isAmount(name) || (isDescriptive(name) && !SCRIPT_TEXT.test(name));
  const isInCommand = setting.names
    .slice(0, -1)
    .some((outer) => formatNamed(outer)?.id === "command" || FED_TO_PROGRAM.test(outer));
  return !isOther && (namesCommand(name) || isInCommand);
}

/** The name of a program that does not exist, if the text could be run. */
export function withoutCommand(text: string, setting: Setting): string | undefined {
  const isCommand = isRun(setting) || (SHELL_TEXT.test(text) && !isProse(setting));
  return isCommand ? ordinaryAs("command", setting) : undefined;
}
