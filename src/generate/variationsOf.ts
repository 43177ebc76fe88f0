import * as fc from "fast-check";
import type { Arbitrary } from "fast-check";
import { ordinaryLeaves } from "../constraints/leafValues.ts";
import { locateDiagnostic } from "../constraints/locateDiagnostic.ts";
import { isOpen, ordinaryValue, put } from "../constraints/ordinaryValue.ts";
import { filledIn, type Filled } from "../constraints/places.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import { isInputObject, type Input, type InputObject } from "../values/Input.ts";
import { among } from "./combinators.ts";

/** What could stand at a place instead. Undefined leaves it empty. */
function replacements({ part, value }: Filled): Arbitrary<Input | undefined> {
  if (value === null || (part.isPinned && part.isLeaf)) return fc.constant(ordinaryValue(part));
  if (!part.isLeaf) return fc.constant(undefined);
  const others = fc.constantFrom(value, ...ordinaryLeaves(part));
  return part.isField && !isRequired(part) ? fc.oneof(others, fc.constant(undefined)) : others;
}

/** The config with one blind change, mostly made near what the errors are about. */
export function variationsOf(root: SchemaPart, config: InputObject, errors: Diagnostic[]): Arbitrary<InputObject> {
  const filled = filledIn(root, config);
  const present = filled.filter(({ part }) => part.isLeaf || (part.isField && !isRequired(part)));
  const absent = [{ part: root, place: [], value: config }, ...filled].flatMap(({ part, place, value }) => {
    const open =
      part.kind === "object" && isInputObject(value) ? part.members.filter((one) => !(one.key in value)) : [];
    return open.filter(isOpen).map((one): Filled => ({ part: one, place: [...place, one.key], value: null }));
  });
  const within = (outer: SchemaPart): Arbitrary<InputObject> => {
    const pools = [absent, present].map((all) => all.filter(({ part }) => outer.holds(part)));
    const places = pools.filter(({ length }) => length > 0).map((pool) => fc.constantFrom(...pool));
    if (places.length === 0) return outer === root ? fc.constant(config) : within(root);
    return fc.oneof(...places).chain((at) => replacements(at).map((value) => put(config, at.part, at.place, value)));
  };
  const named = errors.flatMap((error) => locateDiagnostic(root, config, error)).flatMap((one) => one.named);
  return fc.option(among(named), { freq: 5 }).chain((outer) => within(outer ?? root));
}
