import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseAddress, type Address } from "./Address.ts";

/** Where builds go. Before the first build they do not exist, and `bin/example` is still no address. */
const BUILD_DIRECTORIES = /^(s?bin|builds?|dist|out|output|target|te?mp|releases?|plugins?|providers?|artifacts)$/;

/** The address that a name stands for, or undefined if it is a path. What could be either is taken for a path. */
export function addressOf(name: string, from: string): Address | undefined {
  const address = parseAddress(name);
  if (!address || existsSync(resolve(from, name))) return undefined;
  if (address.version !== undefined) return address;
  const first = name.split("/", 1)[0] as string;
  return BUILD_DIRECTORIES.test(first) || existsSync(resolve(from, first)) ? undefined : address;
}
