import type { Bindings } from "../config/Bindings.ts";
import type { GraphNode } from "../config/Graph.ts";
import type { InstanceResult } from "../driver/Journal.ts";
import type { Carried } from "../provider/Reply.ts";
import type { Action } from "../rules/Fault.ts";
import type { Plan } from "../rules/planChanges.ts";
import type { InputObject } from "../values/Input.ts";
import type { ValueObject } from "../values/Value.ts";
import type { InstanceKey } from "./stateKey.ts";

/** One instance in one apply: wanted by the config, or only left in the state. The plan fills in the rest. */
export interface InstanceChange {
  node: GraphNode;
  address: string;
  key: InstanceKey;
  /** What tells its config from that of the node's other instances. Unset if the config no longer wants it. */
  wanted?: Pick<Bindings, "index" | "each">;
  action?: Action | "delete" | "read";
  plan?: Plan;
  /** What a delete is to carry. */
  carried?: Carried;
  /** Its config as users write it and as core sends it: at first as planned, and then as applied. */
  input?: InputObject;
  config?: ValueObject;
  result?: InstanceResult;
  /** A value that it refers to came out otherwise than planned, as core lets a legacy provider's do. */
  shifted?: boolean;
}
