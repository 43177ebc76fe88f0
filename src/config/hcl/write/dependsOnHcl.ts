import type { Configuration, Node } from "../../Configuration.ts";
import { linksIn } from "../../linksIn.ts";
import { hasProvider, nameOf } from "../../NodeName.ts";
import { tupleOf, type Assignment } from "../syntax.ts";
import type { WriteContext } from "./WriteContext.ts";

function referenced({ config, count = null, forEach = null }: Node): string[] {
  return linksIn([config, count, forEach]).map(({ link }) => link.target);
}

/** The nodes at `start`, and all that they need, going only through those that `passes` allows. */
function reach(configuration: Configuration, start: string[], passes: (address: string) => boolean): Set<string> {
  const reached = new Set(start);
  for (const address of reached) {
    const node = configuration[address];
    if (node && passes(address)) for (const one of [...referenced(node), ...(node.dependsOn ?? [])]) reached.add(one);
  }
  return reached;
}

/** A node's `depends_on`, with values and modules as the resources behind them, and nothing that a reference implies. */
export function dependsOnHcl(address: string, node: Node, { configuration, flatName }: WriteContext): Assignment[] {
  if (!node.dependsOn?.length) return [];
  const isObject = (other: string): boolean => hasProvider(nameOf(other));
  // The read of a data source waits only for what it names itself.
  const implied = reach(configuration, referenced(node), () => nameOf(address).kind !== "data");
  const wanted = [...reach(configuration, node.dependsOn, (other) => !isObject(other))].filter(
    (other) => Object.hasOwn(configuration, other) && isObject(other) && !implied.has(other),
  );
  return wanted.length > 0 ? [["depends_on", tupleOf(wanted.map(flatName))]] : [];
}
