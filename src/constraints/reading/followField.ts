import type { ConfigPlace } from "../places.ts";
import type { SchemaPart } from "../SchemaPart.ts";
import { snakeCase } from "../snakeCase.ts";

/** Where a backend's path leads in a schema. */
export interface Followed {
  part: SchemaPart;
  near: ConfigPlace;
  /** The steps that the schema has nothing for. */
  rest: ConfigPlace;
}

/** What the spellings of one name share: `apiGroups`, `api_group` and `APIGroup`. */
export function stem(name: string): string {
  return name
    .toLowerCase()
    .replace(/[_-]/g, "")
    .replace(/ies$/, "y")
    .replace(/(?<=ss|x|ch)es$|(?<!s)s$/, "");
}

/** The attributes and blocks of a part, looking through collections. */
export function fieldsOf(part: SchemaPart): SchemaPart[] {
  return part.isCollection ? fieldsOf(part.element) : part.kind === "object" ? part.members : [];
}

/** The field that a backend means by a name. */
export function fieldLike(part: SchemaPart, name: string): SchemaPart | undefined {
  return part.fieldNamed(snakeCase(name)) ?? fieldsOf(part).find((one) => stem(one.name) === stem(name));
}

/** The steps of a path such as `spec.ports[0].targetPort` or `data[a.b]`. */
export function stepsOf(field: string): ConfigPlace {
  const steps = [...field.matchAll(/\["?(.*?)"?\]|[^.[\]]+/g)].map((match) => match[1] ?? match[0]);
  return steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
}

/** The one field whose name ends in this one, as where the plain name is a word that HCL keeps for itself. */
function fieldEndingIn(part: SchemaPart, name: string): SchemaPart | undefined {
  const found = fieldsOf(part).filter((one) => one.snakeName.endsWith(`_${snakeCase(name)}`));
  return found.length === 1 ? found[0] : undefined;
}

/** Follows a backend's path as far as it goes. The API may have levels that the schema lacks. */
export function followField(part: SchemaPart, steps: ConfigPlace, near: ConfigPlace = []): Followed {
  const [step, ...rest] = steps;
  const here = { part, near, rest: steps };
  if (step === undefined || part.isLeaf) return here;
  if (part.kind === "map") return followField(part.element, rest, [...near, String(step)]);
  if (part.isCollection) {
    const isIndex = typeof step === "number";
    const inner = followField(part.element, isIndex ? rest : steps, [...near, isIndex ? step : 0]);
    return isIndex || inner.part !== part.element ? inner : here;
  }
  const field = typeof step === "string" && (fieldLike(part, step) ?? fieldEndingIn(part, step));
  if (field) return followField(field, rest, [...near, field.key]);
  const skipped = rest.length > 0 ? followField(part, rest, near) : here;
  return skipped.part === part ? here : skipped;
}
