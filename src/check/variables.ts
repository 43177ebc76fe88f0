import { mapLeaves, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { attributePath, type Path } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";

/** Fills in `{ $variable: name }` from `TF_VAR_name`, as core would. Each value is passed to `onValue`. */
export function resolveVariables(input: Input, onValue: (value: string) => void): Input {
  return mapLeaves(input, (leaf) => {
    if (markerOf(leaf) !== "$variable") return leaf;
    const name = `TF_VAR_${String((leaf as InputObject).$variable)}`;
    const value = process.env[name];
    if (value === undefined)
      throw new UsageError(`the environment variable ${name} is needed for a $variable, and is not set`);
    onValue(value);
    return value;
  });
}

/** Gives a function that puts variables in place of the chosen leaves, named for their attributes. Equal values share one. */
export function variableNamer(chosen: (leaf: Input, path: Path) => boolean, prefix = ""): (input: Input) => Input {
  const names = new Map<string, string>();
  return (input) =>
    mapLeaves(input, (leaf, path) => {
      if (!chosen(leaf, path)) return leaf;
      const base = prefix + (attributePath(path).replace(/\W+/g, "_") || "id");
      const key = `${base} ${JSON.stringify(leaf)}`;
      const taken = new Set(names.values());
      for (let count = 1; !names.has(key); count++) {
        const name = count === 1 ? base : `${base}_${count}`;
        if (!taken.has(name)) names.set(key, name);
      }
      return { $variable: names.get(key) as string };
    });
}
