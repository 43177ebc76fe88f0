import type { Block } from "../../../values/Schema.ts";
import type { Configuration, Node } from "../../Configuration.ts";
import type { Variables } from "./Variables.ts";

/** What it takes to write a configuration as HCL. */
export interface WriteContext {
  configuration: Configuration;
  variables: Variables;
  /** The address that a node has in HCL. See `flatNames`. */
  flatName(address: string): string;
  /** A node's schema, and its provider's local name where the type does not start with that. */
  bind(address: string, node?: Node): { block: Block; provider?: string };
  /** The address of the node that is being written. */
  self?: string;
  /** Set outside that node's own block: the index of the instance, and its address in HCL. */
  instance?: { index: number; address: string };
  /** Gives an expression that is unknown until apply, and then has this one's value. Unset where all is known. */
  defer?: (name: string, expression: string) => string;
}
