import { cached } from "../../values/cached.ts";
import type { Path } from "../../values/Path.ts";
import { nestedAt, type Attribute, type Block } from "../../values/Schema.ts";
import { snakeCase } from "../snakeCase.ts";

const HEADERS = ["metadata", "meta"];
const OTHER_NAMES = ["id", "identifier", "slug", "key", "username", "login", "email", "path", "filename"];

const names = new WeakMap<Block, Map<string, Path | undefined>>();

/** What a type calls its objects, longest first: `auth_role` and `role` for `x_auth_role_v2`. */
export function nounsOf(type: string): string[] {
  const words = type
    .replace(/_v\d\w*$/, "")
    .split("_")
    .slice(1);
  return words.map((_, index) => words.slice(index).join("_"));
}

/** The bodies whose attributes speak of the object itself: the resource's, and that of a header such as `metadata`. */
export function ownBodies(block: Block): { block: Block; path: Path }[] {
  const headers = HEADERS.flatMap((name) => {
    const nested = nestedAt(block, name);
    const isOne = nested?.nesting === "list" ? block.blocks[name]?.maxItems === 1 : nested?.nesting === "single";
    return nested && isOne ? [{ block: nested.block, path: nested.nesting === "list" ? [name, 0] : [name] }] : [];
  });
  return [{ block, path: [] }, ...headers];
}

/** True for a string or a number that a config can set. SDKv2 declares every ID optional, although none may be set. */
export function isSettable(name: string, attribute?: Attribute): attribute is Attribute {
  if (attribute?.type !== "string" && attribute?.type !== "number") return false;
  return attribute.required || (attribute.optional && !(name === "id" && attribute.computed));
}

function findName(type: string, block: Block): Path | undefined {
  const nouns = nounsOf(type);
  const likely = ["name", ...["_name", "", "_id", "_key"].flatMap((end) => nouns.map((noun) => noun + end))];
  const found = [...likely, ...OTHER_NAMES].flatMap((name) =>
    ownBodies(block).flatMap(({ block: { attributes }, path }) => {
      const own = Object.keys(attributes).find((one) => snakeCase(one) === name);
      const attribute = own === undefined ? own : attributes[own];
      // A password policy's `policy`, like a secret's `secret`, is its content.
      const isContent = nouns.includes(name) && (attribute?.sensitive || !attribute?.required);
      return isSettable(name, attribute) && !isContent ? [{ attribute, path: [...path, own as string] }] : [];
    }),
  );
  const isPlain = ({ attribute, path }: (typeof found)[number]): boolean =>
    attribute.required || (path.at(-1) === "name" && (!attribute.computed || path.length > 1));
  return (found.find(isPlain) ?? found[0])?.path;
}

/** The attribute that, by its own name, is the name of a type's objects. Whether it identifies them is not yet known. */
export function ownName(type: string, block: Block): Path | undefined {
  return cached(
    cached(names, block, () => new Map()),
    type,
    () => findName(type, block),
  );
}
