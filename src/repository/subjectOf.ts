import { basename, dirname, resolve } from "node:path";
import { declaredIn } from "./modulesOf.ts";

/** By the name of a folder, how the names of the types in it start. */
const KINDS = new Map([
  ["r", ""],
  ["resources", ""],
  ["d", "data."],
  ["data-sources", "data."],
  ["ephemeral-resources", "ephemeral."],
]);

export function prefixOf(type: string): string {
  return /([^._]*)[^.]*$/.exec(type)![1]!;
}

/** The provider's name, taken from the types that most texts declare. */
export function commonestPrefix(texts: string[]): string {
  const counts = new Map<string, number>();
  for (const { type } of texts.flatMap(declaredIn)) counts.set(prefixOf(type), (counts.get(prefixOf(type)) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? "";
}

/**
 * The type that a page or a folder documents. Its name often lacks the provider's prefix, and either that or its title
 * may be wrong, so the one that its examples bear out wins.
 */
export function subjectOf(path: string, text: string, prefix: string): string | undefined {
  const kind = KINDS.get(basename(dirname(resolve(path))));
  if (kind === undefined) return undefined;
  const stem = basename(resolve(path)).replace(/\..*/, "").replaceAll("-", "_");
  const heading = /^# .*/m.exec(text)?.[0].replaceAll("\\", "") ?? "";
  const titled = heading.match(/\w+/g)?.filter((word) => word.startsWith(`${prefix}_`)) ?? [];
  const declared = new Set(declaredIn(text).map(({ type }) => type));
  const named = stem.startsWith(`${prefix}_`) ? stem : `${prefix}_${stem}`;
  const borneOut = [named, stem, ...titled, ...[...declared].map((type) => `${prefixOf(type)}_${stem}`)].find((type) =>
    declared.has(kind + type),
  );
  return kind + (borneOut ?? titled[0] ?? named);
}
