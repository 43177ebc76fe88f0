import { unescapeKey } from "../../values/escapeKey.ts";
import { formatPath } from "../../values/Path.ts";
import { ValueError } from "../../values/ValueError.ts";
import type { Node } from "../Configuration.ts";
import { parseLink } from "../Link.ts";
import { nameOf } from "../NodeName.ts";
import { inModule, isSelector, parentOf, parseAddress } from "../parseAddress.ts";

type Steps = NonNullable<ReturnType<typeof parseAddress>>;
type Counted = Record<string, Pick<Node, "count">>;

/** The addresses that the first steps could spell, each with the number of steps that it takes. */
function candidatesFor(steps: Steps): [string, number][] {
  const end = steps.findIndex((step) => typeof step !== "string");
  const names = (steps.slice(0, end < 0 ? undefined : end) as string[]).map(unescapeKey);
  let start = 0;
  while (names[start] === "module" && start + 1 < names.length) start += 2;
  const [module, local] = [names.slice(0, start).join("."), names.slice(start)];
  if (local.length === 0) return [[module, start]];
  const length = local[0] === "data" ? 3 : 2;
  const whole: [string, number] = [inModule(module, local.slice(0, length).join(".")), start + length];
  return module ? [whole, [`${module}.output.${local[0]}`, start + 1]] : [whole];
}

/** The node that an address starts with, and the steps after it. It is sought in `module`, then in those around it. */
export function findNode(nodes: Counted, module: string, text: string): [string, Steps] {
  const steps = parseAddress(text);
  if (!steps) throw new ValueError(`"${text}" is not an address; write one such as TYPE.NAME[0].id`);
  const candidates = candidatesFor(steps);
  for (let scope = module; ; scope = parentOf(scope)) {
    const found = candidates.find(([address]) => Object.hasOwn(nodes, inModule(scope, address)));
    if (found) return [inModule(scope, found[0]), steps.slice(found[1])];
    if (!scope) throw new ValueError(`missing reference: no manifest declares ${candidates[0]?.[0] || text}`);
  }
}

/** A `$ref` as `from` writes it, with the whole address of its node. Throws `ValueError` if it leads nowhere. */
export function wholeReference(nodes: Counted, text: string, from = { module: "", count: 1 }): string {
  if (text === "count.index" || parseAddress(text)?.[0] === "self") return text;
  const [address, steps] = findNode(nodes, from.module, text);
  if (nameOf(address).kind === "module")
    throw new ValueError(`${text} is a module; refer to one of its outputs or resources`);
  const rest = steps.map((step) => (isSelector(step) ? `[${step.select}]` : formatPath(["", step])));
  const whole = address + rest.join("");
  const [{ instance }, { count = 1 }] = [parseLink(whole), nodes[address]!];
  if (typeof count !== "number" || (typeof instance === "object" && "key" in instance)) return whole;
  if (instance === undefined && count > 1)
    throw new ValueError(`${address} has ${count} instances; write [0], [count.index] or [*]`);
  const needed = !isSelector(instance) ? (instance ?? 0) + 1 : instance.select === "*" ? 0 : from.count;
  if (from.count === 0 || needed <= count) return whole;
  throw new ValueError(
    `missing reference: ${address} has a count of ${count}, so there is no ${address}[${needed - 1}]`,
  );
}
