import type { ResourceStep } from "../../config/ResourceCase.ts";
import type { StepResult } from "../../generate/Generator.ts";
import { faultOf } from "../../lifecycle/faultOf.ts";
import { readDataSource } from "../../lifecycle/loadObject.ts";
import { Refusal, type Stage } from "../../lifecycle/Refusal.ts";
import { perpetualDiff } from "../../lifecycle/replan.ts";
import { errorDiagnostic } from "../../provider/Provider.ts";
import { fault, type Fault } from "../../rules/Fault.ts";
import { copy } from "../../values/copy.ts";
import { equal } from "../../values/equal.ts";
import type { InputObject } from "../../values/Input.ts";
import { toConfig } from "../../values/toConfig.ts";
import { messageOf, UsageError } from "../../values/UsageError.ts";
import { hasUnknown, type ValueObject } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import type { InvariantContext, Snapshot } from "../CheckOptions.ts";
import type { Observation } from "../gate/Observation.ts";
import { checkImport, importIdOf } from "./checkImport.ts";
import { checkInvariants } from "./checkInvariants.ts";
import { Commands, type Config } from "./Commands.ts";
import type { Setting, Side } from "./Setting.ts";

/** A fault, where it showed, and in a gate whether it is the candidate's. */
export interface StepFault extends Fault {
  step: number;
  ofCandidate: boolean;
}

export interface StepOutcome extends StepResult {
  /** Where the config was refused, if it was. */
  stage?: Stage;
}

