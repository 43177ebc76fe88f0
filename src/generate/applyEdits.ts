import { placeFor, put } from "../constraints/ordinaryValue.ts";
import { entriesOf, getAt, holdsReference, placesOf, setAt, type ConfigPlace } from "../constraints/places.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import type { Repairer } from "./Repairer.ts";

/** One edit of a config. */
export interface ConfigEdit {
  part: SchemaPart;
  /** The new value, given the old. Null removes it, and undefined leaves it as it is. */
  to(current: Input | undefined): Input | undefined;
  /** What is unknown until apply: the value, or its last element. */
  unknown?: "whole" | "element";
  /** The sequence is pointless unless validation takes this very value. */
  exact?: boolean;
}

/** The idea of a sequence: for each config, how it differs from the one before, or at first from the base. */
export type EditScript = ConfigEdit[][];

/** The script for a type that is never updated: one config, wholly known. */
export function firstConfigOf([first = [], second = []]: EditScript): EditScript {
  const changes = first.some(({ exact }) => exact) || !second.some(({ exact }) => exact) ? first : second;
  return [changes.map((change) => ({ ...change, unknown: undefined }))];
}

function hide(config: InputObject, { part, unknown }: ConfigEdit, place: ConfigPlace): InputObject {
  const last = entriesOf(getAt(config, place) ?? null).at(-1)?.[0];
  const isElement = unknown === "element" && last !== undefined && part.isCollection && !part.traits.block;
  const at = isElement ? [...place, last] : place;
  const value = getAt(config, at) ?? null;
  const isFree = value !== null && part.fixed === undefined && !part.parent?.isPinned && !holdsReference(value);
  return isFree && !JSON.stringify(value).includes('"$unknown"') ? setAt(config, at, { $unknown: value }) : config;
}

/** The accepted configs that a script stands for. They stop short where no accepted one is found. */
export async function applyEdits(script: EditScript, base: InputObject, repairer: Repairer): Promise<InputObject[]> {
  const configs: InputObject[] = [];
  let previous = base;
  for (const changes of script) {
    let draft = previous;
    const edits = changes.map((change) => {
      const { part } = change;
      const { dice } = part.context;
      const place = placeFor(draft, part, dice.pick(placesOf(draft, part.parent as SchemaPart)));
      const value = change.to(getAt(draft, place));
      if (value === undefined) return { change, place, value };
      // Where one of several attributes must be set, each should also be seen without the others.
      const alone =
        configs.length === 0 && value !== null && dice.chance(0.7) ? repairer.relations.alternatives(part) : [];
      for (const other of alone) draft = put(draft, other, placeFor(draft, other, place), undefined);
      draft = put(draft, part, place, value);
      return { change, place, value };
    });
    const config = await repairer.repair(draft, { keep: edits.map(({ place }) => place) });
    if (!config || edits.some(({ change, place, value }) => change.exact && !equal(getAt(config, place), value))) break;
    const hidden = edits.filter(({ change }) => change.unknown);
    const written = hidden.reduce((result, { change, place }) => hide(result, change, place), config);
    if (written !== config || configs.length === 0 || !equal(config, previous)) configs.push(written);
    previous = config;
  }
  return configs;
}
