import type { Replan } from "../../lifecycle/replan.ts";
import type { Stored } from "../../lifecycle/Stored.ts";
import type { Subject } from "../../lifecycle/Subject.ts";
import type { InputObject } from "../../values/Input.ts";
import type { Value } from "../../values/Value.ts";

/** What the real side has shown after a step: what a user would hold, and what that user's next plan would say. */
export interface Observation {
  subject: Subject;
  config: InputObject;
  /** The object after a refresh, or the result of a data source. */
  state: Value;
  /** The object as the step stored it, and its plans. Unset for a data source. */
  stored?: Stored;
  plans?: Replan;
}
