import type { Command } from "commander";
import { shellQuote } from "../report/shellQuote.ts";

/** Flags that would narrow the rerun wrongly, or repeat a side effect. */
const LEFT_OUT = new Set(["resource", "seed", "json", "accept", "out", "html", "timeBudget"]);

/** The command line that was given, for one type and with the seed. The values of variables are left out. */
export function rerunCommand(command: Command, type: string | undefined, seed: number): string {
  const words = ["npx", "tfshadow", command.name(), ...command.args];
  for (const option of command.options) {
    const name = option.attributeName();
    const given = command.getOptionValue(name) as unknown;
    if (given === undefined || LEFT_OUT.has(name)) continue;
    for (const value of [given].flat()) {
      words.push(option.long as string);
      if (value !== true) words.push(name === "env" ? (String(value).split("=", 1)[0] as string) : String(value));
    }
  }
  if (command.getOptionValue("case") === undefined)
    words.push(...(type ? ["--resource", type] : []), "--seed", String(seed));
  return shellQuote(words);
}
