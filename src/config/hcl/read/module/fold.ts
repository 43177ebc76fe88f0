import { CannotEvaluate, type Budget } from "../../../../hcl/evaluation/Budget.ts";
import { evaluateTerm } from "../../../../hcl/evaluation/evaluateTerm.ts";
import { literal, mapParts, visitTerms, type Term } from "../../../../hcl/syntax/Term.ts";
import type { Typed } from "../../../../values/Value.ts";
import { ValueError } from "../../../../values/ValueError.ts";
import { UNIQUE } from "../../../unique.ts";
import { FILE_FUNCTIONS } from "./callFileFunction.ts";

/** The functions that pass the placeholder on as they would any prefix, as long as it is in no key and no set. */
const TRANSPARENT = new Set([
  "concat",
  "element",
  "flatten",
  "join",
  "jsonencode",
  "merge",
  "tolist",
  "tomap",
  "tostring",
]);

const [ABSENT, IN_TEXT, IN_ORDER] = [0, 1, 2];
const presences = new WeakMap<object, number>();

/** Whether plain data holds the placeholder, and whether in a key, where it decides the order. */
function presenceIn(data: unknown): number {
  if (typeof data !== "object" || data === null)
    return typeof data === "string" && data.includes(UNIQUE) ? IN_TEXT : ABSENT;
  let presence = presences.get(data);
  if (presence !== undefined) return presence;
  presence = ABSENT;
  for (const [key, one] of Object.entries(data))
    presence = Math.max(presence, key.includes(UNIQUE) ? IN_ORDER : presenceIn(one));
  presences.set(data, presence);
  return presence;
}

function presenceInValue({ $type, $value }: Typed): number {
  const presence = presenceIn($value);
  return presence === IN_TEXT && JSON.stringify($type).includes('["set",') ? IN_ORDER : presence;
}

export function holdsUnique(value: Typed): boolean {
  return presenceIn(value.$value) !== ABSENT;
}

/** True if a term needs nothing of a run, and gives the same with the placeholder as with any prefix. */
function isConstant(root: Term): boolean {
  let [isClosed, presence, isShallow] = [true, ABSENT, true];
  visitTerms(root, (term, declared) => {
    if (term.kind === "literal") presence = Math.max(presence, presenceInValue(term.value));
    if (term.kind === "reference") isClosed &&= declared.includes(term.name);
    if (term.kind === "call") isClosed &&= !FILE_FUNCTIONS.has(term.name);
  });
  if (!isClosed || presence === ABSENT) return isClosed;
  mapParts(root, (part) => ((isShallow &&= part.kind === "literal"), part));
  if (root.kind === "call") return isShallow && presence === IN_TEXT && TRANSPARENT.has(root.name);
  if (root.kind === "traversal" && root.steps.some(({ kind }) => kind === "splat")) return false;
  return isShallow && root.kind !== "operation" && root.kind !== "for";
}

/** The term as a literal if it is constant. Its parts must be folded already. Throws `ValueError` if it fails. */
export function fold(term: Term, budget: Budget): Term {
  if (term.kind === "literal" || !isConstant(term)) return term;
  const resolve = (): never => {
    throw new Error("a constant has no references");
  };
  return literal(evaluateTerm(term, { budget, resolve }));
}

/** Leaves a part that fails as it is, since a conditional or a `try` around it may make up for that. */
export function foldPart(term: Term, budget: Budget): Term {
  try {
    return fold(term, budget);
  } catch (error) {
    if (!(error instanceof ValueError) || error instanceof CannotEvaluate) throw error;
    return term;
  }
}
