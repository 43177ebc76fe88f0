import { mapLeaves, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { attributePath, type Path } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";

/** The value of `{ $variable: name }`: that of `TF_VAR_name`, as in core. */
export function readVariable(name: string): string {
  const value = process.env[`TF_VAR_${name}`];
  if (value !== undefined) return value;
  throw new UsageError(`the environment variable TF_VAR_${name} is needed for a $variable, and is not set`);
}

/** The input with each `$variable` filled in. */
export function resolveVariables(input: Input, variable: (name: string) => string): Input {
  return mapLeaves(input, (leaf) =>
    markerOf(leaf) === "$variable" ? variable(String((leaf as InputObject).$variable)) : leaf,
  );
}

/** Gives a function that puts variables in place of the chosen leaves, named for their attributes. Equal values share one. */
export function variableNamer(
  chosen: (leaf: Input, path: Path) => boolean,
  prefix = "",
): (input: Input, path?: Path) => Input {
  const names = new Map<string, string>();
  const hide = (leaf: Input, path: Path): Input => {
    if (!chosen(leaf, path)) return leaf;
    const base = prefix + (attributePath(path).replace(/\W+/g, "_") || "id");
    const key = `${base} ${JSON.stringify(leaf)}`;
    const taken = new Set(names.values());
    for (let count = 1; !names.has(key); count++) {
      const name = count === 1 ? base : `${base}_${count}`;
      if (!taken.has(name)) names.set(key, name);
    }
    return { $variable: names.get(key) as string };
  };
  return (input, path) => mapLeaves(input, hide, path);
}
