import { schemaOf } from "../../values/Schema.ts";
import { outlineOf } from "../gate/outline.ts";
import { schemaChanges } from "../gate/schemaChanges.ts";
import { describeSetup } from "../Harness.ts";
import type { Part } from "../Part.ts";
import type { PreparedStack } from "./prepareStack.ts";

/** Completes what a stack's sequences have shown with its providers, their schema changes and what did not apply. */
export function stackPart({ graph, providers, options }: PreparedStack, part: Omit<Part, "twin" | "providers">): Part {
  const sides = [...providers.values()];
  const has = (twin: Part["twin"]): boolean => sides.some((one) => one.twin === twin);
  const changes = [...providers].flatMap(([name, { real, candidate }]) => {
    const types = new Set(graph.flatMap(({ provider, type }) => (provider?.name === name ? [type] : [])));
    return [...types].flatMap((type) =>
      candidate ? schemaChanges(type, outlineOf(schemaOf(real.schema, type)!.block), candidate.schema) : [],
    );
  });
  const reasons: [unknown, string][] = [
    [options.dryRun, "Everything after the plan, expectations included: this was a dry run."],
    [
      sides.some(({ real, candidate }) => (candidate ?? real).source.detached),
      "Fresh processes for each plan and apply: TF_REATTACH_PROVIDERS attached one running process.",
    ],
    [has("replay"), "Answers that differ between two processes, where the only twin was a replay."],
    [!has("candidate"), "upgrade-error, upgrade-diff and schema-change: there was no candidate build."],
  ];
  return {
    ...part,
    twin: (["candidate", "live"] as const).find(has) ?? "replay",
    providers: sides.flatMap(({ real, candidate }) => [
      describeSetup(real, "real"),
      ...(candidate ? [describeSetup(candidate, "candidate")] : []),
    ]),
    findings: [...changes, ...part.findings],
    notChecked: [...part.notChecked, ...reasons.filter(([applies]) => applies).map(([, reason]) => reason)],
  };
}
