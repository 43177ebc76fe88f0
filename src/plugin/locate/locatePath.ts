import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { UsageError } from "../../values/UsageError.ts";
import { parseAddress } from "./Address.ts";
import { executablesIn, isFile } from "./executablesIn.ts";

/** The executable at a path, or the only one in the directory at that path. On Windows `.exe` may be left out. */
export function locatePath(name: string, from: string): string {
  const path = resolve(from, name);
  const file = (process.platform === "win32" ? [`${path}.exe`, path] : [path]).find(isFile);
  const [first, ...others] = file ? [file] : executablesIn(path);
  if (first && others.length === 0) return first;
  if (first) {
    const names = [first, ...others].map((one) => basename(one)).join(", ");
    throw new UsageError(`${path} holds several providers; name one of ${names}`);
  }
  const problem = existsSync(path) ? "the directory holds no terraform-provider-* executable" : "no such file";
  const hint = parseAddress(name) ? `. If you meant an address, give its version: ${name}@VERSION` : "";
  throw new UsageError(`there is no provider file at ${path}: ${problem}${hint}`);
}
