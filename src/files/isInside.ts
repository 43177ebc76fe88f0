import { isAbsolute, relative, sep } from "node:path";

/** True if a path is the directory or lies in it, going by the names alone. */
export function isInside(directory: string, path: string): boolean {
  const way = relative(directory, path);
  return !isAbsolute(way) && way.split(sep)[0] !== "..";
}
