import { expandUnique, UNIQUE } from "../../config/unique.ts";
import { errorDiagnostic, type Diagnostic } from "../../provider/Provider.ts";
import { alterGraph } from "../../stack/alterGraph.ts";
import { blockOf } from "../../stack/blockOf.ts";
import type { Graph, Node } from "../../stack/Graph.ts";
import type { Problem } from "../../stack/Problem.ts";
import type { StackCase } from "../../stack/StackCase.ts";
import type { Diff } from "../../stack/StackWalk.ts";
import { Stopped } from "../Limits.ts";
import type { Finding } from "../Report.ts";
import type { Figures } from "./Figures.ts";
import type { PreparedStack } from "./prepareStack.ts";
import { StackRun } from "./StackRun.ts";

/** A finding as one run shows it, before it is confirmed and shrunk. */
export interface StackSighting extends Pick<Problem, "node" | "address" | "halts" | "ofCandidate"> {
  finding: Finding;
  step: number;
}

/** What one run of a sequence showed. Only `diff` may hold secrets. */
export interface StackOutcome {
  sightings: StackSighting[];
  /** How many steps were applied in full. */
  applied: number;
  /** The ordinary error that ended a step which differs from the stack as written. */
  refusal?: { node: Node; stage: string; errors: Diagnostic[] };
  /** What a dry run would change. */
  diff: Diff;
  /** A limit or an interrupt cut the run short. */
  stopped: boolean;
}

function halted(problems: Problem[]): boolean {
  return problems.some(({ halts }) => halts);
}

/** Tests what has been applied. If a plan is not empty, it applies again to say whether that settles it. */
async function test(run: StackRun, graph: Graph): Promise<{ problems: Problem[]; ends: boolean }> {
  const problems = await run.do((walk) => walk.test());
  const isDiff = ({ fault, ofCandidate }: Problem): boolean => fault.rule === "perpetual-diff" && !ofCandidate;
  if (halted(problems) || !problems.some(isDiff)) return { problems, ends: halted(problems) };
  const failed = halted(await run.do((walk) => walk.apply(graph)));
  const left = new Set(
    (failed ? [] : await run.do((walk) => walk.test())).filter(isDiff).map(({ address }) => address),
  );
  for (const { address, fault } of problems.filter(isDiff))
    fault.message += `. A second apply ${failed ? "fails" : left.has(address) ? "does not settle it" : "settles it"}`;
  return { problems, ends: failed };
}

/** Runs one sequence through the real side and its twins, and destroys what it made. */
export async function runStackCase(
  stack: PreparedStack,
  { steps }: StackCase,
  { figures, generated = false }: { figures?: Figures; generated?: boolean } = {},
): Promise<StackOutcome> {
  const run = new StackRun(stack, figures);
  const outcome: StackOutcome = { sightings: [], applied: 0, diff: {}, stopped: false };
  const found: (Problem & { step: number })[] = [];
  /** Nodes that stand on one whose config a step has changed, which may have put their objects out of reach. */
  const undermined = new Set<string>();
  const shown = (text: string): string => run.secrets.scrub(text).replaceAll(run.prefix, UNIQUE);
  const note = (problems: Problem[], step: number): void => {
    // Only the stack as written must apply. Anything else a provider or its backend is free to turn down.
    const mustApply = step === 0 && !steps[0]?.config && !steps[0]?.count;
    for (const { errors: own, ...problem } of problems) {
      const { node, fault } = problem;
      const isCutOff = fault.rule === "provider-error" && undermined.has(node.address);
      const errors = isCutOff ? [errorDiagnostic(fault.detail ?? fault.message)] : own;
      if (!errors || mustApply) found.push({ ...problem, step });
      else {
        const hidden = errors.map((one) => ({ ...one, summary: shown(one.summary), detail: shown(one.detail) }));
        outcome.refusal = { node, stage: fault.cause as string, errors: hidden };
      }
    }
  };

  async function walkSteps(): Promise<void> {
    for (const [index, step] of steps.entries()) {
      const graph = alterGraph(stack.graph, step);
      for (const { address, dependencies } of graph)
        if (dependencies.some((other) => undermined.has(other) || step.config?.[other])) undermined.add(address);
      for (const node of generated ? graph : [])
        run.secrets.allowGenerated(blockOf(node), expandUnique(step.config?.[node.address] ?? {}, run.prefix));
      const problems = await run.do((walk) => (stack.options.dryRun ? walk.dryRun(graph) : walk.apply(graph)));
      note(problems, index);
      outcome.diff = run.walk.diff;
      if (stack.options.dryRun || halted(problems)) return;
      outcome.applied++;
      const tested = await test(run, graph);
      note(tested.problems, index);
      if (tested.ends) return;
    }
    note(await run.do((walk) => walk.destroy()), steps.length);
  }

  try {
    await walkSteps();
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    outcome.stopped = true;
  } finally {
    await run.release();
  }
  note(await run.verdict(), steps.length);
  if (stack.harness.limits.stopped === "interrupted") return { ...outcome, stopped: true };
  const sightings = found.map((problem) => {
    const { node, address, halts, ofCandidate, step } = problem;
    return { node, address, halts, ofCandidate, step, finding: run.toFinding(problem) };
  });
  return { ...outcome, sightings };
}
