import { resolve } from "node:path";
import { within } from "../../values/convert.ts";
import { equal } from "../../values/equal.ts";
import { unescapeKey } from "../../values/escapeKey.ts";
import { isInputObject, toInput, type Input, type InputObject } from "../../values/Input.ts";
import { mapObject } from "../../values/mapObject.ts";
import type { Path } from "../../values/Path.ts";
import { ValueError } from "../../values/ValueError.ts";
import type { Configuration, Node } from "../Configuration.ts";
import { malformed, mapExpressions, type Expression } from "../Expression.ts";
import { refuseMistakes } from "../mistake.ts";
import { nameOf } from "../NodeName.ts";
import { notePlaces, placeOf } from "../placeOf.ts";
import { mistakeIn, type Declaration } from "./Declaration.ts";
import { MAX_STACK_SIZE } from "./Manifest.ts";
import { findNode, wholeReference } from "./wholeReference.ts";

/** A node as its manifest has it, and where in that manifest its fields are. */
interface ManifestNode {
  node: Node;
  declaration: Declaration;
  fieldOf(path: Path): Path;
}

function nodesIn(declaration: Declaration): [string, ManifestNode][] {
  const { address, manifest } = declaration;
  const { kind, spec } = manifest;
  const draft = (node: Node, fieldOf = (path: Path): Path => ["spec", ...path]): ManifestNode => ({
    node,
    declaration,
    fieldOf,
  });
  if (kind === "Provider") return [];
  if (kind === "Output") {
    const { value, sensitive, expect } = spec;
    const node = { config: { value }, sensitive, expect: expect === undefined ? expect : { value: expect } };
    return [[address, draft(node, (path) => ["spec", path[0] === "expect" ? "expect" : "value", ...path.slice(2)])]];
  }
  if (kind === "Module") {
    const inputs = Object.entries(spec.inputs).map(([name, value]): [string, ManifestNode] => [
      `${address}.var.${unescapeKey(name)}`,
      draft({ config: { value } }, (path) => ["spec", "inputs", name, ...path.slice(2)]),
    ]);
    return [...inputs, [address, draft({ config: {} })]];
  }
  const { type: _, ...node } = spec;
  return [[address, draft(node)]];
}

/** An input of a manifest with whole addresses and absolute paths. Throws `ValueError`. */
export function resolveInput(
  input: Input,
  declaration: Declaration,
  reference: (text: string) => string,
  path: Path,
): Input {
  const replace = (expression: Expression): Input => {
    const { kind, argument, path: at } = expression;
    try {
      const problem = malformed(expression);
      if (problem) throw new ValueError(problem);
      if (kind === "$ref") return { $ref: reference(argument as string) };
      if (kind === "$path") return resolve(declaration.directory, argument as string);
      if (kind === "$file") return { $file: resolve(declaration.directory, argument as string) };
    } catch (error) {
      throw error instanceof ValueError ? new ValueError(error.problem, at) : error;
    }
    return { [kind]: mapExpressions(argument, replace, [...at, kind]) };
  };
  return mapExpressions(input, replace, path);
}

/** Manifests have no `$hcl` or `$dynamic`, so a map with such a key is only a map. JSON is HCL, but for templates. */
function quoteMaps(input: Input): Input {
  if (Array.isArray(input)) return input.map(quoteMaps);
  if (!isInputObject(input)) return input;
  if ("$hcl" in input || "$dynamic" in input) return { $hcl: JSON.stringify(input).replace(/([$%])\{/g, "$1$1{") };
  return mapObject(input, quoteMaps);
}

function resolveNode({ node, declaration }: ManifestNode, nodes: Configuration): Node {
  const { dependsOn = [], ...inputs } = node;
  // A module's inputs are written outside it, so references go by the declaration's module.
  const from = { module: declaration.module, count: (node.count ?? 1) as number };
  const resolved = resolveInput(
    quoteMaps(toInput(inputs)),
    declaration,
    (text) => wholeReference(nodes, text, from),
    [],
  ) as InputObject;
  resolved.dependsOn = dependsOn.map((text, index) => {
    const [address, steps] = within("dependsOn", () => within(index, () => findNode(nodes, from.module, text)));
    if (steps.every((step) => typeof step === "number")) return address;
    throw new ValueError(`write ${address}, with no attribute`, ["dependsOn", index]);
  });
  const isSaid = ([name, value]: [string, Input]): boolean =>
    name === "config" || !(equal(value, []) || equal(value, {}));
  return Object.fromEntries(Object.entries(resolved).filter(isSaid)) as unknown as Node;
}

/**
 * The configuration that manifests declare. They may also refer to the `others`. A `$file` is left to be read. Throws a
 * `UsageError` that lists the references which lead nowhere.
 */
export function toConfiguration(declarations: Declaration[], others: Configuration = {}): Configuration {
  const drafts = new Map(declarations.flatMap(nodesIn));
  // The loop also visits the modules that it adds, which only `metadata.module` names.
  for (const [address, { declaration, fieldOf }] of drafts) {
    const { module } = nameOf(address);
    if (module && !drafts.has(module)) drafts.set(module, { node: { config: {} }, declaration, fieldOf });
  }
  const nodes = { ...others, ...Object.fromEntries([...drafts].map(([address, { node }]) => [address, node])) };
  const [configuration, mistakes]: [Configuration, string[]] = [{}, []];
  let instances = 0;
  for (const [address, draft] of drafts) {
    const { node, declaration, fieldOf } = draft;
    if ((instances += (node.count ?? 1) as number) > MAX_STACK_SIZE)
      refuseMistakes([mistakeIn(declaration, [], `a stack may have at most ${MAX_STACK_SIZE} instances`)]);
    if (Object.hasOwn(others, address))
      mistakes.push(
        mistakeIn(declaration, [], `duplicate of ${address}, which is declared at ${placeOf(others[address]!)}`),
      );
    try {
      configuration[address] = resolveNode(draft, nodes);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      mistakes.push(mistakeIn(declaration, fieldOf(error.path), error.problem));
    }
  }
  refuseMistakes(mistakes);
  for (const address in configuration) {
    const { module } = nameOf(address);
    if (module) (configuration[module]!.dependsOn ??= []).push(address);
  }
  notePlaces(configuration, (address, field) => {
    const { declaration, fieldOf } = drafts.get(address) as ManifestNode;
    return field ? mistakeIn(declaration, fieldOf(field), "") : declaration.place();
  });
  return configuration;
}
