import { defuseLeaf } from "../../constraints/examples/defuse.ts";
import { distinct } from "../../constraints/Facts.ts";
import { roleOf } from "../../constraints/roleOf.ts";
import type { SchemaPart, TypeContext } from "../../constraints/SchemaPart.ts";
import { argumentAt, argumentsOf, type Argument } from "../../repository/argumentsOf.ts";
import type { Manual } from "../../repository/Manual.ts";
import { valuesIn } from "../../repository/valuesIn.ts";
import { cached } from "../../values/cached.ts";
import type { Input } from "../../values/Input.ts";
import { parseNumber } from "../../values/numbers.ts";
import { mayNameObject } from "./mayNameObject.ts";
import { sampleIdsFor } from "./sampleIdsFor.ts";
import { Usages } from "./Usages.ts";

/** Each may cost a try. */
const [MAX_OPTIONS, MAX_GUESSES] = [16, 3];

/** What a page writes where the reader's own value goes. */
const BLANK = /^(\(\w+: )?<[\w -]+>\)?$/;

function asKindOf({ kind }: SchemaPart, value: Input | undefined): Input[] {
  if (value === undefined || value === "" || BLANK.test(String(value))) return [];
  if (kind === "dynamic") return [value];
  return kind === "string" ? [String(value)] : [parseNumber(String(value)) ?? []].flat();
}

function documentedValues(part: SchemaPart, page: Argument[], manual: Manual): Input[] {
  const { backend, validateOnly, name } = part.context;
  const isName = !validateOnly && (part.path === name || roleOf(part).naming);
  if (part.kind === "bool" || (isName && backend)) return [];
  const usages = Usages.of(manual);
  const { options, stated, quoted } = valuesIn(argumentAt(page, part.path.split("."))?.text ?? "");
  // What is listed under a primitive are its values.
  const items = page.filter(({ section }) => section.includes(`\`${part.name}\``)).map((item) => item.name);
  const fitting = (values: (Input | undefined)[]): Input[] =>
    distinct(values.flatMap((value) => asKindOf(part, value)));
  const guesses = (values: (Input | undefined)[]): Input[] =>
    fitting(values)
      .filter((value) => !isName && !(backend && mayNameObject(part, value, usages)))
      .slice(0, MAX_GUESSES);
  const isField = (word: string): boolean =>
    part.chain.some((one) => one.parent?.kind === "object" && one.parent.member(word));
  // "One of `a` or `b` must be set" lists attributes, but a type is often called as the block that goes with it.
  const isOption = (word: string): boolean => !isField(word) || roleOf(part).descriptive;
  const listed = fitting([...options, ...items].filter(isOption)).slice(0, MAX_OPTIONS);
  // The keys of a map are not its attribute's name.
  const used =
    part.parent?.kind === "map" ? [] : usages.of(part).filter(({ isReference }) => validateOnly || !isReference);
  const values = [
    ...listed,
    ...guesses(stated.filter((word) => !isField(word))),
    ...guesses(used.slice(0, 50).map(({ value }) => value)),
    ...fitting(validateOnly ? sampleIdsFor(part, manual) : []),
    ...guesses(listed.length > 0 ? [] : quoted.filter((word) => !isField(word))),
  ];
  return distinct(values.map((value) => defuseLeaf(part, value)));
}

/** What a manual says of the parts of one type. */
export function dictionaryOf(manual: Manual | undefined, type: string): Pick<TypeContext, "described" | "documented"> {
  if (!manual) return {};
  let listed: Argument[] | undefined;
  const values = new WeakMap<SchemaPart, Input[]>();
  const page = (): Argument[] => (listed ??= argumentsOf(manual.pages.get(type) ?? ""));
  return {
    described: ({ path }) => argumentAt(page(), path.split("."))?.text,
    documented: (part) => cached(values, part, () => documentedValues(part, page(), manual)),
  };
}
