import { createReadStream } from "node:fs";
import { messageOf, UsageError } from "../values/UsageError.ts";

export const MAX_FILE_BYTES = 64 * 2 ** 20;

/** Reads a UTF-8 file, or standard input for `-`. A byte order mark is dropped. */
export async function readText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += (chunk as Buffer).length;
      if (size > MAX_FILE_BYTES)
        throw new Error(`it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, which is the limit`);
      chunks.push(chunk as Buffer);
    }
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    throw new UsageError(`cannot read ${path}: ${messageOf(error)}`);
  }
}
