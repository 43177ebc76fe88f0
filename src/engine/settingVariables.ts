import { mapStepInputs, nodesOf, type Case } from "../config/Case.ts";
import { quote } from "../config/hcl/syntax.ts";
import { joinParts, partsOf } from "../config/variables.ts";
import { equal } from "../values/equal.ts";
import { leavesOf, mapLeaves, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { primitiveText } from "../values/primitiveText.ts";
import type { Value } from "../values/Value.ts";
import { hiddenConfig } from "./setUpSides.ts";
import { UNDER_TEST } from "./Testbed.ts";

/** The settings of the provider under test, each by the name of the variable that stands for it in a saved case. */
export function settingVariables(config: InputObject, env: Record<string, string | undefined>): Map<string, string> {
  const variables = new Map<string, string>();
  const hidden = leavesOf(hiddenConfig(config, UNDER_TEST));
  for (const [index, leaf] of leavesOf(config).entries()) {
    const text = primitiveText(leaf as Value);
    if (text) variables.set(String((hidden[index] as InputObject).$variable), text);
  }
  for (const [name, text] of Object.entries(env)) if (text) variables.set(`env_${name.replace(/\W/g, "_")}`, text);
  return variables;
}

/** The case with the value of each variable that `valueOf` knows put in. */
export function withVariables(sequence: Case, valueOf: (name: string) => string | undefined): Case {
  const fillPart = (part: Input): Input =>
    (markerOf(part) === "$variable" ? valueOf(String((part as InputObject).$variable)) : undefined) ?? part;
  const fillSource = (source: string): string =>
    source.replace(/(?<!\$)\$\{var\.(\w+)\}/g, (whole, name: string) => {
      const value = valueOf(name);
      return value === undefined ? whole : `\${${quote(value)}}`;
    });
  const fill = (input: Input): Input =>
    mapLeaves(input, (leaf, path) => {
      if (typeof leaf === "string") return path.at(-1) === "$hcl" ? fillSource(leaf) : leaf;
      return markerOf(leaf) === "$concat" ? joinParts(partsOf(leaf).map(fillPart)) : fillPart(leaf);
    });
  // A node is known by its identity, for its place in a file or as a part of the fixture, so it is filled in place.
  for (const [, node] of nodesOf(sequence)) {
    const filled = fill(node as unknown as Input);
    if (!equal(filled, node)) Object.assign(node, filled);
  }
  return mapStepInputs(sequence, fill);
}
