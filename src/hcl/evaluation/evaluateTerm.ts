import { commonType } from "../../values/concrete.ts";
import { escapeKey } from "../../values/escapeKey.ts";
import { mapObject } from "../../values/mapObject.ts";
import type { Type } from "../../values/Type.ts";
import { hasUnknown, isUnknown, type Typed } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { callFunction } from "../functions/callFunction.ts";
import type { Access, CallTerm, ForTerm, ReferenceTerm, Term } from "../syntax/Term.ts";
import { CannotEvaluate, limited, limitLength, type Budget } from "./Budget.ts";
import { cast, castPresent } from "./cast.ts";
import { iterate } from "./iterate.ts";
import { operate, resultTypeOf } from "./operate.ts";
import { traverse } from "./traverse.ts";
import {
  describe,
  elementsOf,
  isSequence,
  typedBool,
  typedObject,
  typedText,
  typedTuple,
  typedUnknown,
} from "./typed.ts";

/** Making an error costs about this many steps. */
const FAILURE_STEPS = 20;

/** The variables that `for` expressions and `dynamic` blocks have declared. */
export type Iterators = ReadonlyMap<string, Typed>;

/** What an expression can see. */
export interface Surroundings {
  budget: Budget;
  /** What becomes of each literal string. */
  expand?(text: string): string;
  /** The value that a reference starts from, and the steps that are left. */
  resolve(reference: ReferenceTerm, valueOf: (key: Term) => Typed): [Typed, Access[]];
}

/**
 * Works out one expression. A part that fails is noted and becomes an unknown, because its type still counts where
 * its failure does not, as in the branch that a conditional leaves.
 */