/** Runs the steps of one case, and the destroy that is implied, until core would stop. */
export class Walk {
  readonly faults: StepFault[] = [];
  readonly results: StepOutcome[] = [];
  readonly notes = new Set<string>();
  readonly #setting: Setting;
  #commands: Commands;
  #earlierRereads = 0;
  #step = 0;
  #handedOver = false;
  /** The config that the object has converged on, if it has. */
  #applied?: InputObject;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#commands = this.#drive(setting.real);
  }

  get rereads(): number {
    return this.#earlierRereads + this.#commands.rereads;
  }

  async run(steps: ResourceStep[]): Promise<void> {
    try {
      for (const step of [...steps, { op: "destroy" } as const]) {
        if (!this.#setting.validateOnly || "config" in step) await this.#take(step);
        this.#step++;
      }
    } catch (error) {
      this.#report(faultOf(error));
    }
  }

  async #take(step: ResourceStep): Promise<void> {
    switch (step.op) {
      case "apply":
        return this.#withConfig(step.config, (config) => this.#apply(step.config, config, step.createBeforeDestroy));
      case "read":
        return this.#withConfig(step.config, (config) => this.#read(step.config, config));
      case "refresh":
        return this.#refresh();
      case "import":
        return this.#import(step.id as string | undefined, step.config ?? this.#applied);
      case "drift":
        return this.#drift(step.hook);
      case "handover":
        return this.#handOver();
      case "destroy":
        this.#applied = undefined;
        return this.#report(await this.#commands.destroy());
    }
  }

  #drive(side: Side): Commands {
    return new Commands(this.#setting, side, (excused) => this.#report(excused), this.#commands?.instance.stored);
  }

  #report(found: Fault | undefined, ofCandidate = this.#handedOver): void {
    if (found) this.faults.push({ ...found, step: this.#step, ofCandidate });
  }

  #toConfig(input: InputObject): Config {
    const { block } = this.#commands.instance.subject.schema;
    try {
      const planned = toConfig(block, input, "plan");
      return { planned, known: hasUnknown(planned) ? toConfig(block, input, "apply") : planned };
    } catch (error) {
      throw error instanceof ValueError ? new Refusal("validate", [errorDiagnostic(error.problem, error.path)]) : error;
    }
  }

  /** Validates a config and goes on with `act`, whose result is the rest of the step. A refusal of the config ends the step. */
  async #withConfig(input: InputObject, act: (config: Config) => Promise<(() => Promise<void>) | void>): Promise<void> {
    const commands = this.#commands;
    let rest;
    try {
      const config = this.#toConfig(input);
      await commands.next();
      await commands.instance.validate(config.known);
      this.results.push({ step: this.#step, errors: [], state: null });
      if (config.planned !== config.known)
        await commands.withUnknowns(config, (one) => commands.instance.validate(one));
      if (!this.#handedOver)
        for (const found of (await this.#setting.onAccepted?.(input)) ?? []) this.#report(found, true);
      if (!this.#setting.validateOnly) rest = await act(config);
    } catch (error) {
      if (!(error instanceof Refusal && error.ofConfig)) throw error;
      if (this.results.at(-1)?.step === this.#step) this.results.pop();
      this.results.push({ step: this.#step, errors: error.errors, state: null, stage: error.stage });
    }
    await rest?.();
  }

  async #apply(input: InputObject, config: Config, createBeforeDestroy?: boolean): Promise<() => Promise<void>> {
    const plan = await this.#commands.plan(config);
    this.#applied = undefined;
    await this.#commands.apply(plan, config.known, createBeforeDestroy);
    const state = this.#commands.instance.value as ValueObject;
    (this.results.at(-1) as StepOutcome).state = state;
    // From here on the provider is asked only about what it has accepted and made, so no refusal is ordinary.
    return async () => {
      const { action, prior, planned } = plan;
      if (action !== "no-op")
        await this.#invariants({ config: config.known, state, plan: { action, prior, planned } } as InvariantContext);
      await this.#converge(input, config.known);
    };
  }

  async #converge(input: InputObject, config: ValueObject): Promise<void> {
    const { instance } = this.#commands;
    const { stored } = instance;
    const plans = await this.#commands.replan(config);
    const diff = perpetualDiff(instance.subject.schema.block, plans);
    this.#report(diff);
    const reported = this.faults.at(-1) as StepFault;
    if (stored) await this.#observe({ config: input, stored, state: instance.value, plans });
    if (diff) {
      const settled = await this.#commands.settles(plans, config).catch((error: unknown) => {
        if (!(error instanceof Refusal && error.ofConfig)) throw error;
      });
      reported.message += `. A second apply ${settled === undefined ? "fails" : settled ? "settles it" : "does not settle it"}`;
      if (!settled) return;
    }
    this.#applied = input;
  }

  async #read(input: InputObject, { known }: Config): Promise<void> {
    const state = (await readDataSource(this.#commands.instance.subject, known)) as ValueObject;
    (this.results.at(-1) as StepOutcome).state = state;
    await this.#invariants({ config: known, state, plan: null });
    await this.#observe({ config: input, state });
  }

  async #refresh(): Promise<void> {
    if (this.#applied) return this.#converge(this.#applied, this.#toConfig(this.#applied).known);
    await this.#commands.next();
    await this.#commands.instance.refresh();
  }

  async #import(given: string | undefined, input: InputObject | undefined): Promise<void> {
    const { options, outside } = this.#setting;
    const { subject, value } = this.#commands.instance;
    if (!input || (given === undefined && value === null)) return;
    return this.#withConfig(input, async ({ known: config }) => {
      const id = given ?? (await outside(() => importIdOf(options, { config, state: value as ValueObject })));
      const guessed = given === undefined && options.importId === undefined;
      const verdict = await checkImport(subject, { id, guessed, config, ignore: options.importIgnore ?? [] });
      if (typeof verdict === "string") this.notes.add(verdict);
      else this.#report(verdict);
    });
  }

  async #drift(name: string): Promise<void> {
    const [input, commands] = [this.#applied, this.#commands];
    if (!input) return;
    const { known } = this.#toConfig(input);
    const before = commands.instance.value as ValueObject;
    if ((await this.#setting.outside(() => this.#runHook(name, { config: known, state: before }))) === false) return;
    await commands.next();
    // If the hook deleted the object, its ID is no longer ours to delete.
    const { onVanished } = commands.instance;
    commands.instance.onVanished = undefined;
    const after = await commands.reread(
      () => commands.instance.refresh(),
      (state) => !equal(state, before),
    );
    commands.instance.onVanished = onVanished;
    if (equal(after, before))
      this.#report(fault("drift-missed", `A refresh did not notice the drift "${name}"`, { cause: name }));
    await this.#withConfig(input, (config) => this.#apply(input, config));
  }

  async #runHook(name: string, snapshot: Snapshot): Promise<unknown> {
    try {
      return await this.#setting.options.drift?.[name]?.(copy(snapshot));
    } catch (error) {
      throw new UsageError(`the drift hook "${name}" of ${this.#setting.type} failed: ${messageOf(error)}`);
    }
  }

  #handOver(): void {
    // A candidate that has failed on this state would only fail again, and a deposed object stays with its maker.
    const failed = this.faults.some(({ ofCandidate, severity }) => ofCandidate && severity === "error");
    if (this.#handedOver || failed || this.#commands.instance.holdings.objects.length > 1) return;
    this.#earlierRereads = this.rereads;
    this.#commands = this.#drive(this.#setting.candidate as Side);
    this.#handedOver = true;
    this.#applied = undefined;
  }

  async #invariants(context: InvariantContext): Promise<void> {
    const { options, outside } = this.#setting;
    if (options.invariants)
      for (const found of await outside(() => checkInvariants(options, context))) this.#report(found);
  }

  async #observe(seen: Omit<Observation, "subject">): Promise<void> {
    if (this.#handedOver || !this.#setting.onObserved) return;
    const { subject } = this.#commands.instance;
    for (const found of await this.#setting.onObserved({ ...seen, subject })) this.#report(found, true);
  }
}
