import { existsSync } from "node:fs";
import type { Command } from "commander";
import picomatch from "picomatch";
import { shellQuote } from "../report/shellQuote.ts";
import { credentialsIn, namesCredential } from "../runtime/credentials.ts";
import { isDistinct } from "../runtime/echoes.ts";

/** Flags that would narrow the rerun wrongly, or repeat a side effect. An inventory command may hold any secret. */
const LEFT_OUT = new Set(["resource", "seed", "json", "accept", "out", "html", "timeBudget", "inventory"]);
/** Variables that say where or how to run. */
const ORDINARY_NAME =
  /^(TZ|LANG(UAGE)?|LC_\w+|GO[A-Z]+|TF_LOG\w*)$|(^|_)(REGION|ZONE|LEVEL|MODE|VERSION|NAMESPACE|PROXY)$|(ADDR(ESS)?|HOST|PORT|URL|ENDPOINT)$/i;

function mayShow(name: string, value: string): boolean {
  if (/\p{Cc}/u.test(value)) return false;
  if (/[\\/]/.test(value) && existsSync(value)) return true;
  if (namesCredential(name)) return /^(true|false|[01]?)$/.test(value);
  return !isDistinct(value) || (ORDINARY_NAME.test(name) && credentialsIn(value, true).length === 0);
}

/** A value that may be a secret is taken from the variable of the user's shell that has it, or else must be set. */
function variableWord(flag: string): string {
  const [name = "", value] = flag.split(/=(.*)/s);
  if (value === undefined || mayShow(name, value)) return shellQuote([flag]);
  const holder = Object.keys(process.env).find((other) => /^\w+$/.test(other) && process.env[other] === value);
  return process.env[name] === value || !holder ? shellQuote([name]) : `${shellQuote([name])}="$${holder}"`;
}

/** A finding may be in a fixture, whose types the user has not allowed us to generate. */
function resourcesFor(type: string | undefined, named: string[] = []): string[] {
  const globs = named.filter((glob) => !glob.startsWith("!"));
  return type && (globs.length === 0 || picomatch.isMatch(type, globs)) ? [type] : named;
}

/** The command line that was given, for one type and with the seed. It shows no secret. */
export function rerunCommand(command: Command, type: string | undefined, seed: number): string {
  const parts = [shellQuote(["npx", "tfshadow", command.name(), ...command.args])];
  for (const option of command.options) {
    const name = option.attributeName();
    const given = command.getOptionValue(name) as unknown;
    if (given === undefined || LEFT_OUT.has(name)) continue;
    for (const value of [given].flat()) {
      parts.push(option.long as string);
      if (value !== true) parts.push(name === "env" ? variableWord(String(value)) : shellQuote([String(value)]));
    }
  }
  if (command.getOptionValue("case") === undefined) {
    const resources = resourcesFor(type, command.getOptionValue("resource") as string[] | undefined);
    parts.push(shellQuote([...resources.flatMap((one) => ["--resource", one]), "--seed", String(seed)]));
  }
  return parts.join(" ");
}
