import type { SchemaPart } from "../SchemaPart.ts";
import { fieldLike, fieldsOf } from "./followField.ts";

const NAME = /[a-z_][\w-]*(?:\[[^[\]\s]*\]|\.(?:<|[\w-]+))*/gi;
const BEFORE_NAME = /(["'`[,]|(expected|Attribute|Block|value for|length of) )$/;
const CAMEL = /^[a-z]+[A-Z]/;

function follow(start: SchemaPart | undefined, names: string[], loosely: boolean): SchemaPart | undefined {
  const step = (part: SchemaPart | undefined, name: string): SchemaPart | undefined =>
    name === "<"
      ? part?.parent?.field
      : (part?.fieldNamed(name) ?? (loosely && part ? fieldLike(part, name) : undefined));
  return names.reduce(step, start);
}

/** Finds a name as the SDKs write it (`a.0.b`, `a[0].b`, `a.<.b`): from the root, or else from around the subject. */
export function resolveName(
  root: SchemaPart,
  token: string,
  around: SchemaPart[],
  loosely: boolean,
): SchemaPart | undefined {
  const names = token
    .replace(/\[.*?\]/g, "")
    .split(".")
    .filter((name) => !/^\d+$/.test(name));
  const starts = names.length > 1 ? [root, ...around] : [...around, root];
  return starts.map((start) => follow(start, names, loosely)).find((part) => part?.parent);
}

/** The fields whose names the text spells out in words, such as "discovery URL". The longest name wins. */
function spelledOut(text: string, around: SchemaPart[]): SchemaPart[] {
  const words = ` ${text.toLowerCase().replace(/[^\w]+/g, " ")} `;
  const found = around
    .flatMap(fieldsOf)
    .filter(({ snakeName }) => snakeName.includes("_") && words.includes(` ${snakeName.replaceAll("_", " ")} `));
  return found.filter((one) => !found.some(({ name }) => name !== one.name && name.includes(one.name)));
}

/** The fields that a text names: `marked` as names, or by `plain` words that are as likely to be English. Those `spelled` in several words are less so. */
export function mentionsIn(
  root: SchemaPart,
  text: string,
  around: SchemaPart[],
): Record<"plain" | "marked" | "spelled", SchemaPart[]> {
  const spelled = spelledOut(text, around);
  const [plain, marked] = [new Set(spelled), new Set<SchemaPart>()];
  for (const { 0: token, index } of text.matchAll(NAME)) {
    const before = text.slice(Math.max(0, index - 10), index);
    const isCalledFor = text.startsWith(" is required", index + token.length);
    // A word in a path or a URL is spelt as the API likes, and means no attribute.
    const isLoose = (CAMEL.test(token) || before.endsWith("`") || isCalledFor) && !/[/{]$/.test(before);
    const part = resolveName(root, token, around, isLoose && text[index + token.length] !== "/");
    if (!part) continue;
    const isMarked =
      /[_.[]/.test(token) ||
      CAMEL.test(token) ||
      (BEFORE_NAME.test(before) && !text.startsWith(" of ", index + token.length));
    (isMarked ? marked : plain).add(part);
  }
  return { plain: [...plain], marked: [...marked], spelled };
}
