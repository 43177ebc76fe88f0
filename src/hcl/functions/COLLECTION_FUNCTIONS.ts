import { commonType } from "../../values/concrete.ts";
import { equal } from "../../values/equal.ts";
import { escapeKey, unescapeKey } from "../../values/escapeKey.ts";
import { canonicalText } from "../../values/makeSet.ts";
import type { Type } from "../../values/Type.ts";
import { hasUnknown, isUnknown, members, type Typed, type Value, type ValueObject } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { cast, castPresent, hasUnknownLength } from "../evaluation/cast.ts";
import { areEqual } from "../evaluation/operate.ts";
import { indexInto } from "../evaluation/traverse.ts";
import {
  compareText,
  describe,
  elementsOf,
  entriesOf,
  isSequence,
  kindOf,
  typedBool,
  typedObject,
  typedText,
  typedTuple,
  typedUnknown,
} from "../evaluation/typed.ts";
import { graphemes } from "./graphemes.ts";
import { integerOf, TEXTS, textsOf, typedTexts, type HclFunction } from "./HclFunction.ts";

const ORDERED = ["list", "tuple"];
const SEQUENCES = ["list", "tuple", "set"];
const KEYED = ["map", "object"];

/** Whether a map holds an unknown, which in core makes every lookup in it unknown. */
const openMaps = new WeakMap<object, boolean>();

function ofKind(kinds: string[], typed: Typed | undefined): Typed {
  if (kinds.includes(kindOf(typed!))) return typed!;
  throw new ValueError(`expected a ${kinds[0]}, found ${describe(typed!)}`);
}

/** A function that moves elements about without looking at them, so they may be unknown. */
function moving(parameters: Type[], call: HclFunction["call"], traits: Partial<HclFunction> = {}): HclFunction {
  return { parameters, takesUnknown: "inside", call, ...traits };
}

/** A list if `like` is one, or a map of them; a tuple otherwise. */
function sequenceLike(like: Typed, elements: Typed[]): Typed {
  if (!["list", "map"].includes(kindOf(like))) return typedTuple(elements);
  return { $type: ["list", like.$type[1] as Type], $value: elements.map(({ $value }) => $value) };
}

function length([given]: Typed[]): Typed {
  const { $type, $value } = ofKind([...SEQUENCES, ...KEYED, "string", "dynamic"], given);
  const isFixed = $type[0] === "tuple" || $type[0] === "object";
  if (!isFixed && hasUnknownLength(given!)) return typedUnknown("number");
  const counted = isFixed
    ? members($type[1] as Value)
    : typeof $value === "string"
      ? graphemes($value)
      : members($value);
  return { $type: "number", $value: counted.length };
}

function element([list, index]: Typed[]): Typed {
  const count = members(ofKind(ORDERED, list).$value).length;
  if (count === 0) throw new ValueError("the list is empty");
  return indexInto(list!, { $type: "number", $value: ((integerOf(index!) % count) + count) % count });
}

function lookup([map, key, otherwise]: Typed[]): Typed {
  for (const one of [map, key]) castPresent(one!, "dynamic", "the map and the key");
  if (map!.$type === "dynamic" || isUnknown(key!.$value)) return typedUnknown();
  const type = kindOf(ofKind(KEYED, map)) === "map" ? (map!.$type[1] as Type) : "dynamic";
  const fallback = otherwise && cast(otherwise, type);
  const entries = map!.$value as ValueObject;
  if (!openMaps.has(entries)) openMaps.set(entries, hasUnknown(entries));
  if (openMaps.get(entries)) return typedUnknown(type);
  const isThere = escapeKey(key!.$value as string) in entries;
  return isThere || !fallback ? indexInto(map!, key!, "there is no such key, and no default") : fallback;
}

function contains([list, wanted]: Typed[]): Typed {
  const answers = elementsOf(ofKind(SEQUENCES, list)).map((one) => areEqual(wanted!, one));
  return answers.includes(undefined) && !answers.includes(true)
    ? typedUnknown("bool")
    : typedBool(answers.includes(true));
}

function concat(lists: Typed[]): Typed {
  const tuple = typedTuple(lists.flatMap((list) => elementsOf(ofKind(ORDERED, list))));
  if (lists.some((list) => kindOf(list) !== "list")) return tuple;
  try {
    return cast(tuple, commonType(lists.map(({ $type }) => $type)));
  } catch {
    return tuple;
  }
}

