import { nodesOf } from "../../config/Case.ts";
import { LOCAL_EXEC } from "../../config/hcl/write/localExecHcl.ts";
import { hasProvider, nameOf } from "../../config/NodeName.ts";
import { RULES, type RuleTraits } from "../../rules/RULES.ts";
import { formatPath } from "../../values/Path.ts";
import { printable } from "../formatFinding.ts";
import { errorPatterns, isUnmetError, literally } from "./errorPatterns.ts";
import type { Scene } from "./Scene.ts";
import type { StepHcl } from "./stepsHcl.ts";

const EXCUSED =
  "The CLI lets this pass, and only logs it, because the reply asks for the legacy type system (SDKv2). " +
  "It becomes an error once the resource moves to the Framework, which is what --strict looks ahead to.";

/** True if it means nothing that the script does not see the fault. */
function isUnjudged({ finding, providers, sequence }: Scene, steps: StepHcl[]): boolean {
  const { cliNeeds, cliShows }: RuleTraits = RULES[finding.rule];
  const step = steps[finding.step ?? steps.length];
  if (cliNeeds === "user code" || (cliNeeds === "candidate" && !providers[0]?.candidate)) return true;
  if (cliShows === "expectation" && !step?.expected && !isUnmetError(finding)) return true;
  if (cliShows === "leftover" && step && step.step.op !== "destroy") return true;
  return nodesOf(sequence).some(([, node]) => node.provisioners?.some(({ type }) => type !== LOCAL_EXEC));
}

/** The variables that tell `lib.sh` what to look for. It says what each means. */
export function scriptSettings(scene: Scene, steps: StepHcl[]): Record<string, string> {
  const { finding, faulty, sequence } = scene;
  const { rule, resource, path, flaky, excused } = finding;
  const { coreLogs = "" }: RuleTraits = RULES[rule];
  const rate = flaky ? ` (flaky: it showed in ${flaky.failed} of ${flaky.runs} runs)` : "";
  const node = hasProvider(nameOf(faulty.target)) ? scene.flatName(faulty.target) : "";
  const isAlone = ([address, { count, forEach }]: ReturnType<typeof nodesOf>[0]): boolean =>
    address === faulty.target && count === undefined && forEach === undefined;
  const several = !nodesOf(sequence).every(isAlone) || sequence.steps.some((step) => "count" in step);
  // A message about a whole node has no index, and a finding has none for a count of 1.
  const index = several ? `(${literally(formatPath([(faulty.instance ?? 0) as number]))})?` : "";
  return {
    summary: printable(
      `${rule} in ${[finding.address || resource, path].filter(Boolean).join(".")}: ${finding.message}${rate}`,
    ),
    rule,
    fault_step: String((finding.step ?? steps.length) + 1),
    node,
    address: node && literally(node) + index,
    several: several ? "yes" : "",
    attribute: path.split(".")[0] as string,
    imported: scene.imported,
    holders: scene.holders,
    unjudged: isUnjudged(scene, steps) ? "yes" : "",
    excused: excused ? coreLogs : "",
    ...errorPatterns(finding),
    note: excused ? EXCUSED : "",
  };
}
