import type { Violation } from "../rules/Fault.ts";
import { equal } from "../values/equal.ts";
import { stepKey, type Path, type PathStep } from "../values/Path.ts";
import type { Block, Nested } from "../values/Schema.ts";
import { hasDynamic, memberType, type Type } from "../values/Type.ts";
import { isTyped, isUnknown, member, unknown, unwrap, type Value } from "../values/Value.ts";
import { fitsRefinements } from "./fitsRefinements.ts";
import { setsCorrelate } from "./setsCorrelate.ts";

function broken(path: Path, message: string, expected: Value, actual: Value): Violation[] {
  return [{ path, message, expected, actual }];
}

/**
 * Every way in which a later value breaks the promise of an earlier one: what was known must stay as it was, and only
 * unknowns may change. Core asks this of the final plan against the saved plan, and of the result against the final plan.
 */
export function compatibilityViolations(block: Block, earlier: Value, later: Value, path: Path = []): Violation[] {
  if (equal(earlier, later)) return [];
  if (earlier === null) return broken(path, "was absent, and is now present", earlier, later);
  if (later === null) return broken(path, "was present, and is now absent", earlier, later);
  const at = (object: Value, name: string): Value => (isUnknown(object) ? unknown() : member(object, name));
  return Object.entries(block.type[1]).flatMap(([name, type]) => {
    const [a, b, blocks] = [at(earlier, name), at(later, name), block.blocks[name]];
    if (equal(a, b)) return [];
    return blocks ? inBlocks(blocks, a, b, [...path, name]) : inValue(type, a, b, [...path, name]);
  });
}

function inBlocks({ nesting, block }: Nested, earlier: Value, later: Value, path: Path): Violation[] {
  if (nesting === "single" || nesting === "group") {
    return isUnknown(earlier) && later === null ? [] : compatibilityViolations(block, earlier, later, path);
  }
  if (earlier === null || later === null || isUnknown(earlier)) return [];
  if (isUnknown(later)) return nesting === "map" ? broken(path, "was known, and is now unknown", earlier, later) : [];
  if (nesting === "set") {
    const compatible = (a: Value, b: Value): boolean => compatibilityViolations(block, a, b).length === 0;
    return inSet(earlier as Value[], later as Value[], Object.keys(block.attributes), compatible, path);
  }
  const [before, after] = [stepsOf(nesting, earlier), stepsOf(nesting, later)];
  if (before.length !== after.length) return broken(path, "the number of blocks changed", earlier, later);
  // Core lets a renamed key pass, unless the blocks have dynamic content.
  const shared = before.filter((step) => stepKey(step) in (later as object));
  if (shared.length < before.length && hasDynamic(block.type)) return broken(path, "the keys changed", earlier, later);
  return shared.flatMap((step) =>
    compatibilityViolations(block, member(earlier, stepKey(step)), member(later, stepKey(step)), [...path, step]),
  );
}

function stepsOf(kind: string, value: Value): PathStep[] {
  if (Array.isArray(value)) return value.map((_, index) => index);
  return Object.keys(value as object).map((key) => (kind === "map" ? { key } : key));
}

function inValue(type: Type, earlier: Value, later: Value, path: Path): Violation[] {
  if (equal(earlier, later)) return [];
  if (type === "dynamic") {
    if (!isTyped(earlier)) return [];
    if (!isTyped(later) || !conforms(later.$type, earlier.$type))
      return broken(path, "the type changed", earlier, later);
    return inValue(earlier.$type, earlier.$value, later.$value, path);
  }
  if (isUnknown(earlier)) {
    const fits = fitsRefinements(earlier.$unknown, unwrap(later), type[0] === "set");
    return fits ? [] : broken(path, "is outside what was promised of the unknown value", earlier, later);
  }
  if (isUnknown(later)) return broken(path, "was known, and is now unknown", earlier, later);
  if (earlier === null || later === null || typeof type === "string") return broken(path, "changed", earlier, later);
  if (type[0] === "set") {
    const element = type[1];
    const names = element[0] === "object" ? Object.entries(element[1]) : hasDynamic(element) ? [] : undefined;
    const exact = names?.filter(([, inner]) => !hasDynamic(inner as Type)).map(([name]) => name);
    return inSet(earlier as Value[], later as Value[], exact, (a, b) => inValue(element, a, b, []).length === 0, path);
  }
  const steps = stepsOf(type[0], earlier);
  if (steps.length !== Object.keys(later).length || steps.some((step) => !(stepKey(step) in (later as object)))) {
    return broken(path, Array.isArray(earlier) ? "the number of elements changed" : "the keys changed", earlier, later);
  }
  return steps.flatMap((step) => {
    const key = stepKey(step);
    return inValue(memberType(type, key) as Type, member(earlier, key), member(later, key), [...path, step]);
  });
}

function inSet(
  earlier: Value[],
  later: Value[],
  exact: string[] | undefined,
  compatible: (earlier: Value, later: Value) => boolean,
  path: Path,
): Violation[] {
  if (later.length > earlier.length) return broken(path, "the set grew", earlier, later);
  return setsCorrelate(earlier, later, exact, compatible) ? [] : broken(path, "the elements changed", earlier, later);
}

/** True if a concrete type is one that a type with dynamic parts allows. */
function conforms(given: Type, wanted: Type): boolean {
  if (wanted === "dynamic" || equal(given, wanted)) return true;
  if (typeof given === "string" || typeof wanted === "string" || given[0] !== wanted[0]) return false;
  if (wanted[0] !== "object" && wanted[0] !== "tuple") return conforms(given[1] as Type, wanted[1]);
  const keys = Object.keys(wanted[1]);
  const fits = (key: string): boolean =>
    key in (given[1] as object) && conforms(memberType(given, key)!, memberType(wanted, key)!);
  return keys.length === Object.keys(given[1]).length && keys.every(fits);
}
