import Big from "big.js";
import { numberText } from "../../values/numbers.ts";
import { isNumber, type BigNumber, type Typed } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { CannotEvaluate, limitLength } from "../evaluation/Budget.ts";
import { fractionOf, rounded } from "../evaluation/calculate.ts";
import { cast, castPresent } from "../evaluation/cast.ts";
import { outsideSubset } from "../syntax/SourceError.ts";
import { graphemes } from "./graphemes.ts";
import { toJson } from "./toJson.ts";

const VERB = /%(?:%|([-+0 #]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-zA-Z])?)/g;
const MAX_PRECISION = 100;

/** A number as `%v` has it: with an exponent if it is large or small. */
function general(number: number | BigNumber): string {
  const exact = new Big(numberText(number));
  return exact.e < -4 || exact.e >= 6 ? exact.toExponential().replace(/(?<=e.)\d$/, "0$&") : exact.toFixed();
}

function digitsOf(letter: string, value: Typed, precision: number | undefined): string {
  const number = cast(value, "number").$value as number | BigNumber;
  const text = numberText(number);
  const [top, bottom] = fractionOf(number);
  const sign = text.startsWith("-") ? "-" : "";
  const positive = sign ? -top : top;
  if (letter === "f") {
    const decimals = precision ?? 6;
    return sign + new Big(`${rounded([positive * 10n ** BigInt(decimals), bottom])}e-${decimals}`).toFixed(decimals);
  }
  if (text.includes(".")) throw new ValueError(`%${letter} takes a whole number`);
  return sign + (positive / bottom).toString(letter === "x" ? 16 : 10);
}

function textOf(letter: string, value: Typed, precision: number | undefined): string {
  const { $value } = value;
  if (letter === "v") return typeof $value === "string" ? $value : isNumber($value) ? general($value) : toJson(value);
  if (letter === "t") return String(cast(value, "bool").$value === true);
  const whole = cast(value, "string").$value as string;
  const text = precision ? graphemes(whole).slice(0, precision).join("") : whole;
  return letter === "q" ? toJson({ $type: "string", $value: text }) : text;
}

function formatOne(letter: string, flags: string, width: number, precision: number | undefined, value: Typed): string {
  if (!/[vtbdoxXeEfgGsq]/.test(letter)) throw new ValueError("the format has a verb that does not exist");
  const isKnown = /[vtsqdxf]/.test(letter) && !/[ #]/.test(flags);
  if (!isKnown || (precision ?? 0) > (/[dx]/.test(letter) ? 0 : MAX_PRECISION))
    throw new CannotEvaluate(outsideSubset(`this form of %${letter}`));
  if (letter !== "v") castPresent(value, "dynamic", `the value for %${letter}`);
  const isNumeric = /[dxf]/.test(letter);
  let text = (isNumeric ? digitsOf : textOf)(letter, value, precision);
  if (isNumeric && flags.includes("+") && !text.startsWith("-")) text = `+${text}`;
  const missing = width && letter !== "t" ? Math.max(0, width - graphemes(text).length) : 0;
  const isLeft = flags.includes("-");
  const padding = (flags.includes("0") && !(isNumeric && isLeft) ? "0" : " ").repeat(missing);
  if (isLeft) return text + padding;
  return isNumeric && flags.includes("0") ? text.replace(/^[-+]?/, (sign) => sign + padding) : padding + text;
}

/** HCL's `format`, with the verbs `%s %q %v %t %d %x %f`. */
export function format(pattern: string, values: Typed[]): string {
  let [next, used, length] = [0, 0, 0];
  const text = pattern.replace(VERB, (verb, ...groups: (string | undefined)[]) => {
    if (verb === "%%") return "%";
    const [flags = "", width = "0", precision, position, letter = "?"] = groups;
    next = position ? Number(position) : next + 1;
    used = Math.max(used, next);
    const value = values[next - 1];
    if (!value) throw new ValueError("the format has more verbs than there are values");
    limitLength(length + Number(width));
    const part = formatOne(
      letter,
      flags,
      Number(width),
      precision === undefined ? undefined : Number(precision),
      value,
    );
    limitLength((length += part.length));
    return part;
  });
  if (used < values.length) throw new ValueError("there are more values than the format has verbs");
  return text;
}
