import { resolve } from "node:path";
import { expandUnique } from "../config/unique.ts";
import type { Input } from "../values/Input.ts";
import { numberText } from "../values/numbers.ts";
import { formatPath, valueAt } from "../values/Path.ts";
import { hasUnknown, isNumber, unknown, unwrap, type Value } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { mapExpressions, type Expression } from "./expressions.ts";
import type { Link, Node } from "./Graph.ts";

/** The most characters of a value that a stack puts together itself, since each step can double it. */
export const MAX_VALUE_LENGTH = 2 ** 24;

/** Gives the value of a `$variable`, or the text of a `$file` by its absolute path. */
export type Constants = (kind: "$variable" | "$file", name: string) => string;

/** A string, number or bool as text. */
export function asText(wrapped: Value): string | undefined {
  const value = unwrap(wrapped);
  if (isNumber(value)) return numberText(value);
  return typeof value === "string" || typeof value === "boolean" ? String(value) : undefined;
}

function concatenate(parts: Value[]): Value {
  if (hasUnknown(parts)) return unknown();
  const texts = parts.map(asText);
  if (texts.includes(undefined)) throw new ValueError("$concat takes strings, numbers and bools, none of them null");
  if (texts.reduce((sum, text) => sum + (text as string).length, 0) > MAX_VALUE_LENGTH)
    throw new ValueError(`$concat may make at most ${MAX_VALUE_LENGTH} characters`);
  return texts.join("");
}

/** The values of a stack's instances, as planned or as applied, and what expressions make of them. */
export class Scope {
  readonly #values = new Map<string, Value[]>();
  readonly #constants: Constants;
  readonly #prefix: string;

  /** @param prefix What `{{unique}}` stands for. */
  constructor(constants: Constants, prefix: string) {
    this.#constants = constants;
    this.#prefix = prefix;
  }

  /** Makes every instance of a node unknown, until it is `set`. */
  reset({ address, count }: Node): void {
    this.#values.set(address, Array.from({ length: count }, unknown));
  }

  set({ address }: Node, index: number, value: Value): void {
    (this.#values.get(address) as Value[])[index] = value;
  }

  get({ address }: Node, index: number): Value {
    return this.#values.get(address)?.[index] ?? unknown();
  }

  /** An input of one instance with its expressions filled in. Throws `ValueError` if one leads nowhere. */
  evaluate(input: Input, node: Pick<Node, "address" | "declaration" | "links">, index: number): Input {
    const replace = ({ kind, argument, path }: Expression): Input => {
      const text = argument as string;
      try {
        if (kind === "$concat") return concatenate(mapExpressions(argument, replace, path) as Value[]) as Input;
        if (kind === "$variable") return this.#constants(kind, text);
        if (kind === "$path") return resolve(node.declaration.directory, text);
        if (kind === "$file") return this.#constants(kind, resolve(node.declaration.directory, text));
        const link = node.links.get(text) as Link;
        if (link.target === "count.index") return index;
        return this.follow(link.target === "self" ? { ...link, target: node.address, instance: index } : link, index);
      } catch (error) {
        throw error instanceof ValueError ? new ValueError(error.problem, path) : error;
      }
    };
    return mapExpressions(expandUnique(input, this.#prefix), replace);
  }

  /** The value that a link leads to, from the instance at `index`. Throws `ValueError` if there is none. */
  follow({ target, instance = 0, path }: Link, index = 0): Input {
    const objects = this.#values.get(target) ?? [];
    const pick = (object: Value | undefined): Input => {
      const value = object === undefined ? undefined : valueAt(object, path);
      if (value !== undefined) return value as Input;
      throw new ValueError(
        object === undefined ? `${target} does not exist` : `${target} has nothing at ${formatPath(path)}`,
      );
    };
    return instance === "*" ? objects.map(pick) : pick(objects[instance === "count.index" ? index : instance]);
  }
}
