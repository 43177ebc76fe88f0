import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import type { Manual } from "../../repository/Manual.ts";
import { bareType } from "../../values/Schema.ts";
import { Usages } from "./Usages.ts";

const MAX_TYPES = 3;

/** The IDs that one is made of: those that it joins, and those of the objects whose path it goes on from. */
function idsWithin(id: string): string[] {
  return id.split(/[|;]/).flatMap((path) => {
    const segments = path.split("/");
    const ends = segments.map((_, index) => segments.length - 2 * index).filter((end) => end > 1);
    return [path, ...ends.map((end) => segments.slice(0, end).join("/"))];
  });
}

/**
 * For an attribute such as `source_subnet_id`, the IDs with which the docs import the types that its name points to.
 * Then come those within its own type's ID, which are its parents'.
 */
export function sampleIdsFor({ snakeName, field, context: { type = "" } }: SchemaPart, manual: Manual): string[] {
  const words = (snakeName === "id" ? field.parent?.snakeName : /^(.+?)(_resource)?_ids?$/.exec(snakeName)?.[1])?.split(
    "_",
  );
  if (!words?.[0]) return [];
  const types = words.flatMap((_, at) => Usages.of(manual).typesCalled(words.slice(at).join("_"), type));
  const own = manual.importIds.get(bareType(type));
  return [
    ...types.flatMap((one) => manual.importIds.get(one) ?? []).slice(0, MAX_TYPES),
    ...(own ? idsWithin(own) : []),
  ];
}
