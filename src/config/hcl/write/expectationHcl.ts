import { isInputObject, type Input } from "../../../values/Input.ts";
import type { Path } from "../../../values/Path.ts";
import { typeAt } from "../../../values/typeAt.ts";
import { inputHcl } from "./inputHcl.ts";
import { linkHcl } from "./linkHcl.ts";
import type { WriteContext } from "./WriteContext.ts";

/** A condition that is true if the context's instance has what is expected at a path. */
export function expectationHcl(path: Path, expected: Input, context: WriteContext): string {
  const { self = "", configuration } = context;
  const actual = `try(${linkHcl({ target: "self", path }, context)}, null)`;
  if (isInputObject(expected) && expected.$matches !== undefined) {
    const pattern = inputHcl(expected.$matches, { name: "", type: "string" }, context);
    return `(${actual} == null ? false : length(regexall(${pattern}, ${actual})) > 0)`;
  }
  const type = typeAt(context.bind(self, configuration[self]).block.type, path) ?? "dynamic";
  // `==` holds a list and a tuple to be different whatever is in them.
  return `jsonencode(${actual}) == jsonencode(${inputHcl(expected, { name: "", type, exact: true }, context)})`;
}
