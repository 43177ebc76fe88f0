import { addressOf } from "../../../../hcl/syntax/addressOf.ts";
import type { SourceAttribute, SourceBlock } from "../../../../hcl/syntax/parseBody.ts";
import { parseTerm } from "../../../../hcl/syntax/parseTerm.ts";
import { atLine, outsideSubset, SourceError } from "../../../../hcl/syntax/SourceError.ts";
import { literal, textOfTerm, type ReferenceTerm, type Term } from "../../../../hcl/syntax/Term.ts";
import type { Input } from "../../../../values/Input.ts";
import type { Node } from "../../../Configuration.ts";
import { expressionsIn } from "../../../Expression.ts";
import { allowOnly, type BodyReader } from "./BodyReader.ts";
import { addressText } from "./termToInput.ts";

const RESERVED = ["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"];
const LIFECYCLE = ["create_before_destroy", "prevent_destroy", "ignore_changes", "replace_triggered_by"];

/** A reference that is read and not evaluated. Old configurations put it in quotes. */
function bareReference(term: Term, { line }: SourceAttribute, name: string): ReferenceTerm {
  const text = textOfTerm(term);
  const found = text && /^[\w.-]+$/.test(text) ? atLine(line, () => parseTerm(text)) : term;
  if (found.kind !== "reference") throw new SourceError(`${name} takes only plain references`, line);
  return { ...found, line };
}

function bareReferences(attribute: SourceAttribute, name: string): ReferenceTerm[] {
  if (attribute.term.kind !== "tuple") throw new SourceError(`${name} takes a list in brackets`, attribute.line);
  return attribute.term.operands.map((term) => bareReference(term, attribute, name));
}

function fixedText({ name, steps, line }: ReferenceTerm, what: string): string {
  const [address, rest] = (what === "replace_triggered_by" && addressOf({ kind: "reference", name, steps, line })) || [
    name,
    steps,
  ];
  const text = addressText(address, rest, address !== name);
  if (text === undefined) throw new SourceError(outsideSubset(`an index that is worked out, in ${what},`), line);
  return text;
}

/** The nodes among some references. A variable or a constant needs no waiting for. */
function nodesAmong(references: ReferenceTerm[], { names, site }: BodyReader): string[] {
  return references.flatMap((reference) => {
    const address = addressOf(reference)?.[0] ?? reference.name;
    if (names.values.has(address)) return [];
    if (!names.nodes.has(address)) names.noteUnresolved(address, site, reference.line);
    return [address];
  });
}

function readDependsOn({ attributes }: SourceBlock, reader: BodyReader): Partial<Node> {
  const attribute = attributes.get("depends_on");
  if (!attribute) return {};
  reader.noteLine(["dependsOn"], attribute.line);
  return { dependsOn: [...new Set(nodesAmong(bareReferences(attribute, "depends_on"), reader))] };
}

function readLifecycle(block: SourceBlock, reader: BodyReader): Partial<Node> {
  allowOnly(block, LIFECYCLE);
  const [first, , ignored, triggers] = LIFECYCLE.map((name) => block.attributes.get(name));
  const node: Partial<Node> = {};
  if (first && reader.constant(first, "create_before_destroy", "bool").$value) node.createBeforeDestroy = true;
  if (ignored) {
    const isAll = ignored.term.kind === "reference" && ignored.term.name === "all";
    node.ignoreChanges = isAll
      ? "all"
      : bareReferences(ignored, "ignore_changes").map((path) => fixedText(path, "ignore_changes"));
    reader.noteLine(["ignoreChanges"], ignored.line);
  }
  if (triggers) {
    const references = bareReferences(triggers, "replace_triggered_by");
    nodesAmong(references, reader);
    node.replaceTriggeredBy = references.map((reference) => fixedText(reference, "replace_triggered_by"));
    reader.noteLine(["replaceTriggeredBy"], triggers.line);
  }
  return node;
}

function readProvisioner(block: SourceBlock, index: number, reader: BodyReader): NonNullable<Node["provisioners"]>[0] {
  const { type, labels, line } = block;
  if (type !== "provisioner" || labels.join() !== "local-exec")
    throw new SourceError(outsideSubset([type, ...labels.map((label) => `"${label}"`)].join(" ")), line);
  allowOnly(block, ["command", "environment"]);
  reader.noteLine(["provisioners", index], line);
  const config = reader.declaring(["self"]).config(block, ["provisioners", index, "config"]);
  if (expressionsIn(config.command ?? null).length > 0)
    throw new SourceError(
      'a command must be constant, so that no value is run as shell text; pass values in environment, as in command = "echo $ID" with environment = { ID = self.id }',
      block.attributes.get("command")!.line,
    );
  return { type: "local-exec", config };
}

/** A `resource`, `data` or `ephemeral` block. `aliases` are the `NAME.ALIAS` of the module's provider blocks. */
export function readResource(block: SourceBlock, outer: BodyReader, aliases: Set<string>): Node {
  const [count, forEach, provider] = RESERVED.map((name) => block.attributes.get(name));
  if (count && forEach) throw new SourceError("count and for_each exclude each other", forEach.line);
  const reader = outer.declaring(count ? ["count.index"] : forEach ? ["each.key", "each.value"] : []);
  const { names } = reader;
  const node: Node = {
    config: reader.config(block, ["config"], RESERVED),
    ...names.salvage(() => readDependsOn(block, reader)),
  };
  if (count) names.salvage(() => (node.count = readCount(count, outer)));
  if (forEach) names.salvage(() => (node.forEach = outer.input(forEach, ["forEach"])));
  if (provider)
    names.salvage(() => {
      node.provider = fixedText(bareReference(provider.term, provider, "provider"), "provider");
      reader.noteLine(["provider"], provider.line);
      if (node.provider.includes(".") && !aliases.has(node.provider))
        names.noteUnresolved(`provider.${node.provider}`, reader.site, provider.line);
    });
  return { ...node, ...names.salvage(() => readReservedBlocks(block, reader)) };
}

function readCount(count: SourceAttribute, reader: BodyReader): Input {
  const term = reader.resolve(count);
  return reader.input(
    count,
    ["count"],
    term.kind === "literal" ? literal(reader.constant(count, "count", "number")) : term,
  );
}

function readReservedBlocks(block: SourceBlock, reader: BodyReader): Partial<Node> {
  const reserved = block.blocks.filter(({ type }) => RESERVED.includes(type));
  const [lifecycle, second] = reserved.filter(({ type }) => type === "lifecycle");
  if (second) throw new SourceError("there is a lifecycle block already", second.line);
  const provisioners = reserved
    .filter((one) => one !== lifecycle)
    .map((one, index) => readProvisioner(one, index, reader));
  return {
    ...(lifecycle && readLifecycle(lifecycle, reader)),
    ...(provisioners.length > 0 && { provisioners }),
  };
}

export function readOutput(block: SourceBlock, reader: BodyReader): Node {
  allowOnly(block, ["value", "description", "sensitive", "depends_on"]);
  const [value, sensitive] = [block.attributes.get("value"), block.attributes.get("sensitive")];
  if (!value) throw new SourceError("an output needs a value", block.line);
  return {
    config: { value: reader.input(value, ["config", "value"]) },
    ...readDependsOn(block, reader),
    ...(sensitive && reader.constant(sensitive, "sensitive", "bool").$value === true && { sensitive: true }),
  };
}
