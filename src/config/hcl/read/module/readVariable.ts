import { entriesOf } from "../../../../hcl/evaluation/typed.ts";
import { cast } from "../../../../hcl/evaluation/cast.ts";
import { elementsOf, isKeyed, isSequence, typedObject, typedTuple } from "../../../../hcl/evaluation/typed.ts";
import type { SourceBlock } from "../../../../hcl/syntax/parseBody.ts";
import { atLine } from "../../../../hcl/syntax/SourceError.ts";
import { literal, textOfTerm, type Term } from "../../../../hcl/syntax/Term.ts";
import { escapeKey } from "../../../../values/escapeKey.ts";
import { mapObject } from "../../../../values/mapObject.ts";
import { memberType, type ObjectType, type Type } from "../../../../values/Type.ts";
import type { Typed } from "../../../../values/Value.ts";
import { ValueError } from "../../../../values/ValueError.ts";
import type { BodyReader } from "./BodyReader.ts";

const NULL: Typed = { $type: "dynamic", $value: null };
const WORDS = new Map<string, Type>([
  ["string", "string"],
  ["number", "number"],
  ["bool", "bool"],
  ["any", "dynamic"],
  ["list", ["list", "dynamic"]],
  ["map", ["map", "dynamic"]],
]);

/** For each object type, the defaults of its optional attributes. */
const optionals = new WeakMap<ObjectType, Record<string, Typed>>();

function toType(term: Term, constant: (term: Term) => Typed): Type {
  const word = term.kind === "reference" && term.steps.length === 0 && WORDS.get(term.name);
  if (word) return word;
  const [name, inner] = term.kind === "call" && term.operands.length === 1 ? [term.name, term.operands[0]!] : [];
  if (inner && (name === "list" || name === "set" || name === "map")) return [name, toType(inner, constant)];
  if (name === "tuple" && inner?.kind === "tuple") return [name, inner.operands.map((one) => toType(one, constant))];
  if (name !== "object" || inner?.kind !== "object") throw new ValueError("this is not a type");
  const [attributes, defaults] = [{} as Record<string, Type>, {} as Record<string, Typed>];
  for (const [key, value] of inner.entries) {
    const attribute = escapeKey(textOfTerm(key) ?? "");
    const [wrapped, fallback] = value.kind === "call" && value.name === "optional" ? value.operands : [];
    attributes[attribute] = toType(wrapped ?? value, constant);
    if (wrapped) defaults[attribute] = fallback ? constant(fallback) : NULL;
  }
  const type: ObjectType = ["object", attributes];
  optionals.set(type, defaults);
  return type;
}

function withOptionals(value: Typed, type: Type): Typed {
  const isAlike = isKeyed({ $type: type }) ? isKeyed(value) : isSequence(value);
  if (typeof type === "string" || type[1] === "dynamic" || value.$value === null || !isAlike) return value;
  const filled = (one: Typed, key: string | number): Typed => withOptionals(one, memberType(type, key) ?? "dynamic");
  if (isSequence(value)) return typedTuple(elementsOf(value).map(filled));
  const members: Record<string, Typed> = Object.fromEntries(entriesOf(value));
  for (const [name, fallback] of Object.entries((type[0] === "object" && optionals.get(type)) || {}))
    if ((members[name] ?? NULL).$value === null) members[name] = fallback;
  return typedObject(mapObject(members, filled));
}

/** The string in `TF_VAR_NAME` as a value of the type. A collection is written as JSON there. */
function fromEnvironment(name: string, type: Type, line: number): Term {
  const call = (callee: string, operand: Term): Term => ({ kind: "call", name: callee, operands: [operand], line });
  const text: Term = { kind: "reference", name: "var", steps: [{ kind: "attribute", name }], line };
  if (typeof type === "string") return type === "string" || type === "dynamic" ? text : call(`to${type}`, text);
  const decoded = call("jsondecode", text);
  return type[0] === "tuple" || type[0] === "object" ? decoded : call(`to${type[0]}`, decoded);
}

export function isSetOutside({ labels }: SourceBlock): boolean {
  return process.env[`TF_VAR_${labels[0]}`] !== undefined;
}

/** What `var.NAME` stands for: the default, unless there is none or the environment has a value. */
export function readVariable(block: SourceBlock, reader: BodyReader, isSet: boolean): Term {
  const [written, fallback] = [block.attributes.get("type"), block.attributes.get("default")];
  const constant = (term: Term): Typed => reader.constant({ term, line: (written ?? block).line }, "a default");
  const type = written ? atLine(written.line, () => toType(written.term, constant)) : "dynamic";
  if (!fallback || isSet) return fromEnvironment(block.labels[0]!, type, block.line);
  const value = reader.constant(fallback, "a default");
  return atLine(fallback.line, () => literal(cast(withOptionals(value, type), type)));
}
