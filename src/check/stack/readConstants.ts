import { resolve } from "node:path";
import { readText } from "../../files/readText.ts";
import { mistake, refuse, type Declaration } from "../../stack/Declaration.ts";
import { expressionsIn } from "../../stack/expressions.ts";
import { malformed } from "../../stack/linkGraph.ts";
import type { Constants } from "../../stack/Scope.ts";
import type { Input } from "../../values/Input.ts";
import { messageOf } from "../../values/UsageError.ts";
import type { Secrets } from "../Secrets.ts";
import { resolveVariables } from "../variables.ts";

/** Reads every `$file` and `$variable` of a stack, so that none turns out to be missing half way. Variables are secrets. */
export async function readConstants(declarations: Declaration[], secrets: Secrets): Promise<Constants> {
  const files = new Map<string, string>();
  const variable = (name: string): string =>
    resolveVariables({ $variable: name }, (value) => secrets.add(value)) as string;
  const mistakes: string[] = [];
  for (const declaration of declarations) {
    for (const expression of expressionsIn(declaration.manifest.spec as Input, ["spec"])) {
      const { kind, argument, path } = expression;
      try {
        const problem = malformed(expression);
        if (problem) throw new Error(problem);
        if (kind === "$ref" && declaration.manifest.kind === "Provider")
          throw new Error("a provider is configured before anything exists, so it cannot use $ref");
        if (kind === "$variable") variable(argument as string);
        const file = kind === "$file" && resolve(declaration.directory, argument as string);
        if (file && !files.has(file)) files.set(file, await readText(file));
      } catch (error) {
        mistakes.push(mistake(declaration, path, messageOf(error)));
      }
    }
  }
  refuse(mistakes);
  return (kind, name) => (kind === "$file" ? (files.get(name) as string) : variable(name));
}
