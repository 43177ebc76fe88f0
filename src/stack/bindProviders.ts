import { ValueError } from "../values/ValueError.ts";
import { formatPath, type Path } from "../values/Path.ts";
import { bareType, schemaOf, type ProviderSchema } from "../values/Schema.ts";
import { toConfig } from "../values/toConfig.ts";
import { mistake, refuse } from "./Declaration.ts";
import { expectationMistake } from "./expectations.ts";
import { mapExpressions } from "./expressions.ts";
import type { Graph, Node } from "./Graph.ts";
import { expressionsOf } from "./linkGraph.ts";
import { fieldPath } from "./toNodes.ts";
import type { Input } from "../values/Input.ts";
import { blockOf, typeAt } from "./blockOf.ts";

/** The provider that a node names, or else the one that has its type. Gives the problem if there is no such one. */
function chooseProvider({ type, declaration }: Node, schemas: Map<string, ProviderSchema>): Node["provider"] | string {
  const { provider: named } = declaration.manifest.spec as { provider?: string };
  const all = [...schemas.keys()];
  if (named !== undefined && !schemas.has(named))
    return `missing reference: there is no provider "${named}"; there are: ${all.join(", ") || "none"}`;
  const asked = named === undefined ? all : [named];
  const able = asked.filter((name) => schemaOf(schemas.get(name) as ProviderSchema, type));
  const name = able.length === 1 ? able[0] : able.find((one) => bareType(type).startsWith(`${one}_`));
  if (name !== undefined) return { name, schema: schemas.get(name) as ProviderSchema };
  if (able.length > 1) return `${able.join(" and ")} each have ${type}; choose one with spec.provider`;
  return asked.length === 0
    ? `no provider is declared for ${type}; add a manifest of kind Provider`
    : `there is no type "${type}" in ${asked.join(" or ")}`;
}

/** A config with every expression unknown, as it is when it is validated. */
export function unevaluated(config: Input): Input {
  return mapExpressions(config, () => ({ $unknown: {} }));
}

function check(
  node: Node,
  nodes: Map<string, Node>,
  provisioners: string[],
  complain: (path: Path, problem: string) => void,
): void {
  const block = blockOf(node);
  try {
    toConfig(block, unevaluated(node.config), "plan");
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    complain(["config", ...error.path], error.problem);
  }
  for (const { kind, argument, path } of expressionsOf(node)) {
    const link = kind === "$ref" ? node.links.get(argument as string) : undefined;
    const target = link?.target === "self" ? node : nodes.get(link?.target ?? "");
    if (link && target && !typeAt(blockOf(target), link.path))
      complain(path, `missing reference: ${target.address} has no attribute ${formatPath(link.path)}`);
  }
  for (const [text, expected] of Object.entries(node.expect)) {
    const problem = expectationMistake(block, text, unevaluated(expected));
    if (problem) complain(["expect", text], problem);
  }
  for (const [index, { type }] of node.provisioners.entries()) {
    if (!provisioners.includes(type))
      complain(
        ["provisioners", index, "type"],
        `there is no provisioner "${type}"; there are: ${provisioners.join(", ")}`,
      );
  }
}

/** Gives each node its provider, and holds its config, references and expectations to the schemas. Throws `UsageError`. */
export function bindProviders(graph: Graph, schemas: Map<string, ProviderSchema>, provisioners: string[]): void {
  const mistakes: string[] = [];
  for (const node of graph.filter(({ type }) => type)) {
    const provider = chooseProvider(node, schemas);
    const field = "provider" in node.declaration.manifest.spec ? "provider" : "type";
    if (typeof provider === "string") mistakes.push(mistake(node.declaration, ["spec", field], provider));
    else node.provider = provider;
  }
  refuse(mistakes);
  const nodes = new Map(graph.map((node) => [node.address, node]));
  for (const node of graph) {
    check(node, nodes, provisioners, (path, problem) =>
      mistakes.push(mistake(node.declaration, fieldPath(node, path), problem)),
    );
  }
  refuse(mistakes);
}
