import type { Diagnostic } from "../provider/Reply.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { numberText } from "../values/numbers.ts";
import { stepKey, type Path } from "../values/Path.ts";
import { isNumber } from "../values/Value.ts";
import { structureOf } from "./inside.ts";
import { filledIn, getAt, isReference, startsWith, type ConfigPlace, type Filled } from "./places.ts";
import { followField, stepsOf, type Followed } from "./reading/followField.ts";
import { mentionsIn } from "./reading/mentionsIn.ts";
import { splitDiagnostic, wholeText, type Complaint } from "./reading/splitDiagnostic.ts";
import type { SchemaPart } from "./SchemaPart.ts";

/** One fault that a diagnostic reports, tied to the parts of the config that it speaks of. */
export interface LocatedDiagnostic {
  /** The reason alone, and all of the diagnostic that gave it. */
  text: string;
  whole: string;
  /** The config that was refused. */
  refused: InputObject;
  /** The attribute or block that it is about, and as much of the place as it gave. */
  subject?: SchemaPart;
  near: ConfigPlace;
  /** The subject comes from a path, and not from a word in the text. */
  isPlaced: boolean;
  /** Where it points to inside the subject's value, if that is a document or is dynamic. */
  inner?: ConfigPlace;
  /** Every attribute and block that it names, in order. */
  mentions: SchemaPart[];
  /** The subject, and then the others that it names. */
  named: SchemaPart[];
  /** The primitives that it may be about. */
  suspects: Filled[];
}

/** True if the text repeats the value. A short one counts only where providers put values. */
export function quotes(text: string, value: Input): boolean {
  const shown = isNumber(value) ? numberText(value) : value;
  if (typeof shown !== "string") return false;
  if (shown.length >= 6) return text.includes(shown) || text.includes(JSON.stringify(shown));
  const marks = [`"${shown}"`, `'${shown}'`, `(${shown})`, `got ${shown} `, `: ${shown} `, `: ${shown}: `];
  const isAtEdge = text.startsWith(`${shown} is `) || (shown.length > 2 && text.endsWith(` ${shown}`));
  return isAtEdge || marks.some((mark) => `${text} `.includes(mark));
}

/** Those that pass the test, or all if none does. */
export function narrow<T>(all: T[], test: (one: T) => boolean): T[] {
  const some = all.filter(test);
  return some.length > 0 ? some : all;
}

function followPath(root: SchemaPart, path: Path): Followed {
  const near: (string | number)[] = [];
  let at = root;
  for (const step of path) {
    // A single block has no index in a path, but is a list in a config.
    if (typeof step === "string" && at.kind === "list") [at] = [at.element, near.push(0)];
    const member = at.member(stepKey(step));
    if (!member) return { part: at, near, rest: path.slice(path.indexOf(step)).map(stepKey) };
    [at] = [member, near.push(stepKey(step))];
  }
  return { part: at, near, rest: [] };
}

/** A backend's path leads into the schema, or else into a document that is sent as the object's body. */
function followBackend(root: SchemaPart, filled: Filled[], field: string): Followed {
  const steps = stepsOf(field);
  const inSchema = followField(root, steps);
  const bodies = filled.filter(({ part, value }) => part.isLeaf && structureOf(value) !== undefined);
  const holder = bodies.find(({ value }) => getAt(structureOf(value) as Input, steps.slice(0, 1)) !== undefined);
  const isDirect = inSchema.part.chain[0] === followField(root, steps.slice(0, 1)).part;
  const body = isDirect ? undefined : (holder ?? (inSchema.part === root && bodies.length === 1 && bodies[0]));
  return body ? { part: body.part, near: body.place, rest: steps } : inSchema;
}

function locate(
  root: SchemaPart,
  filled: Filled[],
  { text, field }: Complaint,
  to: Followed,
): Omit<LocatedDiagnostic, "whole" | "refused"> {
  const { part: at, near, rest } = to;
  const inside = new Set([at, ...filled.map(({ part }) => part).filter((part) => at.holds(part))]);
  const around = [...inside, ...at.chain.reverse()].filter(({ kind }) => kind === "object");
  const { plain, marked, spelled } = mentionsIn(root, text.replace(/\[Value\(.*?\)\]/g, ""), around);
  // A path stops at a set, and then the text has the rest of it.
  const inSet = at.kind === "set" || at.parent?.kind === "set";
  const deeper = [...marked, ...(at.parent ? [] : plain)].find((part) => at.holds(part) && part !== at.field);
  const subject = at.parent ? (inSet && deeper) || at.field : deeper;
  const leaves = filled.filter(
    ({ part, value }) => part.isLeaf && value !== null && !isReference(value) && (subject ?? root).holds(part),
  );
  const nearby = narrow(leaves, ({ place }) => startsWith(place, near));
  const suspects = narrow(nearby, ({ value }) => quotes(text, value));
  // A backend's fault in a block names what is in that block in plain words.
  const within = plain.filter((part) => field !== undefined && part.parent?.field === at.field);
  const mentions =
    marked.length > 0 ? [...new Set([...marked, ...(at.parent ? [] : spelled)])] : at.parent ? within : plain;
  const named = [...new Set([...(subject ? [subject] : []), ...mentions])];
  const inner = at.isLeaf && rest.length > 0 ? rest : undefined;
  return { text, subject, near, isPlaced: at !== root, inner, mentions, named, suspects };
}

/** The faults that a diagnostic reports. One from a backend may list several, each with a path of its own. */
export function locateDiagnostic(root: SchemaPart, config: InputObject, error: Diagnostic): LocatedDiagnostic[] {
  const [filled, whole] = [filledIn(root, config), wholeText(error)];
  const given = followPath(root, error.path);
  const isField = (field: string): boolean => {
    const { part, near, rest } = followBackend(root, filled, field);
    const structure = structureOf(filled.find(({ place }) => startsWith(place, near))?.value) ?? null;
    return part !== root && (rest.length === 0 || getAt(structure, rest.slice(0, 1)) !== undefined);
  };
  const complaints: Complaint[] = given.part === root ? splitDiagnostic(error, isField) : [{ text: whole }];
  return complaints.map(({ text, field }) => {
    const to = field === undefined ? given : followBackend(root, filled, field);
    // Of a path that the schema has only the start of, the rest may still say what is meant.
    const lost = to.part.isLeaf || field === undefined ? "" : to.rest.join(".");
    return { ...locate(root, filled, { field, text: lost ? `${lost}: ${text}` : text }, to), whole, refused: config };
  });
}
