import type { Step } from "../config/Case.ts";
import type { Configuration, Node } from "../config/Configuration.ts";
import type { GraphNode } from "../config/Graph.ts";
import { hasProvider } from "../config/NodeName.ts";
import type { PlacedFault } from "../driver/Journal.ts";
import type { Stored } from "../driver/Keeper.ts";
import type { WalkSetting } from "../driver/Walker.ts";
import type { Owner } from "../provider/Call.ts";
import { defineBlock } from "../provider/defineBlock.ts";
import type { Fault } from "../rules/Fault.ts";
import type { Replan } from "../rules/perpetualDiff.ts";
import type { InputObject } from "../values/Input.ts";
import { schemaOf, type Block, type ProviderSchema } from "../values/Schema.ts";
import type { Value, ValueObject } from "../values/Value.ts";
import type { InstanceChange } from "./InstanceChange.ts";
import type { Scope } from "./Scope.ts";
import type { Subject } from "./Subject.ts";
import type { TypeHooks } from "./TypeHooks.ts";

/** What the real side has shown after a step: what a user would hold, and what that user's next plan would say. */
export interface Observation {
  subject: Subject;
  config: InputObject;
  /** The object after a refresh, or the result of a data source. */
  state: Value;
  /** The object as the step stored it, and its plans. Unset for a data source. */
  stored?: Stored;
  plans?: Replan;
  ignored?: Node["ignoreChanges"];
}

/** Looks on beside the real side, as a candidate build or a recording does. Its faults are the candidate's. */
export interface Observer {
  /** The real side has validated a config. */
  accepted?(provider: string, subject: Subject, config: InputObject): Promise<Fault[]>;
  observed(provider: string, observation: Observation): Promise<Fault[]>;
}

/** The provider that serves a node. */
export interface BoundProvider {
  name: string;
  schema: ProviderSchema;
  /** That of its next build, if it has one. */
  candidate?: ProviderSchema;
}

/** Nodes that have been applied beforehand, and outlive the walk. */
export interface Parents {
  configuration: Configuration;
  /** Unset if they have not been, as in a run that only validates. */
  scope?: Scope;
  /** What has gone wrong with them since. */
  inspect(): Promise<PlacedFault[]>;
}

/** A create or an update that is about to be sent. */
export interface Admission {
  /** With its config wholly known. */
  change: InstanceChange;
  owner: Owner;
  /** Its config without what the step lays over it. */
  written(): ValueObject;
  provider: string;
  /** It goes to the provider's candidate build. */
  handedOver: boolean;
  /** The schema of a resource that it refers to. */
  blockAt(address: string): Block | undefined;
}

/** What a walk of Terraform's commands runs in. */
export interface DeploymentSetting extends WalkSetting {
  providerOf(type: string, node: Node): BoundProvider;
  hooks(type: string): TypeHooks;
  /** How often to read again from a backend that lags. */
  rereads?: number;
  /** Go no further than this with any config. */
  only?: "validate" | "plan";
  /** The user's own applies. An ordinary error from one, or from the unchanged configuration, is a finding. */
  mustApply?: Step[];
  observer?: Observer;
  /** Gives the reason if a change must not be sent. Unset where there is no backend. */
  admit?(admission: Admission): Promise<string | undefined>;
  parents?: Parents;
}

const VALUE = defineBlock({ attributes: { value: { type: "dynamic", optional: true } } });

/** The schema of a node's config and values. */
export function blockOf(node: GraphNode, { providerOf }: Pick<DeploymentSetting, "providerOf">): Block {
  return hasProvider(node) ? schemaOf(providerOf(node.type, node.declared).schema, node.type)!.block : VALUE;
}
