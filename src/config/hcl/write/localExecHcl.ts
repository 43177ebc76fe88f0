import type { Input, InputObject } from "../../../values/Input.ts";
import { hclBlock, quote } from "../syntax.ts";
import { inputHcl, isComputed } from "./inputHcl.ts";
import type { WriteContext } from "./WriteContext.ts";

/** The only provisioner that the CLI has too. */
export const LOCAL_EXEC = "local-exec";

/**
 * A `local-exec` provisioner. The CLI's takes neither a list of words nor an input, so those reach its shell as
 * environment variables, and stay data.
 */
export function localExecHcl({ command = "", environment, stdin }: InputObject, context: WriteContext): string {
  const isText = typeof command === "string" && stdin === undefined;
  const words: Input[] = isText ? [] : Array.isArray(command) ? command : ["sh", "-c", command];
  const passed = Object.fromEntries(words.map((word, index) => [`EXEC_${index}`, word]));
  const program = Object.keys(passed)
    .map((name) => `"$${name}"`)
    .join(" ");
  const script = isText ? command : stdin === undefined ? program : `printf %s "$EXEC_INPUT" | ${program}`;
  const own = { HOME: { $hcl: "abspath(path.root)" }, ...passed, ...(stdin !== undefined && { EXEC_INPUT: stdin }) };
  const write = (input: Input): string => inputHcl(input, { name: "environment", type: ["map", "string"] }, context);
  const variables = isComputed(environment)
    ? `merge(${write(own)}, ${write(environment as Input)})`
    : write({ ...own, ...(environment as InputObject) });
  return hclBlock(`provisioner "${LOCAL_EXEC}"`, [
    ["command", quote(script)],
    ["environment", variables],
  ]);
}
