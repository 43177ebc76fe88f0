import { complete } from "../constraints/examples/complete.ts";
import { fit } from "../constraints/examples/fit.ts";
import { noteExample } from "../constraints/examples/noteExample.ts";
import { withOwnName } from "../constraints/examples/withOwnName.ts";
import { filledIn } from "../constraints/places.ts";
import { hasFormat } from "../constraints/roleOf.ts";
import type { Sampler } from "../constraints/sampler.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { isArbitrary, UserArbitrary } from "../constraints/UserArbitrary.ts";
import { inputKey } from "../values/escapeKey.ts";
import { toInput, type Input, type InputObject } from "../values/Input.ts";
import { formatPath } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";
import { ValueError } from "../values/ValueError.ts";
import type { GeneratorOptions } from "./Generator.ts";

function fitOrExplain(part: SchemaPart, data: unknown, what: string): Input {
  try {
    return fit(part, toInput(data));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const where = error.path.length > 0 ? ` at ${formatPath(error.path)}` : "";
    throw new UsageError(`${what} does not fit the schema${where}: ${error.problem}`);
  }
}

function partAt(root: SchemaPart, path: string, type: string): SchemaPart {
  let part = root;
  for (const name of path.split(".")) {
    const field = part.fieldNamed(inputKey(name));
    if (!field) {
      while (part.isCollection) part = part.element;
      const names = part.kind === "object" ? part.members.map((member) => member.path).join(", ") : "";
      const help = names ? `it has ${names}` : `${part.path || "it"} has no attributes`;
      throw new UsageError(`the path "${path}" matches nothing that a config of ${type} can set; ${help}`);
    }
    part = field;
  }
  return part;
}

/** Puts the user's values on their parts. Throws `UsageError`. */
export function pinValues(root: SchemaPart, { hints, type }: GeneratorOptions, sample: Sampler): void {
  for (const [path, hint] of Object.entries(hints.values ?? {})) {
    if (hint === undefined) continue;
    const part = partAt(root, path, type);
    const convertHint = (data: unknown): Input => fitOrExplain(part, data, `the value for ${path} of ${type}`);
    if (isArbitrary(hint)) part.arbitrary = new UserArbitrary(hint, convertHint, sample);
    else part.fixed = convertHint(hint);
    if (part.fixed === null && part.required)
      throw new UsageError(`${path} of ${type} is required, so it cannot be null`);
    part.required = part.fixed !== null;
  }
}

/** Pins the user's values, and returns the examples as they may be run. Throws `UsageError`. */
export function applyHints(root: SchemaPart, options: GeneratorOptions, sample: Sampler): InputObject[] {
  const { hints, type } = options;
  pinValues(root, options, sample);
  const named = (hints.examples ?? []).map((data, index) => {
    const written = fitOrExplain(root, data ?? [], `example ${index + 1} of ${type}`) as InputObject;
    // With a word left out or moved, the user's command could do something else altogether.
    for (const { part, value } of filledIn(root, written))
      if (part.isField && !part.isPinned && !part.traits.block && hasFormat(part, "command")) part.fixed = value;
    const example = withOwnName(root, written);
    noteExample(root, example, written);
    return example;
  });
  return named.map((example) => complete(root, example));
}
