import type { Step } from "../../config/Case.ts";
import type { Node } from "../../config/Configuration.ts";
import { escapeText, fileOf, hclBlock, revealed, type Assignment } from "../../config/hcl/syntax.ts";
import { inputHcl, instancesHcl, isComputed } from "../../config/hcl/write/inputHcl.ts";
import { nodeHcl } from "../../config/hcl/write/nodeHcl.ts";
import type { WriteContext } from "../../config/hcl/write/WriteContext.ts";
import { nameOf } from "../../config/NodeName.ts";
import type { Scene } from "./Scene.ts";
import { ID_FIELD } from "../../terraform/TypeHooks.ts";

type ImportStep = Step & { op: "import" };

/** A node's first object, in HCL. */
export function firstObject(name: string, { count, forEach }: Partial<Node> = {}): string {
  return count !== undefined ? `${name}[0]` : forEach !== undefined ? `values(${name})[0]` : name;
}

/** The user's template for the import IDs of a node's type, or true if it is a function. */
export function importIdOf({ report }: Scene, address: string): string | true | undefined {
  return report.resources.find(({ type }) => type === nameOf(address).type)?.importId;
}

/** A last `$` would escape the interpolation that follows it. */
function literalPart(text: string): string {
  return escapeText(text).replace(/\$$/, "\\u0024");
}

/** The CLI takes no sensitive value as an import ID. */
function idHcl({ id }: ImportStep, given: string | true | undefined, object: string, context: WriteContext): string {
  if (id !== undefined) {
    const text = inputHcl(id, { name: "id", type: "string" }, context);
    return isComputed(id) ? revealed(text) : text;
  }
  if (given === true)
    return revealed(context.variables.use("import_id", "string", "What importId gives for the object"));
  if (given === undefined) return revealed(`${object}.id`);
  const parts = given.split(ID_FIELD).map((part, index) => (index % 2 ? `\${${object}.${part}}` : literalPart(part)));
  return revealed(`"${parts.join("")}"`);
}

/** An `import` block and its resource, which has the config of the node's first object. They stand beside the node. */
export function importHcl(
  scene: Scene,
  step: ImportStep,
  [address, node]: [string, Node],
  context: WriteContext,
): string {
  const [name, to] = [scene.flatName(address), `${nameOf(address).type}.${scene.imported}`];
  const { config, provider, ignoreChanges, count, forEach } = node;
  const twin: Node = { config, provider, ignoreChanges, ...(count !== undefined && { count: 1 }) };
  let target: Assignment[] = [["to", firstObject(to, twin)]];
  if (forEach !== undefined) {
    const all = instancesHcl(forEach, context);
    const first = `{ for key, value in ${all} : key => value if key == sort([for key, _ in ${all} : key])[0] }`;
    twin.forEach = { $hcl: first };
    target = [
      ["for_each", first],
      ["to", `${to}[each.key]`],
    ];
  }
  const id = idHcl(step, importIdOf(scene, address), firstObject(name, node), context);
  const beside = { ...context, configuration: { ...context.configuration, [to]: twin } };
  return fileOf([
    scene.report.validateOnly ? "" : hclBlock("import", [...target, ["id", id]]),
    ...nodeHcl(to, twin, beside),
  ]);
}
