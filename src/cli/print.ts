import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { promisify } from "node:util";
import { writing } from "../files/writing.ts";

/** Puts text on standard output as it is. Rejects with a `UsageError` if not all of it gets there. */
export function print(text: string): Promise<void> {
  const stdout: NodeJS.WritableStream = process.stdout;
  return writing("to standard output", async () => {
    // The stream of a file overlooks a write that a full disk has cut short.
    if (text && !(stdout instanceof Socket)) writeFileSync(process.stdout.fd, text);
    else await promisify<string, void>(stdout.write.bind(stdout))(text);
  });
}
