import type { ResourceStep } from "../config/ResourceCase.ts";
import { placeFor, put } from "../constraints/ordinaryValue.ts";
import { entriesOf, getAt, holdsReference, placesOf, setAt, type ConfigPlace } from "../constraints/places.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { equal } from "../values/equal.ts";
import type { InputObject } from "../values/Input.ts";
import type { ConfigEdit } from "./ConfigEdit.ts";
import type { Draft } from "./Draft.ts";
import type { Repairer } from "./Repairer.ts";

function hide(config: InputObject, { part, unknown, place }: ConfigEdit & { place: ConfigPlace }): InputObject {
  if (!unknown) return config;
  const last = entriesOf(getAt(config, place)).at(-1)?.[0];
  const isElement = unknown === "element" && last !== undefined && part.isCollection && !part.traits.block;
  const at = isElement ? [...place, last] : place;
  const value = getAt(config, at) ?? null;
  const isFree = value !== null && part.fixed === undefined && !part.parent?.isPinned && !holdsReference(value);
  return isFree && !JSON.stringify(value).includes('"$unknown"') ? setAt(config, at, { $unknown: value }) : config;
}

/** The steps of a draft, with configs that validation accepts. They stop short where no such config is found. */
export async function repairDraft(draft: Draft, repairer: Repairer): Promise<ResourceStep[]> {
  const steps: ResourceStep[] = [];
  let previous = repairer.refresh(draft.base);
  for (const { edits, createBeforeDestroy, after } of draft.applies) {
    let edited = previous;
    const made = edits.map((edit) => {
      const homes = placesOf(edited, edit.part.parent as SchemaPart);
      const place = placeFor(edited, edit.part, homes[draft.block % homes.length]);
      const value = edit.to(getAt(edited, place));
      const isAlone = draft.alone && steps.length === 0 && (value ?? null) !== null;
      for (const other of isAlone ? repairer.relations.alternatives(edit.part) : [])
        edited = put(edited, other, place, undefined);
      if (value !== undefined) edited = put(edited, edit.part, place, value);
      return { ...edit, place, value };
    });
    const accepted = await repairer.repair(edited, { keep: made.map(({ place }) => place) });
    if (!accepted || made.some(({ exact, place, value }) => exact && !equal(getAt(accepted, place), value))) break;
    const config = made.reduce(hide, accepted);
    if (config !== accepted || steps.length === 0 || !equal(accepted, previous))
      steps.push({ op: "apply", config, ...(createBeforeDestroy && { createBeforeDestroy }) }, ...after);
    previous = accepted;
  }
  return steps;
}
