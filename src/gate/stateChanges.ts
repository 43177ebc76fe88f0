import type { Violation } from "../rules/Fault.ts";
import { differences } from "../values/differences.ts";
import { equal } from "../values/equal.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import { mapObject } from "../values/mapObject.ts";
import { nestedAt, type Block } from "../values/Schema.ts";
import { fromStateJson } from "../values/stateJson.ts";
import type { ObjectType, Type } from "../values/Type.ts";
import { isObject, unwrap, type Value } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { entryAt, outlineOf, type Outline } from "./outline.ts";

/** The candidate's type, cut down to the attributes that the release has with the same type. */
function sharedType(block: Block, release: Outline, own: Outline, prefix = ""): ObjectType {
  const shared: Record<string, Type> = {};
  for (const [name, type] of Object.entries(block.type[1])) {
    const [path, nested] = [prefix + unescapeKey(name), nestedAt(block, name)];
    if (entryAt(release, path)?.type !== entryAt(own, path)?.type) continue;
    if (!nested || type[2] === "loose") shared[name] = type;
    else {
      const inner = sharedType(nested.block, release, own, `${path}.`);
      shared[name] = nested.nesting === "single" || nested.nesting === "group" ? inner : [nested.nesting, inner];
    }
  }
  return ["object", shared];
}

/** The value with null in place of `""`, `0`, `false` and empty collections, which SDKv2 cannot tell from null. */
function zeroAsNull(wrapped: Value): Value {
  const value = unwrap(wrapped);
  if (Array.isArray(value)) return value.length > 0 ? value.map(zeroAsNull) : null;
  if (isObject(value)) return Object.keys(value).length > 0 ? mapObject(value, zeroAsNull) : null;
  return value || null;
}

export interface StateChange extends Violation {
  /** Only null has become empty or zero, or the other way round. */
  slight: boolean;
}

/** Where two states, each as JSON, differ in attributes that both builds have. `block` is the candidate's. */
export function stateChanges(
  release: Outline,
  block: Block,
  releaseJson: string,
  candidateJson: string,
): StateChange[] {
  const type = sharedType(block, release, outlineOf(block));
  try {
    return differences(fromStateJson(type, releaseJson), fromStateJson(type, candidateJson), type).map((one) => {
      const [a, b] = [zeroAsNull(one.expected ?? null), zeroAsNull(one.actual ?? null)];
      return { ...one, message: "differs", slight: equal(a, b) };
    });
  } catch (error) {
    // The shapes differ after all, which the comparison of the schemas reports.
    if (error instanceof ValueError) return [];
    throw error;
  }
}
