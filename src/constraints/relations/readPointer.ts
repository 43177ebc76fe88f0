import { isNotFound } from "../culpritsOf.ts";
import type { LocatedDiagnostic } from "../locateDiagnostic.ts";
import { fieldsOf } from "../reading/followField.ts";
import { Agreement } from "./Agreement.ts";
import { Group } from "./Group.ts";
import type { Rule } from "./Rule.ts";

/** The rules for a name that is not found, where it means another block of the config: a `disk_mount` names a `disk`. */
export function readPointer({ text, subject, isPlaced }: LocatedDiagnostic): Rule[] {
  if (!subject?.isLeaf || !isPlaced || !isNotFound(text)) return [];
  const holder = subject.name === "name" ? subject.parent?.field : subject;
  const outer = [...subject.chain.reverse(), subject.chain[0]?.parent].flatMap((one) => (one ? fieldsOf(one) : []));
  const target = outer.find((one) => one.isCollection && holder?.name.startsWith(`${one.name}_`))?.fieldNamed("name");
  return target ? [new Group("needs", [subject, target]), new Agreement([subject, target])] : [];
}
