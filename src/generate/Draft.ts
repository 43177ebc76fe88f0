import * as fc from "fast-check";
import type { Arbitrary } from "fast-check";
import type { ResourceStep } from "../config/ResourceCase.ts";
import type { InputObject } from "../values/Input.ts";
import { weighted } from "./combinators.ts";
import type { ConfigEdit, EditScript } from "./ConfigEdit.ts";
import type { GeneratorOptions } from "./Generator.ts";

/** A case as it is drawn, before validation has had its say on the configs. */
export interface Draft {
  base: InputObject;
  applies: { edits: ConfigEdit[]; createBeforeDestroy: boolean; after: ResourceStep[] }[];
  /** Where several blocks could take an edit, the index of the one that does. It wraps round. */
  block: number;
  /** Where one of several attributes must be set, the first config leaves out those that its edits stand in for. */
  alone: boolean;
}

type AllowedSteps = GeneratorOptions["steps"];

/** The steps that may follow an apply, in order, each with how many times in a hundred it does. */
export function stepsAfter(allowed: AllowedSteps, isFirst: boolean, isLast: boolean): [ResourceStep, number][] {
  const all: [ResourceStep, number][] = [
    [{ op: "refresh" }, 10],
    [{ op: "import" }, !allowed.import ? 0 : isFirst ? 30 : 10],
    ...allowed.drift.map((hook): [ResourceStep, number] => [{ op: "drift", hook }, 30 / allowed.drift.length]),
    [{ op: "handover" }, allowed.handover ? 100 : 0],
    [{ op: "destroy" }, isLast ? 10 : 2],
  ];
  return all.filter(([, percent]) => percent > 0);
}

/** The step so many times in a hundred, and otherwise none. */
export function optionalStep([step, percent]: [ResourceStep, number]): Arbitrary<ResourceStep[]> {
  return weighted(
    [Math.ceil(percent), fc.constant(step).map((one) => [{ ...one }])],
    [Math.floor(100 - percent), fc.constant([])],
  );
}

/** The drafts that make these edits. They differ in their other steps, and most of them hand over at some point. */
export function draftsOf(base: InputObject, script: EditScript, allowed: AllowedSteps): Arbitrary<Draft> {
  // The first config is the one that a script is about.
  const handovers = fc.nat(4 * script.length - 1).map((at) => (at < 2 * script.length ? at : 0));
  const applies = handovers.chain((handover) => {
    const each = script.map((edits, index) => {
      const here = { ...allowed, handover: allowed.handover && index === handover };
      const steps = stepsAfter(here, index === 0, index === script.length - 1);
      const createsFirst = allowed.createBeforeDestroy && index > 0;
      return fc.record({
        edits: fc.constant(edits),
        createBeforeDestroy: weighted([6, fc.constant(false)], [1, fc.constant(createsFirst)]),
        after: fc.tuple(...steps.map(optionalStep)).map((lists) => lists.flat()),
      });
    });
    return fc.tuple(...each);
  });
  return fc.record({ base: fc.constant(base), applies, block: fc.nat(), alone: fc.constantFrom(true, true, false) });
}
