import type { Case } from "../config/Case.ts";
import { UNIQUE, uniquePrefix } from "../config/unique.ts";
import type { Maker } from "../driver/Keeper.ts";
import { noCounts, type Counts } from "../driver/Walker.ts";
import { intercept, type Call, type CallSubject, type Handler, type Interceptor } from "../provider/Call.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { errorsIn, type Diagnostic } from "../provider/Reply.ts";
import type { Patience } from "../provider/Supervisor.ts";
import { Cleanup } from "../runtime/Cleanup.ts";
import type { ProviderSetup } from "../runtime/Harness.ts";
import { Stopped, type Overseer } from "../runtime/Limits.ts";
import { provisionerHandler, type OwnProvisioner, type ProvisionerSource } from "../runtime/provisionerHandler.ts";
import { Secrets } from "../runtime/Secrets.ts";
import type { Worker } from "../runtime/Worker.ts";
import type { Component, ComponentKind } from "../shadow/ComponentFactory.ts";
import { cached } from "../values/cached.ts";
import { attributePath, type Path } from "../values/Path.ts";
import { isDataSource, nestedAt } from "../values/Schema.ts";
import { candidateOf } from "./setUpSides.ts";
import type { Sides, Testbed } from "./Testbed.ts";

/** A teardown that holds up other types is not waited for once one of its calls has taken this long. */
const STUCK_MS = 1000;

/** The processes and provisioners of one run, each behind the interceptors that every real call goes through. */
export class RealSide {
  readonly prefix = uniquePrefix();
  readonly secrets: Secrets;
  readonly cleanup: Cleanup;
  /** By type. */
  readonly counts = new Map<string, Counts>();
  /** Give up on a call that is far slower than its like. */
  impatient = false;
  overseer?: Overseer;
  /** Ask no live twin. */
  untwinned?: boolean;
  readonly #testbed: Testbed;
  readonly #worker: Worker;
  readonly #case?: Case;
  readonly #interceptors: Interceptor[];
  readonly #isWritten: (address: string) => boolean;
  readonly #makers = new Map<string, Maker & { setup: ProviderSetup }>();
  readonly #provisioners: OwnProvisioner[] = [];
  /** No limit refuses what gets rid of objects. */
  #releasing = false;

  constructor(testbed: Testbed, worker: Worker, sequence?: Case, secrets = new Secrets(testbed.harness.secrets)) {
    const { harness, driver } = testbed;
    this.secrets = secrets;
    this.cleanup = new Cleanup(harness, driver, secrets);
    this.#testbed = testbed;
    this.#worker = worker;
    this.#case = sequence;
    this.#isWritten = (address) => sequence !== undefined && (driver.isWritten?.(sequence, address) ?? false);
    this.#interceptors = [secrets.intercept, ...(sequence ? driver.secure(sequence, this.prefix, secrets) : [])];
  }

