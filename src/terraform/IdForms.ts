import type { Lead } from "../driver/Keeper.ts";
import { mapLeaves, type Input } from "../values/Input.ts";
import type { Value, ValueObject } from "../values/Value.ts";

const MAX_GUESSES = 3;
const MAX_FORMS = 8;
/** Shorter texts turn up in an ID by chance. */
const MIN_PART = 3;
const NAME = /(^|[._])(name|path|key|id|slug|title)$/;
/** In a form, this stands on both sides of an attribute's path. */
const MARK = "\0";

const ENCODINGS = ["base64", "base64url", "hex"] as const;

export const encodeId = (text: string, encoding: Lead["encoding"]): string =>
  encoding ? Buffer.from(text).toString(encoding) : text;
export const decodeId = (id: string, encoding: Lead["encoding"]): string =>
  encoding ? Buffer.from(id, encoding).toString() : id;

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
  /** The encodings that fit every ID so far. */
  #encodings: Lead["encoding"][] = [undefined, ...ENCODINGS];

  learn(planned: Value, given: string, prefix: string): void {
    const fitting = this.#encodings.filter((one) => {
      const text = decodeId(given, one);
      return text.includes(prefix) && encodeId(text, one) === given;
    });
    if (fitting.length === 0) return;
    this.#encodings = fitting;
    const id = decodeId(given, fitting[0]);
    const texts = [...textsOf(planned)].filter(([, text]) => text.length >= MIN_PART && id.includes(text));
    let parts = [id];
    for (const [path, text] of texts.sort(([a, x], [b, y]) => y.length - x.length || rank(a) - rank(b)))
      parts = parts.flatMap((part, at) =>
        at % 2 ? [part] : part.split(text).flatMap((one, index) => (index > 0 ? [path, one] : [one])),
      );
    const form = parts.join(MARK);
    if (form.includes(prefix)) return;
    const first = this.#forms.get(form) ?? prefix;
    // A part that the backend draws at random is never the same in two sequences.
    if (first !== prefix) this.#forms.set(form, true);
    else if (this.#forms.size < MAX_FORMS) this.#forms.set(form, prefix);
  }

  /** The likely IDs of an object that hold the prefix: by the known forms, or else its own names. */
  guess(planned: Value, prefix: string): Pick<Lead, "ids" | "certain" | "encoding"> {
    const texts = textsOf(planned);
    const fill = (form: string): string[] => {
      const parts = form.split(MARK).map((part, at) => (at % 2 ? texts.get(part) : part));
      return parts.includes(undefined) ? [] : [parts.join("")];
    };
    const own = (ids: string[]): string[] =>
      [...new Set(ids)].filter((id) => id.includes(prefix)).slice(0, MAX_GUESSES);
    const known = own([...this.#forms].flatMap(([form, seen]) => (seen === true ? fill(form) : [])));
    const [encoding] = this.#encodings;
    if (known.length > 0) return { ids: known, encoding, certain: true };
    return { ids: own([...[...this.#forms.keys()].flatMap(fill), ...namesOf(planned)]), encoding, certain: false };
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
