import { readDataFile } from "../../files/readDataFile.ts";
import { formatDiagnostics } from "../../provider/formatDiagnostics.ts";
import { blockOf } from "../../stack/blockOf.ts";
import { readStackCase } from "../../stack/readStackCase.ts";
import { AS_WRITTEN, type StackCase } from "../../stack/StackCase.ts";
import { toInput } from "../../values/Input.ts";
import { UsageError } from "../../values/UsageError.ts";
import { Stopped } from "../Limits.ts";
import { resolveVariables } from "../variables.ts";
import { Figures } from "./Figures.ts";
import type { PreparedStack } from "./prepareStack.ts";
import { runStackCase, type StackOutcome } from "./runStackCase.ts";
import { StackInvestigator, type Origin } from "./StackInvestigator.ts";
import type { StackOptions } from "./StackOptions.ts";
import { stackPart } from "./stackPart.ts";
import type { Part } from "../Part.ts";

/** Runs the sequences of one stack, one at a time, and keeps their figures and findings. */
export class StackSequences {
  readonly #stack: PreparedStack;
  readonly #figures = new Figures();
  readonly #investigator: StackInvestigator;
  readonly #overtime: () => boolean;
  readonly #notChecked: string[] = [];
  #sequences = 0;

  constructor(stack: PreparedStack, started: number) {
    this.#stack = stack;
    this.#overtime = () => performance.now() > started + (stack.options.timeBudget ?? Infinity) * 1000;
    this.#investigator = new StackInvestigator(stack, this.#overtime);
    for (const { type } of stack.graph) if (type) this.#figures.of(type);
  }

  async runWritten(seed: number): Promise<void> {
    const { dryRun, runs = 0 } = this.#stack.options;
    const { sightings, diff, stopped } = await this.#run(AS_WRITTEN, { kind: "written" });
    if (stopped && this.#stack.harness.limits.stopped === "applies")
      throw new UsageError("the limit on applies is too low for the stack, which takes two for each instance");
    for (const [address, { type, action }] of dryRun ? Object.entries(diff) : [])
      this.#figures.of(type).notes.push(`Would ${action} ${address}`);
    if (runs === 0) return;
    if (sightings.some(({ halts }) => halts)) this.#notChecked.push("Generated sequences: the stack as written fails.");
    else await this.#generate(runs, seed);
  }

  async runCases(sources: NonNullable<StackOptions["cases"]>): Promise<void> {
    const { graph, harness, options } = this.#stack;
    const cases: [string, StackCase][] = [];
    for (const [index, source] of sources.entries()) {
      const [name, data] =
        typeof source === "string" ? [source, await readDataFile(source)] : [`case ${index + 1}`, toInput(source)];
      const sequence = readStackCase(data, graph, name);
      for (const { config = {} } of sequence.steps) {
        for (const node of graph.filter(({ address }) => address in config))
          harness.secrets.addSensitive(
            blockOf(node),
            resolveVariables(config[node.address] ?? null, (value) => harness.secrets.add(value)),
          );
      }
      cases.push([name, sequence]);
    }
    for (const [name, sequence] of cases) {
      for (let run = 0; run < (options.runs || 1) && this.#mayStart(); run++) {
        const { refusal, applied } = await this.#run(sequence, { kind: "given" });
        if (run > 0 || refusal?.stage !== "validate") continue;
        const reason = `${name}: step ${applied + 1} is rejected at validation: ${formatDiagnostics(refusal.errors)}`;
        this.#figures.of(refusal.node.type).staleCases.push(reason);
      }
    }
  }

  part(): Part {
    const resources = this.#figures.reports().map((report) => ({ ...report, sequences: this.#sequences }));
    const { findings, releaseFindings } = this.#investigator;
    return stackPart(this.#stack, { resources, findings, releaseFindings, notChecked: this.#notChecked });
  }

  async #generate(runs: number, seed: number): Promise<void> {
    // fast-check is slow to load, and the stack as written does without it.
    const generator = new (await import("./StackGenerator.ts")).StackGenerator(this.#stack, seed);
    try {
      for (let run = 0; run < runs && this.#mayStart(); run++) {
        const { sequence, observe } = await generator.next();
        observe(await this.#run(sequence, { kind: "generated", generator }));
      }
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
    } finally {
      await generator.close();
    }
  }

  #mayStart(): boolean {
    if (!this.#investigator.exhausted && (this.#sequences === 0 || !this.#overtime())) return true;
    const why = this.#stack.harness.leaks.length > 0 ? "objects could not be destroyed" : "a limit was reached";
    this.#notChecked.push(`Further sequences: ${why}.`);
    return false;
  }

  async #run(sequence: StackCase, origin: Origin): Promise<StackOutcome> {
    const outcome = await runStackCase(this.#stack, sequence, {
      figures: this.#figures,
      generated: origin.kind === "generated",
    });
    const { refusal, sightings, stopped } = outcome;
    if (!stopped) this.#sequences++;
    if (refusal?.node.type && refusal.stage !== "validate")
      this.#figures.refuse(refusal.node.type, formatDiagnostics(refusal.errors.slice(0, 1)));
    await this.#investigator.examine(sequence, sightings, origin);
    return outcome;
  }
}
