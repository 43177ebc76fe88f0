import { focusCase, toCase } from "../config/storedCase.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { allKnown } from "../values/allKnown.ts";
import { cached } from "../values/cached.ts";
import { equal } from "../values/equal.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import { markerOf, type InputObject } from "../values/Input.ts";
import type { CaseSource } from "./CaseSource.ts";
import type { Coverage, Transition } from "./Coverage.ts";
import { DynamicSequences, type DynamicSequencesOptions } from "./DynamicSequences.ts";

/** The cases of a Pulumi resource. The user's arbitrary cannot be steered, and its inputs are known only as they come by. */
export function inputsSource(options: DynamicSequencesOptions): CaseSource {
  const sequences = new DynamicSequences(options);
  const inputs = new Map<string, Record<Transition, number> & { given: number }>();
  let [configs, rejection] = [0, undefined as Coverage["rejection"]];

  /** `before` is unset if the config was not deployed. */
  function count(config: InputObject, before?: InputObject): void {
    const after = allKnown(config);
    configs++;
    for (const name in { ...before, ...after }) {
      const counts = cached(inputs, name, () => ({ set: 0, change: 0, unset: 0, unknown: 0, given: 0 }));
      if (name in after) counts.given++;
      if (!before) continue;
      if (markerOf(config[name]) === "$unknown") counts.unknown++;
      if (!equal(before[name], after[name])) counts[!(name in before) ? "set" : name in after ? "change" : "unset"]++;
    }
  }

  return {
    next: async () => toCase(sequences.next()),
    observe(sequence, results) {
      let deployed: InputObject = {};
      for (const [index, step] of focusCase(sequence).steps.entries()) {
        const result = results.find((one) => one.step === index);
        if (step.op === "destroy") deployed = {};
        if (step.op !== "apply" || !result) continue;
        if (result.stage === "validate")
          rejection = {
            message: formatDiagnostics(result.errors),
            path: "",
            override: "a narrower arbitrary as inputs",
          };
        count(step.config, result.state === null ? undefined : deployed);
        if (result.state !== null) deployed = allKnown(step.config);
      }
    },
    *shrink(sequence) {
      for (const short of sequences.shrink(focusCase(sequence))) yield toCase(short);
    },
    coverage() {
      const entries = [...inputs].map(([key, { set, change, unset, unknown, given }]) => {
        const name = unescapeKey(key);
        return [
          name,
          { set, change, ...(given < configs && { unset }), ...(options.unknowns?.includes(name) && { unknown }) },
        ];
      });
      return new Map([[options.name, { attributes: Object.fromEntries(entries), ...(rejection && { rejection }) }]]);
    },
  };
}
