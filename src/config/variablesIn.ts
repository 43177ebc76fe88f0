import type { Input } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import { expressionsIn } from "./Expression.ts";
import { variablesInHcl } from "./hcl/read/variablesInHcl.ts";

/** The variables that a declared input reads, each with the place where it does. */
export function variablesIn(input: Input): { name: string; path: Path }[] {
  return expressionsIn(input).flatMap(({ kind, argument, path }) => {
    const names =
      kind === "$variable" ? [argument as string] : kind === "$hcl" ? variablesInHcl(argument as string) : [];
    return names.map((name) => ({ name, path }));
  });
}