class Evaluation {
  failure: ValueError | undefined;
  readonly #surroundings: Surroundings;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  valueOf(term: Term, iterators: Iterators): Typed {
    this.#surroundings.budget.spend(1);
    let type: Type = term.kind === "template" ? "string" : "dynamic";
    if (term.kind === "operation" && term.operator !== "?") type = resultTypeOf(term.operator);
    return this.#orUnknown(type, () => this.#compute(term, iterators));
  }

  #orUnknown(type: Type, compute: () => Typed): Typed {
    try {
      return compute();
    } catch (error) {
      if (!(error instanceof ValueError) || error instanceof CannotEvaluate) throw error;
      this.#surroundings.budget.spend(FAILURE_STEPS);
      this.failure ??= error;
      return typedUnknown(type);
    }
  }

  /** A value and its failure, which is kept from the whole. */
  #attempt(term: Term, iterators: Iterators): [Typed, ValueError | undefined] {
    const inner = new Evaluation(this.#surroundings);
    return [inner.valueOf(term, iterators), inner.failure];
  }

  #compute(term: Term, iterators: Iterators): Typed {
    const { budget, expand, resolve } = this.#surroundings;
    const valueOf = (part: Term): Typed => this.valueOf(part, iterators);
    switch (term.kind) {
      case "literal": {
        const { $value } = term.value;
        if (typeof $value !== "string" || !expand) return term.value;
        return budget.visit({ $type: "string", $value: expand($value) });
      }
      case "reference": {
        const own = iterators.get(term.name);
        const [source, steps] = own ? [own, term.steps] : resolve(term, valueOf);
        return traverse(source, steps, valueOf, budget);
      }
      case "traversal":
        return traverse(valueOf(term.source), term.steps, valueOf, budget);
      case "tuple":
        return limited(typedTuple(term.operands.map(valueOf)));
      case "object": {
        const entries = term.entries.map(([key, value]) => [this.#keyOf(valueOf(key)), valueOf(value)] as const);
        if (entries.some(([key]) => key === undefined)) return typedUnknown();
        return limited(typedObject(Object.fromEntries(entries)));
      }
      case "template": {
        const parts = term.operands.map((part) => castPresent(valueOf(part), "string", "an interpolation").$value);
        if (parts.some(isUnknown)) return typedUnknown("string");
        limitLength(parts.reduce((length: number, part) => length + (part as string).length, 0));
        return budget.visit(typedText((parts as string[]).join("")));
      }
      case "operation":
        if (term.operator === "?") return this.#choose(term.operands, iterators);
        if (term.operator === "&&" || term.operator === "||")
          return this.#connect(term.operator, term.operands, iterators);
        return operate(term.operator, term.operands.map(valueOf), budget);
      case "call":
        return term.name === "try" || term.name === "can"
          ? this.#recover(term, iterators)
          : this.#call(term, iterators);
      case "for":
        return limited(this.#repeat(term, iterators));
    }
  }

  #keyOf(key: Typed): string | undefined {
    const { $value } = this.#surroundings.budget.visit(castPresent(key, "string", "a key"));
    return typeof $value === "string" ? escapeKey($value) : undefined;
  }

  #choose([test, ...branches]: Term[], iterators: Iterators): Typed {
    const results = branches.map((branch) => this.#attempt(branch, iterators));
    const values = results.map(([value]) => this.#surroundings.budget.visit(value));
    const isOpen = values.some(({ $type, $value }) => $type === "dynamic" && $value !== null);
    let type: Type;
    try {
      type = isOpen ? "dynamic" : commonType(values.map(({ $type }) => $type));
    } catch {
      throw new ValueError(`the results of a conditional differ in type: ${values.map(describe).join(" and ")}`);
    }
    return this.#orUnknown(type, () => {
      const { $value } = castPresent(this.valueOf(test as Term, iterators), "bool", "a condition");
      if (isUnknown($value)) return typedUnknown(type);
      const [value, failure] = results[$value ? 0 : 1]!;
      this.failure ??= failure;
      return cast(value, type);
    });
  }

  /** An operand that decides the result makes up for a failure of the other. */
  #connect(operator: "&&" | "||", operands: Term[], iterators: Iterators): Typed {
    const sides = operands.map((operand) => this.#attempt(operand, iterators));
    const values = sides.map(([value]) => cast(value, "bool").$value);
    const deciding = values.findIndex((value) => (value ?? false) === (operator === "||"));
    if (deciding >= 0) {
      this.failure ??= sides[deciding]![1];
      return typedBool(operator === "||");
    }
    this.failure ??= sides[0]![1] ?? sides[1]![1];
    if (values.includes(null)) throw new ValueError(`an operand of ${operator} must not be null`);
    return values.some(isUnknown) ? typedUnknown("bool") : typedBool(operator === "&&");
  }

  #recover({ name, operands }: CallTerm, iterators: Iterators): Typed {
    for (const operand of operands) {
      const [value, failure] = this.#attempt(operand, iterators);
      if (failure) continue;
      if (hasUnknown(this.#surroundings.budget.visit(value).$value))
        return typedUnknown(name === "can" ? "bool" : "dynamic");
      return name === "can" ? typedBool(true) : value;
    }
    if (name === "can") return typedBool(false);
    throw new ValueError("try: every argument failed");
  }

  #call({ name, operands, spread }: CallTerm, iterators: Iterators): Typed {
    const results = operands.map((operand) => this.#attempt(operand, iterators));
    for (const [, failure] of results) if (failure) throw failure;
    let given = results.map(([value]) => value);
    const last = spread && given.pop();
    if (last) {
      if (last.$value === null || !(isSequence(last) || last.$type === "dynamic"))
        throw new ValueError(`${name}: ... needs a list, found ${describe(last)}`);
      if (isUnknown(last.$value)) return typedUnknown();
      given = given.concat(elementsOf(this.#surroundings.budget.visit(last)));
    }
    return limited(callFunction(name, given, this.#surroundings.budget));
  }

  #repeat({ names, collection, key, result, grouped, condition }: ForTerm, outer: Iterators): Typed {
    const pairs = iterate(this.valueOf(collection, outer));
    const [iterators, elements, groups] = [new Map(outer), [] as Typed[], {} as Record<string, Typed[]>];
    let isKnown = pairs !== undefined;
    if (condition && pairs?.length === 0) {
      // Core checks the condition even if there is no element.
      for (const name of names) iterators.set(name, typedUnknown());
      castPresent(this.valueOf(condition, iterators), "bool", "a condition");
    }
    for (const pair of pairs ?? []) {
      for (const [index, name] of names.entries()) iterators.set(name, pair[index + 2 - names.length] as Typed);
      const wanted = condition ? castPresent(this.valueOf(condition, iterators), "bool", "a condition").$value : true;
      if (wanted === false) continue;
      const name = wanted === true && key ? this.#keyOf(this.valueOf(key, iterators)) : "";
      if (wanted !== true || name === undefined) {
        isKnown = false;
        continue;
      }
      const group = key ? (groups[name] ??= []) : elements;
      if (group.push(this.valueOf(result, iterators)) > 1 && key && !grouped)
        throw new ValueError("a for expression gives one key twice; write ... after the value to group them");
    }
    if (!isKnown) return typedUnknown();
    if (!key) return typedTuple(elements);
    return typedObject(mapObject(groups, (group) => (grouped ? typedTuple(group) : (group[0] as Typed))));
  }
}

/** The value of an expression. Throws `ValueError`, whose message shows no value. */
export function evaluateTerm(term: Term, surroundings: Surroundings, iterators: Iterators = new Map()): Typed {
  const evaluation = new Evaluation(surroundings);
  const value = evaluation.valueOf(term, iterators);
  if (evaluation.failure) throw evaluation.failure;
  return value;
}
