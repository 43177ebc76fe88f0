import type { Input, InputObject } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import type { Node } from "./Configuration.ts";
import type { Link } from "./Link.ts";
import type { NodeName } from "./NodeName.ts";

/** A node as one apply has it. */
export interface GraphNode extends NodeName {
  address: string;
  declared: Node;
  /** As declared, or as a step has set it. 0 if the step leaves the node out. */
  count?: Input;
  /** The attributes that a step lays over the declared config. */
  overlay?: InputObject;
  /** Asked for by the node itself, or by something that depends on it. */
  createBeforeDestroy: boolean;
  /** Its references, each with the field that holds it. */
  links: { link: Link; path: Path }[];
  dependencies: string[];
  /** The length of the longest chain of dependencies below it. */
  depth: number;
  /** A step has changed its attributes or count, or those of something that it depends on. */
  altered?: boolean;
}

/** The nodes of one apply, each after all that it depends on. */
export type Graph = readonly GraphNode[];
