import { existsSync } from "node:fs";
import type { Command } from "commander";
import { nameOf } from "../config/NodeName.ts";
import type { Finding, Report } from "../engine/Report.ts";
import { selectTypes } from "../engine/selectTypes.ts";
import { shellQuote } from "../report/shellQuote.ts";
import { credentialsIn, namesCredential } from "../runtime/credentials.ts";
import { isDistinct } from "../runtime/echoes.ts";
import { typeNames } from "../values/Schema.ts";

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

/** The types that a rerun may name. A finding may be in a fixture, whose types the user has not allowed us to generate. */
export function allowedTypes({ providers, resources }: Report, globs: readonly string[] = []): string[] {
  const own = providers.flatMap(({ localName, schema }) => (schema && !localName ? typeNames(schema()) : []));
  try {
    return selectTypes([...own, ...resources.map(({ type }) => type)], globs);
  } catch {
    // A glob may match only what a recording has, of which the report knows no more than was checked.
    return [];
  }
}

/** The allowed types that a finding's case has as parents, which a rerun for one type would no longer make. */
export function parentsIn({ case: stored, resource }: Finding, allowed: string[]): string[] {
  const types = Object.keys(stored && "configuration" in stored ? stored.configuration : {}).map(
    (address) => nameOf(address).type,
  );
  return allowed.filter((type) => type !== resource && types.includes(type));
}

/**
 * The command line that was given, with the seed, and for one type if there is one. The `parents` are then allowed too.
 * It shows no secret.
 */
export function rerunCommand(command: Command, type: string | undefined, seed: number, parents: string[] = []): string {
  const parts = [shellQuote(["npx", "tfshadow", command.name(), ...command.args])];
  for (const option of command.options) {
    const name = option.attributeName();
    const given = command.getOptionValue(name) as unknown;
    if (given === undefined || LEFT_OUT.has(name) || option.negate !== (given === false)) continue;
    for (const value of [given].flat()) {
      parts.push(option.long as string);
      if (typeof value !== "boolean")
        parts.push(name === "env" ? variableWord(String(value)) : shellQuote([String(value)]));
    }
  }
  const generates = command.getOptionValue("case") === undefined;
  const resources = generates && type ? [type] : ((command.getOptionValue("resource") ?? []) as string[]);
  const given = (command.getOptionValue("parent") ?? []) as string[];
  for (const one of generates && type ? new Set(parents) : [])
    if (!given.includes(one)) parts.push(shellQuote(["--parent", one]));
  for (const one of resources) parts.push(shellQuote(["--resource", one]));
  if (generates) parts.push("--seed", String(seed));
  return parts.join(" ");
}
