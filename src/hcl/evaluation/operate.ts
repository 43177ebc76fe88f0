import { equal } from "../../values/equal.ts";
import { compareNumbers } from "../../values/numbers.ts";
import { hasDynamic } from "../../values/Type.ts";
import { hasUnknown, isUnknown, type BigNumber, type Typed } from "../../values/Value.ts";
import type { Budget } from "./Budget.ts";
import { calculate } from "./calculate.ts";
import { castPresent } from "./cast.ts";
import { elementsOf, entriesOf, kindOf, typedBool, typedUnknown } from "./typed.ts";

/** What one operation on long numbers costs, in steps. */
const LONG_ARITHMETIC = 200;

const ORDERS: Record<string, number[]> = { "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1] };

export function resultTypeOf(operator: string): "number" | "bool" {
  return "+-*/%".includes(operator) ? "number" : "bool";
}

/** HCL's `==`, which converts nothing. Undefined while unknowns leave it open. */
export function areEqual(a: Typed, b: Typed): boolean | undefined {
  const isOpen = (one: Typed): boolean => hasDynamic(one.$type) && hasUnknown(one.$value);
  if (a.$value === null || b.$value === null)
    return isUnknown(a.$value) || isUnknown(b.$value) ? undefined : a.$value === b.$value;
  if (isUnknown(a.$value) && isUnknown(b.$value)) return undefined;
  if (isOpen(a) || isOpen(b))
    return a.$type === "dynamic" || b.$type === "dynamic" || kindOf(a) === kindOf(b) ? undefined : false;
  if (!equal(a.$type, b.$type)) return false;
  if (!hasUnknown(a.$value) && !hasUnknown(b.$value)) return equal(a.$value, b.$value);
  if (isUnknown(a.$value) || isUnknown(b.$value) || kindOf(a) === "set") return undefined;
  const keysOf = (one: Typed): unknown[] => entriesOf(one).map(([key]) => key);
  if (!equal(keysOf(a), keysOf(b))) return false;
  const others = elementsOf(b);
  for (const [index, element] of elementsOf(a).entries()) {
    const same = areEqual(element, others[index] as Typed);
    if (same !== true) return same;
  }
  return true;
}

/** Applies an operator that needs all its operands. */
export function operate(operator: string, operands: Typed[], budget: Budget): Typed {
  for (const operand of operands) budget.visit(operand);
  if (operator === "==" || operator === "!=") {
    const same = areEqual(operands[0] as Typed, operands[1] as Typed);
    return same === undefined ? typedUnknown("bool") : typedBool(same === (operator === "=="));
  }
  const type = operator === "!" ? "bool" : "number";
  const values = operands.map((operand) => castPresent(operand, type, `an operand of ${operator}`).$value);
  if (values.some(isUnknown)) return typedUnknown(resultTypeOf(operator));
  if (operator === "!") return typedBool(!values[0]);
  const [a, b] = (values.length === 1 ? [0, ...values] : values) as [number | BigNumber, number | BigNumber];
  const order = ORDERS[operator];
  if (order) return typedBool(order.includes(compareNumbers(a, b)));
  return { $type: "number", $value: calculate(operator, a, b, () => budget.spend(LONG_ARITHMETIC)) };
}
