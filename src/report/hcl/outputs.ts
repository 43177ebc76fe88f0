import { fileOf, hclBlock, quote, revealed, type Assignment } from "../../config/hcl/syntax.ts";
import { expectationHcl } from "../../config/hcl/write/expectationHcl.ts";
import { linkHcl, stepHcl } from "../../config/hcl/write/linkHcl.ts";
import type { WriteContext } from "../../config/hcl/write/WriteContext.ts";
import { parseAddress } from "../../config/parseAddress.ts";
import { RULES } from "../../rules/RULES.ts";
import { formatPath, type Path } from "../../values/Path.ts";
import { hasFlag } from "../../values/visitAttributes.ts";
import type { Scene } from "./Scene.ts";

// The script looks for these names in a plan.
const COMPARED = "tfshadow_compared";
const EXPECTED = "tfshadow_expected";

/** Where two builds give different values, outputs make the CLI's plan show it. */
export function comparedOutputs({ finding, faulty, compared }: Scene, context: WriteContext): string[] {
  const node = context.configuration[faulty.target];
  if (!node || !compared || RULES[finding.rule].cliNeeds !== "candidate" || finding.sides?.[1] !== "candidate")
    return [];
  const hidden =
    context.variables.names.length > 0 ||
    Object.keys(context.configuration).length > 1 ||
    hasFlag(context.bind(faulty.target, node).block, "sensitive");
  const object = linkHcl({ ...faulty, path: [] }, context);
  return [...new Set(finding.paths.map((path) => path.split(".")[0] as string))].map((name) => {
    const value: Assignment = ["value", object + stepHcl(name)];
    return hclBlock(`output ${quote(`${COMPARED}_${name}`)}`, hidden ? [value, ["sensitive", "true"]] : [value]);
  });
}

/** A file with an output that says whether the expectations at fault hold. Undefined if the finding is about none. */
export function expectationOutput({ finding, faulty }: Scene, outer: WriteContext): string | undefined {
  const { target: self, instance } = faulty;
  const expect = outer.configuration[self]?.expect;
  if (!expect || RULES[finding.rule].cliShows !== "expectation") return undefined;
  const address = linkHcl({ ...faulty, path: [] }, outer);
  const context = { ...outer, self, instance: { address, index: typeof instance === "number" ? instance : 0 } };
  const conditions = Object.entries(expect).flatMap(([text, expected]) => {
    const path = parseAddress(text) as Path;
    return finding.details.some((one) => one.path === formatPath(path)) ? expectationHcl(path, expected, context) : [];
  });
  if (conditions.length === 0) return undefined;
  return fileOf([hclBlock(`output "${EXPECTED}"`, [["value", revealed(conditions.join(" && "))]])]);
}
