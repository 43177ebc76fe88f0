import { resourceConfigs, type ResourceCase } from "../config/ResourceCase.ts";
import { UNIQUE } from "../config/unique.ts";
import { leavesOf, type InputObject } from "../values/Input.ts";
import type { Block } from "../values/Schema.ts";
import { isNumber } from "../values/Value.ts";
import { parseDocument, withUniqueNames } from "./documents.ts";
import { ownName } from "./ownership/ownName.ts";
import { filledIn, getAt, known, type ConfigPlace } from "./places.ts";
import { roleOf } from "./roleOf.ts";
import { isIdentifying } from "./safety.ts";
import { SchemaPart } from "./SchemaPart.ts";

const roots = new WeakMap<Block, SchemaPart>();

/** True if a config has no placeholder at all, or has a name for its object that lacks it. */
export function lacksOwnName(type: string, block: Block, config: InputObject): boolean {
  const path = ownName(type, block);
  return !JSON.stringify((path && getAt(config, path as ConfigPlace)) ?? config).includes(UNIQUE);
}

/**
 * True if the case could collide with another that runs at once: a config has no placeholder at all, or a name or ID
 * that lacks it.
 */
export function hasLiteralName(block: Block, sequence: ResourceCase): boolean {
  const root =
    roots.get(block) ?? new SchemaPart(block, { seed: 0, backend: true, validateOnly: false, frugal: false });
  roots.set(block, root);
  const isUnique = (leaf: unknown): boolean => typeof leaf === "string" && leaf.includes(UNIQUE);
  if (sequence.steps.some((step) => step.op === "import" && step.id !== undefined && !isUnique(step.id))) return true;
  return resourceConfigs(sequence).some(
    (config) =>
      !leavesOf(config).some(isUnique) ||
      filledIn(root, config).some(({ part, value }) => {
        const text = known(value);
        if (isNumber(text)) return part.isLeaf && roleOf(part).naming;
        if (typeof text !== "string" || !part.isLeaf) return false;
        const document = parseDocument(text);
        if (document) return withUniqueNames(document).split(UNIQUE).length > text.split(UNIQUE).length;
        return text !== "" && !isUnique(text) && isIdentifying(part) && (roleOf(part).naming || !text.startsWith("/"));
      }),
  );
}
