import { parentOf } from "../config/parseAddress.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import type { Path } from "../values/Path.ts";
import type { Declaration } from "./Declaration.ts";
import type { Node } from "./Graph.ts";

function node(declaration: Declaration, kind: Node["kind"], rest: Partial<Node> = {}): Node {
  const { address, module, manifest } = declaration;
  return {
    kind,
    address,
    module,
    name: manifest.metadata.name,
    type: "",
    declaration,
    count: 1,
    config: {},
    expect: {},
    provisioners: [],
    createBeforeDestroy: false,
    links: new Map(),
    dependencies: [],
    ...rest,
  };
}

function nodesOf(declaration: Declaration): Node[] {
  const { kind, spec } = declaration.manifest;
  if (kind === "Provider") return [];
  if (kind === "Output") {
    const expect: Node["expect"] = spec.expect === undefined ? {} : { value: spec.expect };
    return [node(declaration, "value", { config: { value: spec.value }, expect })];
  }
  if (kind === "Module") {
    const module = declaration.address;
    const inputs = Object.entries(spec.inputs).map(([name, value]) =>
      node(declaration, "value", { address: `${module}.var.${unescapeKey(name)}`, module, name, config: { value } }),
    );
    return [...inputs, node(declaration, "module")];
  }
  const { type, count = 1, config, expect } = spec;
  if (kind === "DataSource") return [node(declaration, "data", { type: `data.${type}`, count, config, expect })];
  const { provisioners, createBeforeDestroy = false } = spec;
  return [node(declaration, "resource", { type, count, config, expect, provisioners, createBeforeDestroy })];
}

/** The nodes of a stack by address, with no edges yet but those from each module to its members. */
export function toNodes(declarations: Declaration[]): Map<string, Node> {
  const nodes = new Map(declarations.flatMap(nodesOf).map((one) => [one.address, one]));
  // The loop also visits the modules that it adds, which only `metadata.module` names.
  for (const { module, address, declaration } of nodes.values()) {
    if (!module) continue;
    if (!nodes.has(module))
      nodes.set(module, node(declaration, "module", { address: module, module: parentOf(module) }));
    nodes.get(module)?.dependencies.push(address);
  }
  return nodes;
}

/** Where in its manifest a field of a node is written. `path` starts with `config`, `expect` or `provisioners`. */
export function fieldPath({ kind, name, declaration }: Node, path: Path): Path {
  if (kind !== "value") return ["spec", ...path];
  const field = declaration.manifest.kind === "Module" ? ["inputs", name] : [path[0] === "expect" ? "expect" : "value"];
  return ["spec", ...field, ...path.slice(2)];
}
