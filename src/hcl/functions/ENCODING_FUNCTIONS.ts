import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { escapeKey } from "../../values/escapeKey.ts";
import { parseJson } from "../../values/parseJson.ts";
import type { Type } from "../../values/Type.ts";
import type { Typed } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { CannotEvaluate } from "../evaluation/Budget.ts";
import { cast } from "../evaluation/cast.ts";
import { inferType, typedText } from "../evaluation/typed.ts";
import { ofTexts, type HclFunction } from "./HclFunction.ts";
import { toJson } from "./toJson.ts";

function converter(type: Type): HclFunction {
  return { parameters: ["dynamic"], takesNull: true, takesUnknown: "anywhere", call: ([value]) => cast(value!, type) };
}

function hasher(algorithm: string): HclFunction {
  return ofTexts(1, "string", (text) => createHash(algorithm).update(text).digest("hex"));
}

function fromBase64(text: string): string {
  const signs = text.replace(/[\r\n]/g, "");
  if (signs.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(signs)) throw new ValueError("the text is not Base64");
  const bytes = Buffer.from(signs, "base64");
  if (!isUtf8(bytes)) throw new ValueError("the result is not UTF-8");
  return bytes.toString();
}

/** Neither parser's message is passed on, since both quote the text. */
function fromJson(text: string): Typed {
  try {
    JSON.parse(text);
  } catch {
    throw new ValueError("the text is not JSON");
  }
  try {
    return inferType(parseJson(text, escapeKey));
  } catch {
    throw new CannotEvaluate("the JSON repeats a key, nests too deep or has a number out of range");
  }
}

export const ENCODING_FUNCTIONS: Record<string, HclFunction> = {
  base64decode: ofTexts(1, "string", fromBase64),
  base64encode: ofTexts(1, "string", (text) => Buffer.from(text).toString("base64")),
  jsondecode: { parameters: ["string"], call: ([text]) => fromJson(text!.$value as string) },
  jsonencode: { parameters: ["dynamic"], returns: "string", takesNull: true, call: ([one]) => typedText(toJson(one!)) },
  md5: hasher("md5"),
  nonsensitive: converter("dynamic"),
  sensitive: converter("dynamic"),
  sha1: hasher("sha1"),
  sha256: hasher("sha256"),
  tobool: converter("bool"),
  tolist: converter(["list", "dynamic"]),
  tomap: converter(["map", "dynamic"]),
  tonumber: converter("number"),
  toset: converter(["set", "dynamic"]),
  tostring: converter("string"),
};
