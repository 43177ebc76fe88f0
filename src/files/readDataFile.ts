import { toInput, type Input } from "../values/Input.ts";
import { parseJson } from "../values/parseJson.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { readText } from "./readText.ts";

/** Reads a file of plain data: YAML if its name says so, and otherwise JSON, which may have comments. */
export async function readDataFile(path: string, keepsSpelling = false): Promise<Input> {
  const text = await readText(path);
  try {
    return /\.ya?ml$/i.test(path) ? await oneYamlDocument(text, keepsSpelling) : parseJson(text);
  } catch (error) {
    throw new UsageError(`${path}: ${messageOf(error)}`);
  }
}

async function oneYamlDocument(text: string, keepsSpelling: boolean): Promise<Input> {
  const { parseYaml } = await import("./parseYaml.ts");
  const [document, ...others] = parseYaml(text, (line) => `line ${line}`, keepsSpelling);
  if (others.length > 0) throw new Error(`it has ${others.length + 1} YAML documents; keep one`);
  return toInput(document?.data);
}