  readonly component = (kind: ComponentKind, name: string): Component => {
    if (kind === "provisioner") return { handler: this.#provisioner(name), isolated: false };
    const { real, twin } = this.#testbed.providers.get(name) as Sides;
    const isolated = kind === "candidate" || real.source.kind === "plugin";
    return {
      handler: this.handler(kind, name),
      isolated,
      twin: twin === "live" && !this.untwinned ? this.maker(name, "shadow").handler : undefined,
    };
  };

  /** A provider for calls that have no twin. */
  readonly handler = (kind: ComponentKind, name: string): Handler =>
    this.maker(name, kind === "candidate" ? "shadow" : "real").handler;

  readonly countsOf = (type: string): Counts => cached(this.counts, type, noCounts);

  readonly pause = (ms: number): Promise<void> => this.#testbed.harness.limits.pause(ms, this.#releasing);

  readonly onMask = ({ type, block }: CallSubject, path: Path): void => {
    const isNested = block && nestedAt(block, path[0] as string);
    this.countsOf(type).masked.push(attributePath(isNested ? path : path.slice(0, 1)) || "(the whole reply)");
  };

  /** Text of a provider as it may be shown and learnt from. */
  readonly shown = (text: string): string => this.secrets.scrub(text).replaceAll(this.prefix, UNIQUE);

  readonly shownErrors = (errors: Diagnostic[]): Diagnostic[] =>
    errors.map((error) => ({ ...error, summary: this.shown(error.summary), detail: this.shown(error.detail) }));

  /** Calls with a `purpose` have a process of their own, which may crash or learn things with no effect on the walk. */
  maker(name: string, role: "real" | "shadow", purpose = ""): Maker & { setup: ProviderSetup } {
    const key = `${role} ${name} ${purpose}`;
    return cached(this.#makers, key, () => {
      const setup = this.#testbed.providers.get(name)?.[role] as ProviderSetup;
      const process = this.#worker.process(key, setup, purpose !== "");
      // What may be in a backend is worth any wait.
      const send: Handler = (call) =>
        process.call(call, {
          impatient: this.impatient && !(this.#releasing && setup.backend),
          written: this.#isWritten(call.address),
          budget: this.#budgetOf(call),
        });
      const isRelease = role === "real" && candidateOf(this.#testbed.providers.get(name)) !== undefined;
      const { prefix } = this;
      const maker = { setup, prefix, isRelease, schema: setup.schema, renew: () => process.renew(), handler: send };
      const limits = this.#testbed.harness.limits.interceptor(() => this.#releasing);
      const own = [this.#timekeeper, limits, this.cleanup.interceptor(maker), this.#counter(role)];
      return Object.assign(maker, { handler: intercept(send, [...own, ...this.#interceptors]) });
    });
  }

  /** Destroys what is left. What resists is added to the harness's leaks. */
  async release(): Promise<void> {
    this.#releasing = true;
    await this.cleanup
      .release()
      .finally(() => Promise.allSettled(this.#provisioners.map(async (own) => own.close?.())));
  }

  /** What gets rid of objects is never ended for a budget, though other types may work while it waits. */
  #budgetOf(call: Call): Patience["budget"] {
    const { harness, workers } = this.#testbed;
    const { limits } = harness;
    const isOut = (waitedMs: number): boolean => {
      const holdsUp = this.overseer?.(call, waitedMs) ?? false;
      if (!this.#releasing && call.change !== "delete") return holdsUp || limits.isOvertime;
      if (holdsUp && waitedMs >= STUCK_MS) workers.overlook(this.#worker);
      return false;
    };
    return limits.budget && { isOut, graceMs: limits.budget.graceMs };
  }

  /** A call that is ended for the budget stops the walk, and is no fault. */
  readonly #timekeeper: Interceptor = async (call, next) => {
    if (this.overseer && !this.#releasing && call.change !== "delete") await this.#testbed.workers.rejoin(this.#worker);
    if (!this.#releasing && this.overseer?.(call, 0)) throw new Stopped("time");
    try {
      return await next(call);
    } catch (error) {
      throw error instanceof ProviderFailure && error.outOfTime ? new Stopped("time") : error;
    }
  };

  /** What a twin reads is no work done, and what a candidate applies after a handover is. */
  #counter(role: "real" | "shadow"): Interceptor {
    return async (call, next) => {
      const counts = this.#case?.configuration[call.address]?.generated ? noCounts() : this.countsOf(call.type);
      const reply = await next(call);
      if (errorsIn(reply.diagnostics).length > 0) return reply;
      if (call.change) counts.applies++;
      const makes = call.change === "create" || (role === "real" && isDataSource(call.type));
      if (makes && call.row.value?.(reply)) counts.creates++;
      return reply;
    };
  }

  #provisioner(type: string): Handler {
    const source = this.#testbed.provisioners?.get(type) as ProvisionerSource;
    const own = typeof source === "function" ? source(this.#worker.scratch.directories) : source;
    this.#provisioners.push(own);
    return provisionerHandler(own, this.#testbed.harness, this.secrets);
  }
}
