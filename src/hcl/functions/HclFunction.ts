import { formatType, type Type } from "../../values/Type.ts";
import { isNumber, type Typed, type Value } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { typedBool, typedText } from "../evaluation/typed.ts";

export const TEXTS: Type = ["list", "string"];

/** A pure function. Its arguments come converted to its parameters' types. */
export interface HclFunction {
  parameters: Type[];
  /** The type of any further arguments. */
  rest?: Type;
  /** The most arguments that it takes, if `rest` has a bound. */
  most?: number;
  /** The type of its result while that is unknown. Default: `dynamic`. */
  returns?: Type;
  takesNull?: boolean;
  /** Whether it is called with unknowns `inside` its arguments, or even in their place. By default it is not. */
  takesUnknown?: "inside" | "anywhere";
  /** The kinds of first argument that it does not pass over, so that their size costs nothing. */
  looksUp?: string[];
  call(given: Typed[]): Typed;
}

/** A function of so many strings. */
export function ofTexts(
  count: number,
  returns: "string" | "bool",
  call: (...texts: string[]) => string | boolean,
): HclFunction {
  return {
    parameters: Array.from({ length: count }, () => "string"),
    returns,
    call(given) {
      const result = call(...given.map(({ $value }) => $value as string));
      return typeof result === "string" ? typedText(result) : typedBool(result);
    },
  };
}

export function integerOf({ $value }: Typed): number {
  if (Number.isInteger($value)) return $value as number;
  throw new ValueError(
    `expected a whole number${isNumber($value) && typeof $value !== "number" ? " of at most 15 digits" : ""}`,
  );
}

export function textsOf({ $value }: Typed): string[] {
  if (($value as Value[]).includes(null)) throw new ValueError(`expected ${formatType(TEXTS)} without null`);
  return $value as string[];
}

export function typedTexts(texts: string[]): Typed {
  return { $type: TEXTS, $value: texts.map((text) => text.normalize()) };
}
