import { formatPath, type Path } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Manifest } from "./Manifest.ts";

/** Where a manifest comes from. */
export interface Origin {
  /** The directory that its relative paths start at. */
  directory: string;
  /** The path of its module, such as `module.a.module.b`. Empty for the root. */
  module: string;
  /** Names the place of a field, as `file:line`. */
  place(path?: Path): string;
}

/** A manifest in a registry. */
export interface Declaration<M extends Manifest = Manifest> extends Origin {
  /** As Terraform writes it: `module.m.random_pet.pet`, `data.TYPE.NAME`, `output.NAME`, `provider.NAME`. */
  address: string;
  manifest: M;
}

const SHOWN = 20;

/** A mistake in a manifest, with its file, line and field. */
export function mistake(origin: Pick<Origin, "place">, path: Path, problem: string): string {
  return [origin.place(path), formatPath(path), problem].filter(Boolean).join(": ");
}

/** Throws a `UsageError` that lists the mistakes, if there are any. */
export function refuse(mistakes: string[]): void {
  if (mistakes.length === 0) return;
  const more = mistakes.length > SHOWN ? [`… and ${mistakes.length - SHOWN} more`] : [];
  throw new UsageError([...mistakes.slice(0, SHOWN), ...more].join("\n"));
}
