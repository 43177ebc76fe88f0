import { saysAbsent } from "../driver/errorWords.ts";
import { CLOSED, formatsIn } from "./formats.ts";
import { narrow, quotes, type LocatedDiagnostic } from "./locateDiagnostic.ts";
import type { Filled } from "./places.ts";
import { stem } from "./reading/followField.ts";
import { formatsOf } from "./roleOf.ts";

/** True if a fault is that some other object is not there. */
export function isNotFound(text: string): boolean {
  return saysAbsent(text) || /(cannot|could not|unable to|failed to) find|no (handler|matching)/i.test(text);
}

/** The values that a fault is about, if they can be told from the rest. */
export function culpritsOf({ text, subject, suspects }: LocatedDiagnostic): Filled[] {
  const isOnePart = (some: Filled[]): boolean => some.every(({ part }) => part === some[0]?.part);
  if (subject && isOnePart(suspects) && suspects[0]?.part.field === subject) return suspects;
  const all = suspects.filter(({ part, value }) => !part.facts.applied.has(value));
  // An object that is being made is not what is missing.
  const untried = isNotFound(text) ? narrow(all, ({ part }) => part.path !== part.context.name) : all;
  const [formats, words] = [formatsIn(text), new Set(text.split(/\W+/).map(stem))];
  const quoted = untried.filter(({ value }) => quotes(text, value));
  const isNamed = ({ part }: Filled): boolean => part.snakeName.split("_").some((word) => words.has(stem(word)));
  const choices = [
    quoted,
    quoted.filter(isNamed),
    untried.filter(({ value }) => text.includes(CLOSED) && String(value).includes(CLOSED)),
    untried.filter(({ part }) => formatsOf(part).some((format) => formats.includes(format))),
    untried,
  ];
  return choices.find((some) => some.length > 0 && isOnePart(some)) ?? [];
}
