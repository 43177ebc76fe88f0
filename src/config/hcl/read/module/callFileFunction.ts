import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { isInside } from "../../../../files/isInside.ts";
import { MAX_FILE_BYTES } from "../../../../files/readText.ts";
import { limitLength } from "../../../../hcl/evaluation/Budget.ts";
import { SourceError } from "../../../../hcl/syntax/SourceError.ts";
import { messageOf } from "../../../../values/UsageError.ts";

function asText(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new Error("it is not UTF-8; use filebase64");
  return bytes.toString();
}

/** The functions that are worked out as a module is read, each with what it makes of a file's bytes. */
export const FILE_FUNCTIONS = new Map<string, (bytes: Buffer) => string>([
  ["file", asText],
  ["templatefile", asText],
  ["filebase64", (bytes) => bytes.toString("base64")],
  ["filemd5", (bytes) => createHash("md5").update(bytes).digest("hex")],
  ["filesha256", (bytes) => createHash("sha256").update(bytes).digest("hex")],
]);

export interface FileAccess {
  /** Where relative paths start. */
  directory: string;
  /** No file outside the directory is read, not even through a link. */
  confined: boolean;
}

function readBytes(path: string, { directory, confined }: FileAccess): Buffer {
  const named = resolve(directory, path.replace(/^~(?=$|\/)/, homedir));
  if (confined && !(isInside(resolve(directory), named) && isInside(realpathSync(directory), realpathSync(named))))
    throw new Error("it is outside the folder");
  const status = statSync(named);
  if (!status.isFile()) throw new Error("it is not a regular file");
  if (status.size > MAX_FILE_BYTES)
    throw new Error(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, which is the limit`);
  return readFileSync(named);
}

/** What a file function gives for a path. If access is confined, undefined for a file that cannot be read. */
export function callFileFunction(name: string, path: string, access: FileAccess, line: number): string | undefined {
  let text: string;
  try {
    text = FILE_FUNCTIONS.get(name)!(readBytes(path, access));
  } catch (error) {
    if (access.confined) return undefined;
    throw new SourceError(`${name}: cannot read ${path}: ${messageOf(error)}`, line);
  }
  limitLength(text.length);
  return text;
}
