import type { Bindings } from "../config/Bindings.ts";
import { evaluate } from "../config/evaluate.ts";
import type { GraphNode } from "../config/Graph.ts";
import { MAX_STACK_SIZE } from "../config/manifests/Manifest.ts";
import { nameOf } from "../config/NodeName.ts";
import { expandUnique } from "../config/unique.ts";
import { toConcrete } from "../values/concrete.ts";
import { convert, within } from "../values/convert.ts";
import { escapeKey, unescapeKey } from "../values/escapeKey.ts";
import { mapLeaves, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import type { Block } from "../values/Schema.ts";
import { memberType, type Type } from "../values/Type.ts";
import {
  hasUnknown,
  isObject,
  isTyped,
  isUnknown,
  member,
  members,
  unknown,
  unwrap,
  type Typed,
  type Value,
  type ValueObject,
} from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import { instanceAddress, type InstanceKey } from "./stateKey.ts";

/** The values of a configuration's instances, as planned or as applied, and what expressions make of them. */
export class Scope {
  /** What `{{unique}}` stands for. */
  readonly prefix: string;
  readonly #values = new Map<string, Typed>();
  readonly #bindings: Bindings;

  /** @param parents Has the nodes that were applied beforehand. */
  constructor({ prefix, variable }: Pick<Bindings, "prefix" | "variable">, parents?: Scope) {
    const node = (address: string): Typed =>
      this.#values.get(address) ??
      (parents && parents.#bindings.node(address)) ?? { $type: "dynamic", $value: unknown() };
    this.prefix = prefix;
    this.#bindings = { prefix, variable, node };
  }

  /** The instances that a node is to have, which are unknown until they are `set`. Throws `ValueError`. */
  expand(node: GraphNode, { type }: Block): InstanceChange[] {
    const { address, count, declared } = node;
    const change = (key: InstanceKey, wanted: InstanceChange["wanted"]): InstanceChange => ({
      node,
      address: instanceAddress(address, key),
      key,
      wanted,
    });
    if (declared.forEach !== undefined && !count) {
      const elements = count === 0 ? {} : this.elements(node);
      this.#values.set(address, { $type: ["map", type], $value: mapObject(elements, unknown) });
      return Object.entries(elements).map(([key, value]) => change(key, { each: { key: unescapeKey(key), value } }));
    }
    const length = count === undefined ? 1 : toCount(this.evaluate(count));
    const $value = Array.from({ length }, unknown);
    this.#values.set(
      address,
      count === undefined ? { $type: type, $value: unknown() } : { $type: ["list", type], $value },
    );
    return $value.map((_, index) => change(length > 1 ? index : undefined, { index }));
  }

  /** The elements of a node's `forEach`, by key, as far as they are known by now. */
  elements({ declared }: GraphNode): ValueObject {
    return toElements(this.evaluate(declared.forEach ?? null) as Value);
  }

  set({ node, key = 0 }: InstanceChange, value: Value): void {
    const all = this.#values.get(node.address) as Typed;
    if (all.$type[0] === "object") all.$value = value;
    else (all.$value as ValueObject)[key] = value;
  }

  get({ node, key = 0 }: InstanceChange): Typed {
    const all = this.#bindings.node(node.address);
    return all.$type[0] === "list" || all.$type[0] === "map"
      ? { $type: all.$type[1] as Type, $value: member(all.$value, key) }
      : all;
  }

  /** The value of each output that there is, by address. */
  outputs(): [string, Value][] {
    const own = [...this.#values].filter(
      ([address, { $value }]) => nameOf(address).type === "output" && isObject($value),
    );
    return own.map(([address, { $value }]) => [address, unwrap(member($value, "value"))]);
  }

  /** An input, of one instance if it is given, with its expressions filled in. Throws `ValueError`. */
  evaluate(input: Input, change?: InstanceChange): Input {
    return evaluate(input, change ? { ...this.#bindings, ...change.wanted, self: this.get(change) } : this.#bindings);
  }

  /** An instance's config as users write it. `prepare` may change it first. */
  input(change: InstanceChange, prepare = (input: Input): Input => input): InputObject {
    const { declared, overlay = {} } = change.node;
    // What a step lays over the config may have any key, so only references and variables count in it.
    const own = mapLeaves(expandUnique(prepare(overlay), this.#bindings.prefix), (leaf) =>
      (markerOf(leaf) ?? "$number") === "$number" ? leaf : this.evaluate(leaf, change),
    );
    return { ...(this.evaluate(prepare(declared.config), change) as InputObject), ...(own as InputObject) };
  }
}

function toCount(given: Input): number {
  const count = within("count", () => convert("number", given, "plan"));
  if (typeof count === "number" && Number.isInteger(count) && count >= 0 && count <= MAX_STACK_SIZE) return count;
  const problem = isUnknown(count) ? "is not known until apply" : `must be a whole number from 0 to ${MAX_STACK_SIZE}`;
  throw new ValueError(problem, ["count"]);
}

/** The elements of a `forEach`, by key. */
function toElements(given: Value): ValueObject {
  const [value, type] = [unwrap(given), isTyped(given) ? given.$type : "dynamic"];
  const isSet = Array.isArray(value) && type[0] === "set";
  if (isSet ? hasUnknown(value) : isUnknown(value)) throw new ValueError("is not known until apply", ["for_each"]);
  if (members(value).length > MAX_STACK_SIZE)
    throw new ValueError(`may have at most ${MAX_STACK_SIZE} elements`, ["for_each"]);
  if (isSet && value.every((one) => typeof one === "string"))
    return Object.fromEntries(value.map((one) => [escapeKey(one), one]));
  if (!isObject(value)) throw new ValueError("must be a map, or a set of strings", ["for_each"]);
  return mapObject(value, (one, key) => (type === "dynamic" ? one : toConcrete(memberType(type, key) as Type, one)));
}
