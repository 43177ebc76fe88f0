import { simplerCases } from "../../stack/simplerCases.ts";
import { AS_WRITTEN, type StackCase, type StackStep } from "../../stack/StackCase.ts";
import { equal } from "../../values/equal.ts";
import { formatInput } from "../../values/formatInput.ts";
import type { InputObject } from "../../values/Input.ts";
import { mapObject } from "../../values/mapObject.ts";
import { SHRINK } from "../generation.ts";
import type { Finding } from "../Report.ts";
import { shrink } from "../shrink.ts";
import { variableNamer } from "../variables.ts";
import type { PreparedStack } from "./prepareStack.ts";
import { runStackCase, type StackSighting } from "./runStackCase.ts";
import { shownBlocks } from "./shownBlocks.ts";
import type { StackGenerator } from "./StackGenerator.ts";

/** How often a finding that did not repeat at once is run in all, to give its rate. */
const RUNS = 6;
const SHOWN_REMOVALS = 6;

/** Where a sequence comes from. One that the user gave is not shrunk. */
export type Origin = { kind: "written" | "given" } | { kind: "generated"; generator: StackGenerator };

/** The user's own stack has failed, with fresh processes, and another run would only repeat its side effects. */
function isOwn({ finding: { rule } }: StackSighting, { kind }: Origin): boolean {
  return kind === "written" && (rule === "stack-error" || rule === "expectation");
}

/** What makes a sighting the same as another. A provider's fault is one for its type, and a stack's one for its node. */
function markOf({ finding: { rule, severity, resource, cause, path }, node, ofCandidate }: StackSighting): string {
  const where = rule === "stack-error" || rule === "expectation" ? node.address : resource;
  return [rule, severity, where, cause, severity === "error" && path, ofCandidate === true].join(" ");
}

function formatStep({ remove = [], count = {}, config = {} }: StackStep, index: number): string {
  const more = remove.length > SHOWN_REMOVALS ? ` and ${remove.length - SHOWN_REMOVALS} more` : "";
  const changes = [
    ...(remove.length > 0 ? [`without ${remove.slice(0, SHOWN_REMOVALS).join(", ")}${more}`] : []),
    ...Object.entries(count).map(([address, number]) => `with ${address} count = ${number}`),
    ...Object.entries(config).map(([address, input]) => `with ${address} ${formatInput(input)}`),
  ];
  return `${index + 1}. apply ${changes.join("; ") || "as written"}`;
}

/** Turns the sightings of a stack into findings: each distinct one once, confirmed and shrunk. */
export class StackInvestigator {
  readonly findings: Finding[] = [];
  /** Faults of a release that has a candidate beside it. */
  readonly releaseFindings: Finding[] = [];
  readonly #stack: PreparedStack;
  readonly #overtime: () => boolean;
  readonly #known = new Map<string, Finding>();

  constructor(stack: PreparedStack, overtime: () => boolean) {
    this.#stack = stack;
    this.#overtime = overtime;
  }

  /** True once nothing more may be run. What has been left behind could get in the way of any further sequence. */
  get exhausted(): boolean {
    const { harness, providers } = this.#stack;
    const leaksMatter = [...providers.values()].some(({ real }) => real.backend);
    return harness.limits.stopped !== undefined || (leaksMatter && harness.leaks.length > 0);
  }

  async examine(sequence: StackCase, sightings: StackSighting[], origin: Origin): Promise<void> {
    const counted = new Set<string>();
    for (const sighting of sightings) {
      // A dry run returns every error.
      const mark = this.#stack.options.dryRun && sighting.halts ? sighting.address : markOf(sighting);
      const known = this.#known.get(mark);
      if (known) {
        if (!counted.has(mark)) known.occurrences++;
        const { unknownCreates } = sighting.finding;
        if (unknownCreates) known.unknownCreates = [...new Set([...(known.unknownCreates ?? []), ...unknownCreates])];
        known.paths = [...new Set([...known.paths, ...sighting.finding.paths])];
      } else {
        const finding = await this.#investigate(sequence, sighting, origin);
        const gated = this.#stack.providers.get(sighting.node.provider?.name ?? "")?.candidate !== undefined;
        // If the stack as written does not get through, the candidate has not been checked.
        const fails =
          sighting.ofCandidate || finding.rule === "expectation" || (sighting.halts && origin.kind !== "generated");
        (gated && !fails ? this.releaseFindings : this.findings).push(finding);
        this.#known.set(mark, finding);
      }
      counted.add(mark);
    }
  }

  async #investigate(sequence: StackCase, sighting: StackSighting, origin: Origin): Promise<Finding> {
    const { graph, options } = this.#stack;
    const cut = origin.kind === "given" ? sequence : { ...sequence, steps: sequence.steps.slice(0, sighting.step + 1) };
    if (options.dryRun || isOwn(sighting, origin) || sighting.finding.severity === "warning")
      return this.#toFinding(cut, sighting);
    if (this.exhausted) {
      const finding = this.#toFinding(cut, sighting);
      return { ...finding, message: `${finding.message} (a limit or a leak left no room to confirm this)` };
    }
    const unknownCreates = new Set(sighting.finding.unknownCreates);
    const rerun = async (candidate: StackCase): Promise<StackSighting | undefined> => {
      const { sightings } = await runStackCase(this.#stack, candidate, { generated: origin.kind === "generated" });
      for (const object of sightings.flatMap(({ finding }) => finding.unknownCreates ?? [])) unknownCreates.add(object);
      return sightings.find((other) => markOf(other) === markOf(sighting));
    };
    const left = (): Partial<Finding> => (unknownCreates.size > 0 ? { unknownCreates: [...unknownCreates] } : {});

    const confirmed = await rerun(cut);
    if (!confirmed) {
      // A limit that cut the rerun short says nothing against the finding.
      if (this.#stack.harness.limits.stopped) return this.#investigate(sequence, sighting, origin);
      const flaky = { failed: 1, runs: 2 };
      for (; flaky.runs < RUNS && !this.exhausted; flaky.runs++) if (await rerun(cut)) flaky.failed++;
      return { ...this.#toFinding(cut, sighting), ...left(), severity: "warning", flaky };
    }
    const simplerConfigs = origin.kind === "generated" ? origin.generator.simplerConfigs : undefined;
    const best = await shrink(
      { sequence: cut, result: confirmed },
      (current) => (origin.kind === "given" ? [] : simplerCases(graph, current, sighting.node.address, simplerConfigs)),
      async (candidate) => {
        if (this.exhausted || this.#overtime()) return "stop";
        const result = await rerun(candidate);
        return { result, hung: result?.finding.rule === "timeout" };
      },
      SHRINK,
    );
    if (origin.kind === "generated") origin.generator.avoid(best.sequence);
    return { ...this.#toFinding(best.sequence, best.result), ...left() };
  }

  #toFinding(sequence: StackCase, { finding, address, step }: StackSighting): Finding {
    const { graph, harness } = this.#stack;
    const hide = (input: InputObject, at: string): InputObject =>
      variableNamer((leaf, path) => harness.secrets.covers(leaf, shownBlocks(graph).get(at), path))(
        input,
      ) as InputObject;
    const steps = sequence.steps.map((one) => (one.config ? { ...one, config: mapObject(one.config, hide) } : one));
    return {
      ...finding,
      step,
      stack: { address, case: { ...sequence, steps }, steps: equal(sequence, AS_WRITTEN) ? [] : steps.map(formatStep) },
    };
  }
}
