import { mapLeaves, type Input } from "../values/Input.ts";
import type { Value, ValueObject } from "../values/Value.ts";

const MAX_GUESSES = 3;
const MAX_FORMS = 8;
/** Shorter texts turn up in an ID by chance. */
const MIN_PART = 3;
const NAME = /(^|[._])(name|path|key|id|slug|title)$/;
/** In a form, this stands on both sides of an attribute's path. */
const MARK = "\0";

/** The strings of an object by their paths, less its own ID. */
export function textsOf(object: Value): Map<string, string> {
  const texts = new Map<string, string>();
  mapLeaves(object as Input, (leaf, path) => (typeof leaf === "string" && texts.set(path.join("."), leaf), leaf));
  texts.delete("id");
  return texts;
}

/** How the IDs of one type follow from its attributes, such as `NAMESPACE/NAME`, as its creates have shown. */
export class IdForms {
  /** Each with the prefix of the first sequence that showed it, or true once another has. */
  readonly #forms = new Map<string, string | true>();

  learn(planned: Value, id: string, prefix: string): void {
    const texts = [...textsOf(planned)].filter(([, text]) => text.length >= MIN_PART && id.includes(text));
    let parts = [id];
    for (const [path, text] of texts.sort(([a, x], [b, y]) => y.length - x.length || rank(a) - rank(b)))
      parts = parts.flatMap((part, at) =>
        at % 2 ? [part] : part.split(text).flatMap((one, index) => (index > 0 ? [path, one] : [one])),
      );
    const form = parts.join(MARK);
    if (!id.includes(prefix) || form.includes(prefix)) return;
    const first = this.#forms.get(form) ?? prefix;
    // A part that the backend draws at random is never the same in two sequences.
    if (first !== prefix) this.#forms.set(form, true);
    else if (this.#forms.size < MAX_FORMS) this.#forms.set(form, prefix);
  }

  /** The likely IDs of an object that hold the prefix: by the known forms, or else its own names. */
  guess(planned: Value, prefix: string): { ids: string[]; certain: boolean } {
    const texts = textsOf(planned);
    const fill = (form: string): string[] => {
      const parts = form.split(MARK).map((part, at) => (at % 2 ? texts.get(part) : part));
      return parts.includes(undefined) ? [] : [parts.join("")];
    };
    const own = (ids: string[]): string[] =>
      [...new Set(ids)].filter((id) => id.includes(prefix)).slice(0, MAX_GUESSES);
    const known = own([...this.#forms].flatMap(([form, seen]) => (seen === true ? fill(form) : [])));
    if (known.length > 0) return { ids: known, certain: true };
    return { ids: own([...[...this.#forms.keys()].flatMap(fill), ...namesOf(planned)]), certain: false };
  }
}

/** The strings of an object, the likeliest to name it first. */
export function namesOf(object: Value): string[] {
  return [...textsOf(object)].sort(([a], [b]) => rank(a) - rank(b)).map(([, text]) => text);
}

/** True if an object's name lacks a mark, and is in its ID or stands for one. */
export function goesByLiteral(object: ValueObject, mark: string): boolean {
  const [name] = namesOf(object);
  return name !== undefined && !name.includes(mark) && (typeof object.id !== "string" || object.id.includes(name));
}

/** Lower for an attribute that is more likely to name its object. */
function rank(path: string): number {
  return /(^|\.)name$/.test(path) ? 0 : NAME.test(path) ? 1 : 2;
}
