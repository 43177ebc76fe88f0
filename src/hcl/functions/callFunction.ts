import { hasUnknown, isUnknown, type Typed } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { CannotEvaluate, type Budget } from "../evaluation/Budget.ts";
import { cast, castPresent } from "../evaluation/cast.ts";
import { kindOf, typedUnknown } from "../evaluation/typed.ts";
import { outsideSubset, SourceError } from "../syntax/SourceError.ts";
import { textOfTerm, type CallTerm } from "../syntax/Term.ts";
import { COLLECTION_FUNCTIONS } from "./COLLECTION_FUNCTIONS.ts";
import { ENCODING_FUNCTIONS } from "./ENCODING_FUNCTIONS.ts";
import type { HclFunction } from "./HclFunction.ts";
import { NUMBER_FUNCTIONS } from "./NUMBER_FUNCTIONS.ts";
import { isPattern, TEXT_FUNCTIONS } from "./TEXT_FUNCTIONS.ts";

const FUNCTIONS = new Map<string, HclFunction>(
  Object.entries({ ...COLLECTION_FUNCTIONS, ...ENCODING_FUNCTIONS, ...NUMBER_FUNCTIONS, ...TEXT_FUNCTIONS }),
);

/** Throws `SourceError` unless the evaluator has the function. */
export function checkCall({ name, operands, spread, line }: CallTerm): void {
  if (name === "replace" && isPattern(textOfTerm(operands[1]) ?? ""))
    throw new SourceError(outsideSubset("replace with a regular expression"), line);
  if (name !== "try" && name !== "can") {
    if (!FUNCTIONS.has(name)) throw new SourceError(outsideSubset(`the function ${name}`), line);
  } else if (spread || (name === "can" && operands.length !== 1))
    throw new SourceError(`${name} takes ${name === "can" ? "one expression" : "expressions"}, without ...`, line);
}

function apply(definition: HclFunction, given: Typed[], budget: Budget): Typed {
  const { parameters, rest, most = rest ? Infinity : parameters.length, takesNull, takesUnknown, looksUp } = definition;
  if (given.length < parameters.length || given.length > most) {
    const bound = given.length > most ? `at most ${most}` : `at least ${parameters.length}`;
    throw new ValueError(`expected ${bound} arguments, found ${given.length}`);
  }
  const converted = given.map((one, index) => {
    if (index > 0 || !looksUp?.includes(kindOf(one))) budget.visit(one);
    const type = parameters[index] ?? rest ?? "dynamic";
    return takesNull ? cast(one, type) : castPresent(one, type, `argument ${index + 1}`);
  });
  const waits = takesUnknown === "inside" ? isUnknown : hasUnknown;
  if (takesUnknown !== "anywhere" && converted.some(({ $value }) => waits($value)))
    return typedUnknown(definition.returns);
  return budget.visit(definition.call(converted));
}

/** Calls a function of the subset. Throws `ValueError`, with the function's name. */
export function callFunction(name: string, given: Typed[], budget: Budget): Typed {
  const definition = FUNCTIONS.get(name);
  if (!definition) throw new CannotEvaluate(outsideSubset(`the function ${name}`));
  try {
    return apply(definition, given, budget);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new (error instanceof CannotEvaluate ? CannotEvaluate : ValueError)(`${name}: ${error.problem}`);
  }
}
