import type { Input } from "../values/Input.ts";
import { tameLeaves } from "./leafValues.ts";
import type { Slot } from "./Slot.ts";

// Validation takes much that a plan or apply then refuses. These keep the budget from going there.

/** True if setting the slot has so far only made plans and applies fail. */
export function isTroubled(slot: Slot): boolean {
  if (slot.isCollection) return isTroubled(slot.element);
  const { strikes, applied, failed } = slot.facts;
  if (strikes < 2 || slot.isPinned) return false;
  const best = slot.isLeaf ? (tameLeaves(slot)[0] ?? null) : null;
  return !applied.has(best) && (strikes >= 6 || failed.has(best));
}

/** True if most values of the slot have failed, as where only the backend knows the valid ones. */
export function isPicky(slot: Slot): boolean {
  const { failed, applied } = (slot.isCollection ? slot.element : slot).facts;
  return isTroubled(slot) || failed.size > 1 + applied.size;
}

/** True for a value that is likely to fail. It may work beside other attributes, so now and then it gets a chance. */
export function isDoubtful(slot: Slot, value: Input): boolean {
  if (!slot.isLeaf || slot.facts.applied.has(value)) return false;
  return (slot.facts.failed.has(value) || isPicky(slot)) && !slot.setting.dice.chance(0.15);
}
