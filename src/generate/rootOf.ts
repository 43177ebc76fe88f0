import { ownName } from "../constraints/ownership/ownName.ts";
import { SchemaPart } from "../constraints/SchemaPart.ts";
import { attributePath } from "../values/Path.ts";
import { dictionaryOf } from "./dictionary/dictionaryOf.ts";
import type { GeneratorOptions } from "./Generator.ts";

/** A type's schema as parts, of which nothing has been learnt yet. */
export function rootOf({ type, block, seed, backend, validateOnly, manual }: GeneratorOptions): SchemaPart {
  const name = attributePath(ownName(type, block) ?? []) || undefined;
  const context = { seed, backend: backend && !validateOnly, type, name, validateOnly, frugal: false };
  return new SchemaPart(block, { ...context, ...dictionaryOf(manual, type) });
}
