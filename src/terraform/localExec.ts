import { basename } from "node:path";
import type { Provisioner } from "../provider/Provisioner.ts";
import { errorDiagnostic, type Diagnostic } from "../provider/Reply.ts";
import type { Directories } from "../provider/Scratch.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import { primitiveText } from "../values/primitiveText.ts";
import { isObject, isUnknown, members, type Value, type ValueObject } from "../values/Value.ts";
import { spawnCommand, type Executor } from "./spawnCommand.ts";

const FIELDS = ["command", "environment", "stdin"];
const AS_DATA = 'shell text must be written out; pass values in environment and read them as "$NAME", or give a list';

function isScript(words: Value[], index: number): boolean {
  const isShell = (word: Value): boolean => typeof word === "string" && /^(ba|da|k|z|a)?sh$/.test(basename(word));
  const before = words.slice(0, index);
  const flag = before.findIndex((word) => typeof word === "string" && /^-[a-z]*c[a-z]*$/.test(word));
  // The script is the first word after -c that is no option.
  const between = before.slice(flag + 1);
  return (
    flag > 0 && before.slice(0, flag).some(isShell) && between.every((word) => primitiveText(word)?.startsWith("-"))
  );
}

/** What is wrong with a config. At validation, everything that does not stand in the manifest itself is unknown. */
function errorsOf(config: ValueObject): Diagnostic[] {
  const { command = null, environment = {}, stdin = "" } = config;
  const isText = (value: Value): boolean => isUnknown(value) || primitiveText(value) !== undefined;
  const words = Array.isArray(command) ? command : [command];
  const checks: [unknown, string, string][] = [
    ...Object.keys(config).map((name): [unknown, string, string] => [!FIELDS.includes(name), name, "no such field"]),
    [words.length === 0 || !words.every(isText), "command", "expected shell text, or a program and its arguments"],
    [isUnknown(command) || words.some((word, index) => isUnknown(word) && isScript(words, index)), "command", AS_DATA],
    [
      !isUnknown(environment) && !(isObject(environment) && members(environment).every(isText)),
      "environment",
      "expected a map of strings, none of them null",
    ],
    [!isText(stdin), "stdin", "expected a string"],
  ];
  return checks.filter(([wrong]) => wrong).map(([, name, summary]) => errorDiagnostic(summary, [name]));
}

/**
 * The `local-exec` provisioner. It runs `command` in the providers' scratch directory, with `environment` added to a
 * minimal one and `stdin` as its input. A string is run by `sh`; a list is a program and its arguments.
 *
 * @example checkStack({ manifests, provisioners: { "local-exec": localExec(myExecutor) } })
 */
export function localExec(execute: Executor = spawnCommand): (directories: Directories) => Provisioner {
  return ({ work, home, temp }) => {
    let running = new AbortController();
    const stop = async (): Promise<void> => {
      running.abort();
      running = new AbortController();
    };
    return {
      validate: async ({ config }) => ({ diagnostics: errorsOf(config as ValueObject) }),
      async apply({ config }, output) {
        const diagnostics = errorsOf(config as ValueObject);
        if (diagnostics.length > 0) return { diagnostics };
        const { command = null, environment = {}, stdin = "" } = config as ValueObject;
        const [program, ...args] = (Array.isArray(command) ? command : ["sh", "-c", command]).map(
          primitiveText,
        ) as string[];
        const own = Object.entries(environment as ValueObject).map(([name, value]) => [
          unescapeKey(name),
          primitiveText(value),
        ]);
        const env = { PATH: process.env.PATH ?? "", HOME: home, TMPDIR: temp, ...Object.fromEntries(own) };
        const { signal } = running;
        const status = await execute({
          program: program as string,
          args,
          directory: work,
          env,
          stdin: primitiveText(stdin) as string,
          output,
          signal,
        });
        return { diagnostics: status === 0 ? [] : [errorDiagnostic(`the command ended with status ${status}`)] };
      },
      stop,
      close: stop,
    };
  };
}
