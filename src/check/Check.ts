import type { Input } from "../values/Input.ts";
import type { CheckOptions, TypeOptions } from "./CheckOptions.ts";
import type { Observation } from "./gate/Observation.ts";
import type { Harness, Setup } from "./Harness.ts";
import type { Lane } from "./Lane.ts";
import type { Lanes } from "./Lanes.ts";
import type { Report } from "./Report.ts";
import type { Secrets } from "./Secrets.ts";

/** One real side and its twin, ready to run sequences. */
export interface Check {
  harness: Harness;
  options: CheckOptions & { seed: number };
  real: Setup;
  candidate?: Setup;
  twin: Report["twin"];
  lanes: Lanes<Lane>;
  /** The user's options for a type, merged over every glob that matches it. */
  optionsFor(type: string): TypeOptions;
  /** Fills in the variables and references of a config. */
  resolve(input: Input): Input;
  /** Takes each state of the real side, while a recording is made. */
  record?: (observation: Observation, sequence: { prefix: string; secrets: Secrets }) => Promise<void>;
}