function merge(maps: Typed[]): Typed {
  const present = maps.filter((map) => map.$type === "dynamic" || ofKind(KEYED, map).$value !== null);
  const merged = typedObject(Object.fromEntries(present.flatMap((map) => (map.$value ? entriesOf(map) : []))));
  const [first] = maps;
  const isMap = first && kindOf(first) === "map" && maps.every(({ $type }) => equal($type, first.$type));
  return isMap ? { $type: first.$type, $value: merged.$value } : merged;
}

function flatten([list]: Typed[]): Typed {
  let isKnown = true;
  const leaves = (one: Typed): Typed[] => {
    if (one.$value === null || !(isSequence(one) || one.$type === "dynamic")) return [one];
    isKnown &&= !hasUnknownLength(one);
    return isKnown ? elementsOf(one).flatMap(leaves) : [];
  };
  const flat = leaves(ofKind(SEQUENCES, list));
  return isKnown ? typedTuple(flat) : typedUnknown();
}

function keys([map]: Typed[]): Typed {
  const isObject = map!.$type === "dynamic" ? false : kindOf(ofKind(KEYED, map)) === "object";
  if (!isObject && isUnknown(map!.$value)) return typedUnknown(map!.$type === "dynamic" ? "dynamic" : TEXTS);
  const names = Object.keys((isObject ? map!.$type[1] : map!.$value) as object)
    .map(unescapeKey)
    .sort(compareText);
  return isObject ? typedTuple(names.map(typedText)) : typedTexts(names);
}

function coalesce(given: Typed[]): Typed {
  const type = commonType(given.map(({ $type }) => $type));
  const found = given.map((one) => cast(one, type)).find(({ $value }) => $value !== null && $value !== "");
  if (!found) throw new ValueError("every argument is null or empty");
  return found;
}

function slice([list, from, to]: Typed[]): Typed {
  const [elements, start, end] = [elementsOf(ofKind(ORDERED, list)), integerOf(from!), integerOf(to!)];
  if (start < 0 || start > end || end > elements.length) throw new ValueError("the indexes are out of range");
  return sequenceLike(list!, elements.slice(start, end));
}

function one([list]: Typed[]): Typed {
  if (hasUnknownLength(ofKind(SEQUENCES, list))) return typedUnknown(list!.$type[1] as Type);
  const [first, second] = elementsOf(list!);
  if (second) throw new ValueError("the list has more than one element");
  return first ?? { $type: kindOf(list!) === "tuple" ? "dynamic" : (list!.$type[1] as Type), $value: null };
}

function distinct([list]: Typed[]): Typed {
  const unique = new Map(members(list!.$value).map((value) => [canonicalText(value), value]));
  return { $type: list!.$type, $value: [...unique.values()] };
}

export const COLLECTION_FUNCTIONS: Record<string, HclFunction> = {
  coalesce: { parameters: ["dynamic"], rest: "dynamic", takesNull: true, takesUnknown: "anywhere", call: coalesce },
  compact: {
    parameters: [TEXTS],
    returns: TEXTS,
    call: ([list]) => ({ $type: TEXTS, $value: members(list!.$value).filter(Boolean) }),
  },
  concat: moving(["dynamic"], concat, { rest: "dynamic" }),
  contains: moving(["dynamic", "dynamic"], contains, { returns: "bool" }),
  distinct: { parameters: [["list", "dynamic"]], returns: ["list", "dynamic"], call: distinct },
  element: moving(["dynamic", "number"], element, { looksUp: ORDERED }),
  flatten: moving(["dynamic"], flatten),
  keys: { parameters: ["dynamic"], takesUnknown: "anywhere", call: keys },
  length: { parameters: ["dynamic"], takesUnknown: "anywhere", looksUp: ORDERED, call: length },
  lookup: {
    parameters: ["dynamic", "string"],
    rest: "dynamic",
    most: 3,
    looksUp: KEYED,
    takesNull: true,
    takesUnknown: "anywhere",
    call: lookup,
  },
  merge: moving([], merge, { rest: "dynamic", takesNull: true }),
  one: moving(["dynamic"], one),
  slice: moving(["dynamic", "number", "number"], slice),
  sort: { parameters: [TEXTS], returns: TEXTS, call: ([list]) => typedTexts(textsOf(list!).toSorted(compareText)) },
  values: moving(["dynamic"], ([map]) => sequenceLike(ofKind(KEYED, map), elementsOf(map!))),
};
