import { mapLeaves, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { attributePath, type Path } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";
import { ValueError } from "../values/ValueError.ts";
import { evaluate } from "./evaluate.ts";
import { UNIQUE } from "./unique.ts";

export function hasVariable(name: string): boolean {
  return process.env[`TF_VAR_${name}`] !== undefined;
}

/** The value of `{ $variable: name }`: that of `TF_VAR_name`, as in core. */
export function readVariable(name: string): string {
  const value = process.env[`TF_VAR_${name}`];
  if (value !== undefined) return value;
  throw new UsageError(`the environment variable TF_VAR_${name} is needed for a $variable, and is not set`);
}

/** The input with each `$variable` filled in. */
export function resolveVariables(input: Input, variable: (name: string) => string): Input {
  return mapLeaves(input, (leaf) => {
    const { $variable, $concat } = (leaf ?? {}) as InputObject;
    if ($concat) return joinParts(resolveVariables($concat, variable) as Input[]);
    return markerOf(leaf) === "$variable" ? variable(String($variable)) : leaf;
  });
}

/** The strings, variables and references that a leaf is made of. */
export function partsOf(leaf: Input): Input[] {
  return markerOf(leaf) === "$concat" ? ((leaf as InputObject).$concat as Input[]) : [leaf];
}

/** The one leaf that such parts make. */
export function joinParts(parts: Input[]): Input {
  const own = parts.filter((part) => part !== "");
  if (own.every((part) => typeof part === "string")) return own.join("");
  return own.length === 1 ? own[0]! : { $concat: own };
}

/** A provider config with its expressions worked out. They can use variables, and no node. */
export function resolveSettings(input: Input, variable: (name: string) => string): Input {
  const node = (address: string): never => {
    throw new ValueError(`${address} cannot be referred to here`);
  };
  return evaluate(input, { prefix: UNIQUE, variable, node });
}

/** Gives a function that puts variables in place of the chosen leaves, named for their attributes. Equal values share one. */
export function variableNamer(
  chosen: (leaf: Input, path: Path) => boolean,
  prefix = "",
): (input: Input, path?: Path) => Input {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  /** By the name of an attribute, the last number that was put after it. */
  const counts = new Map<string, number>();
  const hide = (leaf: Input, path: Path): Input => {
    if (!chosen(leaf, path)) return leaf;
    const base = prefix + (attributePath(path).replace(/\W+/g, "_") || "id");
    const key = `${base} ${JSON.stringify(leaf)}`;
    while (!names.has(key)) {
      const count = (counts.get(base) ?? 0) + 1;
      counts.set(base, count);
      const name = count === 1 ? base : `${base}_${count}`;
      if (!taken.has(name)) names.set(key, name);
      taken.add(name);
    }
    return { $variable: names.get(key) as string };
  };
  return (input, path) => mapLeaves(input, hide, path);
}
