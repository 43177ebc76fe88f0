import type { Path } from "../../values/Path.ts";
import { mistake } from "../mistake.ts";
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

/** A mistake in a manifest, with its file, line and field. */
export function mistakeIn(origin: Origin, field: Path, problem: string): string {
  return mistake(origin.place(field), field, problem);
}
