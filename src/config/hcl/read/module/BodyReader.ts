import { BLOCK_STEPS } from "../../../../hcl/evaluation/Budget.ts";
import { cast } from "../../../../hcl/evaluation/cast.ts";
import { iterate } from "../../../../hcl/evaluation/iterate.ts";
import { typedObject } from "../../../../hcl/evaluation/typed.ts";
import type { SourceAttribute, SourceBlock, SourceBody } from "../../../../hcl/syntax/parseBody.ts";
import { atLine, outsideSubset, SourceError } from "../../../../hcl/syntax/SourceError.ts";
import { literal, type Term } from "../../../../hcl/syntax/Term.ts";
import { escapeKey } from "../../../../values/escapeKey.ts";
import type { Input, InputObject } from "../../../../values/Input.ts";
import { formatPath, stepKey, type Path } from "../../../../values/Path.ts";
import type { Type } from "../../../../values/Type.ts";
import type { Typed } from "../../../../values/Value.ts";
import { expressionsIn } from "../../../Expression.ts";
import { parseLink } from "../../../Link.ts";
import { holdsUnique } from "./fold.ts";
import { declare, type Names, type Site } from "./Names.ts";
import { termToInput } from "./termToInput.ts";

/** Throws `SourceError` if a block holds any attribute or block but these. */
export function allowOnly({ type, attributes, blocks }: SourceBlock, allowed: string[]): void {
  const items = [...attributes, ...blocks.map((block) => [block.type, block] as const)];
  for (const [name, { line }] of items)
    if (!allowed.includes(name)) throw new SourceError(outsideSubset(`${name} in a ${type} block`), line);
}

function fieldKey(field: Path): string {
  return formatPath(field.map(stepKey));
}

/** Turns the attributes and blocks of one declaration into inputs, and remembers the line of each. */
export class BodyReader {
  readonly names: Names;
  readonly site: Site;
  readonly #lines: Map<string, number>;

  constructor(names: Names, site: Site, lines = new Map<string, number>()) {
    this.names = names;
    this.site = site;
    this.#lines = lines;
  }

  /** A reader for a part in which more names are declared. */
  declaring(names: string[], value?: Term): BodyReader {
    return new BodyReader(this.names, declare(this.site, names, value), this.#lines);
  }

  noteLine(field: Path, line: number): void {
    this.#lines.set(fieldKey(field), line);
  }

  /** The file and line of a field, or of the nearest thing that holds it. */
  placeOf(field: Path): string {
    const line = this.#lines.get(fieldKey(field));
    return line || field.length === 0 ? `${this.site.file}:${line}` : this.placeOf(field.slice(0, -1));
  }

  resolve({ term, line }: SourceAttribute): Term {
    return atLine(line, () => this.names.resolve(term, this.site));
  }

  constant(attribute: SourceAttribute, what: string, type: Type = "dynamic"): Typed {
    const term = this.resolve(attribute);
    if (term.kind !== "literal") throw new SourceError(`${what} must be a constant`, attribute.line);
    return atLine(attribute.line, () => cast(term.value, type));
  }

  input(attribute: SourceAttribute, field: Path, resolved = this.resolve(attribute)): Input {
    this.noteLine(field, attribute.line);
    const input = atLine(attribute.line, () => termToInput(resolved, this.names, this.site));
    // An example is never linked as a whole, which is when an address that is not valid would be refused.
    for (const { kind, argument } of this.names.asExample ? expressionsIn(input) : [])
      if (kind === "$ref") parseLink(String(argument));
    return input;
  }

  /** The body as a config, without the attributes and blocks that are `reserved` for core. */
  config({ attributes, blocks }: SourceBody, field: Path, reserved: string[] = []): InputObject {
    const config: InputObject = {};
    for (const [name, attribute] of attributes)
      if (!reserved.includes(name))
        this.names.salvage(() => (config[escapeKey(name)] = this.input(attribute, [...field, escapeKey(name)])));
    for (const block of blocks.filter(({ type }) => !reserved.includes(type)))
      this.names.salvage(() => this.#addBlock(block, config, field, attributes));
    return config;
  }

  #addBlock(block: SourceBlock, config: InputObject, field: Path, attributes: SourceBody["attributes"]): void {
    const { type, labels, line } = block;
    if (labels.length > 1 || (type === "dynamic" && labels.length === 0))
      throw new SourceError(
        `${type} has ${labels.length} labels, where one is ${labels[0] ? "allowed" : "needed"}`,
        line,
      );
    const [name = type, label] = type === "dynamic" ? labels : [type, ...labels];
    const at = [...field, escapeKey(name)];
    if (!(escapeKey(name) in config)) this.noteLine(at, line);
    const siblings = (config[escapeKey(name)] ??= label === undefined ? [] : {});
    if (attributes.has(name) || Array.isArray(siblings) !== (label === undefined))
      throw new SourceError(`${name} is written both as this block and in another form`, line);
    if (label !== undefined) {
      if (escapeKey(label) in (siblings as InputObject))
        throw new SourceError(`two ${name} blocks have one label`, line);
      (siblings as InputObject)[escapeKey(label)] = this.#block(block, [...at, escapeKey(label)]);
    } else if (type === "dynamic") this.#addDynamic(block, siblings as Input[], at);
    else (siblings as Input[]).push(this.#block(block, [...at, (siblings as Input[]).length]));
  }

  #block(block: SourceBlock, field: Path): InputObject {
    this.noteLine(field, block.line);
    return this.config(block, field);
  }

  /** Adds the blocks themselves if the collection is constant, and otherwise a `$dynamic`. */
  #addDynamic(block: SourceBlock, siblings: Input[], field: Path): void {
    allowOnly(block, ["for_each", "iterator", "content"]);
    const [forEach, named, [content, ...more]] = [
      block.attributes.get("for_each"),
      block.attributes.get("iterator")?.term,
      block.blocks,
    ];
    if (!forEach || !content || more.length > 0)
      throw new SourceError("a dynamic block needs for_each and one content block", block.line);
    if (named && (named.kind !== "reference" || named.steps.length > 0))
      throw new SourceError("iterator takes a bare name", block.line);
    const iterator = named?.name ?? block.labels[0]!;
    const collection = this.resolve(forEach);
    if (collection.kind !== "literal" || holdsUnique(collection.value)) {
      const at = [...field, siblings.length, "$dynamic"];
      const each = this.input(forEach, [...at, "forEach"], collection);
      const body = this.declaring([iterator]).#block(content, [...at, "content"]);
      siblings.push({ $dynamic: { forEach: each, iterator, content: body } });
      return;
    }
    atLine(forEach.line, () => {
      for (const [key, value] of iterate(collection.value) ?? []) {
        this.names.budget.spend(BLOCK_STEPS);
        const reader = this.declaring([iterator], literal(typedObject({ key, value })));
        siblings.push(reader.#block(content, [...field, siblings.length]));
      }
    });
  }
}
