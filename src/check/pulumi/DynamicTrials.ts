import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { mapResourceInputs, resourceConfigs, type ResourceCase } from "../../config/ResourceCase.ts";
import { expandUnique, uniquePrefix } from "../../config/unique.ts";
import { Deadlines } from "../../provider/Deadlines.ts";
import type { RequestOf } from "../../provider/Provider.ts";
import { ProviderFailure } from "../../provider/ProviderFailure.ts";
import { watchCall } from "../../provider/watchCall.ts";
import type { DynamicCall, DynamicMethod } from "../../pulumi/DynamicCall.ts";
import { host } from "../../pulumi/host.ts";
import { withLiveTwin } from "../../pulumi/withLiveTwin.ts";
import type { Fault } from "../../rules/Fault.ts";
import { CallRecord, UnmatchedCall } from "../../shadow/CallRecord.ts";
import type { ShadowError } from "../../shadow/ShadowError.ts";
import type { Input } from "../../values/Input.ts";
import { formatPath, type PathStep } from "../../values/Path.ts";
import { messageOf, UsageError } from "../../values/UsageError.ts";
import type { ValueObject } from "../../values/Value.ts";
import type { Harness } from "../Harness.ts";
import type { Sighting } from "../runSequence.ts";
import { toFinding } from "../toFinding.ts";
import type { Trial } from "../Trials.ts";
import { twinFaults } from "../twinFaults.ts";
import { resolveVariables } from "../variables.ts";
import { isDynamicProvider, type Settled } from "./DynamicOptions.ts";
import type { DynamicSecrets } from "./DynamicSecrets.ts";
import { DynamicWalk } from "./DynamicWalk.ts";

/** The run ends once this many sequences have left something behind, or may have. */
const MAX_LEAKS = 3;
/** How long a create that timed out gets to say what it made. */
const GRACE_MS = 5000;

const isApply = (method: DynamicMethod): boolean => ["create", "update", "delete"].includes(method);
const quoted = (step: PathStep, index: number): PathStep =>
  index > 0 && typeof step === "string" && !/^[a-z_]\w*$/i.test(step) ? { key: step } : step;

/** Runs cases through a dynamic provider and its twins, and deletes what they made. */
export class DynamicTrials {
  /** Nothing says whether a dynamic provider has a real backend, so it is taken to have one. */
  readonly leaksMatter = true;
  readonly #harness: Harness;
  readonly #options: Settled;
  readonly #hidden: DynamicSecrets;
  readonly #deadlines: Deadlines;
  #shared?: DynamicCall;
  #leaks = 0;

  constructor(harness: Harness, options: Settled, hidden: DynamicSecrets) {
    this.#harness = harness;
    this.#options = options;
    this.#hidden = hidden;
    this.#deadlines = new Deadlines(true, options.timeout && options.timeout * 1000);
  }

  get exhausted(): boolean {
    return this.#harness.limits.stopped !== undefined || this.#leaks >= MAX_LEAKS;
  }

  async run(sequence: ResourceCase): Promise<Trial> {
    // A provider that never waits for anything would keep signals and timers out.
    await nextTurn();
    const { name, provider, remote = false } = this.#options;
    const prefix = uniquePrefix();
    const resolved = mapResourceInputs(sequence, (input) =>
      resolveVariables(expandUnique(input, prefix), (value) => this.#harness.secrets.add(value)),
    );
    const { secrets, learn } = this.#hidden.begin(resourceConfigs(resolved));
    const [errors, masked, unanswered] = [[] as ShadowError[], new Set<string>(), [] as ValueObject[]];
    const counts = { applies: 0, creates: 0 };

    const instance = (): DynamicCall => {
      const call = this.#bounded(this.#instance());
      return async (method, request) => {
        const { inputs } = request;
        const reply = await call(method, request);
        learn([reply.inputs ?? null, reply.outputs ?? null] as Input);
        if (isApply(method) && !reply.error && !reply.absent) counts.applies++;
        if (method === "create" && !reply.error) counts.creates++;
        if (inputs && reply.error?.kind === "timeout" && !reply.id) unanswered.push(inputs);
        return reply;
      };
    };
    const call = isDynamicProvider(provider)
      ? instance()
      : withLiveTwin(instance(), (method, request) => instance()(method, request), {
          onError: (one) => errors.push(one),
          onMask: (path) => masked.add(formatPath(path)),
        });

    const record = new CallRecord();
    const real = new DynamicWalk(
      (method, request) => record.real({ method, address: name }, request, (own) => call(method, own)),
      remote,
    );
    try {
      await real.run(resolved);
    } finally {
      record.close();
      for (const { resource, reason } of real.leaks) {
        const object = secrets.show({ id: resource.id, ...resource.outputs }, this.#hidden.block);
        this.#harness.leaks.push({ resource: name, object, reason: secrets.scrub(reason) });
      }
    }
    const twin = new DynamicWalk((method, request) => record.replay({ method, address: name }, request), remote);
    await twin.run(resolved).catch((error: unknown) => {
      if (!(error instanceof UnmatchedCall)) throw error;
    });

    const ofTwins = twinFaults({
      errors: () => [...errors, ...record.errors()],
      // Pulumi keeps what check does to its new inputs.
      mutations: () => record.mutations().filter(({ method, field }) => method !== "check" || field !== "news"),
    }).map((one): Fault => (one.rule === "argument-mutation" ? { ...one, severity: "warning" } : one));
    const faults = [...real.faults, ...ofTwins.map((fault) => ({ fault, step: sequence.steps.length }))];
    const sightings = faults.map(({ fault, step }): Sighting => {
      // Without a schema a map cannot be told from an object, so findings are told apart by the outermost name.
      const paths = [...new Set(fault.violations.map(({ path }) => formatPath(path.slice(0, 1))))].filter(Boolean);
      const unknownCreates =
        fault.rule === "timeout" ? unanswered.map((one) => secrets.show(one, this.#hidden.block)) : [];
      const violations = fault.violations.map((one) => ({ ...one, path: one.path.map(quoted) }));
      const finding = toFinding({ ...fault, violations }, name, secrets, this.#hidden.block);
      return { ...finding, path: paths[0] ?? "", paths, step, ofCandidate: false, unknownCreates };
    });
    const results = real.results.map((result) => ({
      ...result,
      errors: result.errors.map((error) => ({ ...error, summary: secrets.scrub(error.summary) })),
    }));
    const leaked = real.leaks.length + unanswered.length > 0;
    if (leaked) this.#leaks++;
    const { stopped } = real;
    return {
      sequence,
      sightings,
      results,
      ...counts,
      rereads: 0,
      masked: [...masked].filter(Boolean),
      notes: [],
      leaked,
      stopped,
    };
  }

  #instance(): DynamicCall {
    const { provider, config = {} } = this.#options;
    if (isDynamicProvider(provider)) return (this.#shared ??= host(provider, config));
    try {
      const made = provider();
      if (isDynamicProvider(made)) return host(made, config);
      throw new Error("it returned something that has no create method");
    } catch (error) {
      throw new UsageError(`options: provider: ${messageOf(error)}; expected a function such as () => new Provider()`);
    }
  }

  /** The calls under the run's limits. A delete is never refused. */
  #bounded(call: DynamicCall): DynamicCall {
    const { limits } = this.#harness;
    const deadlines = this.#deadlines;
    return async (method, request) => {
      const like = { prior: method === "create" ? null : {}, planned: {} } as RequestOf<"apply">;
      if (method !== "delete") limits.admit(isApply(method) ? "apply" : "diff", like);
      await limits.pace();
      const kind = isApply(method) ? `${method} apply` : method;
      const started = performance.now();
      const running = call(method, request);
      try {
        const reply = await watchCall(running, { deadlines, kind, impatient: false });
        if (!reply.error) deadlines.note(kind, performance.now() - started);
        return reply;
      } catch (failure) {
        if (!(failure instanceof ProviderFailure)) throw failure;
        const error = { kind: "timeout", message: failure.message } as const;
        if (method !== "create") return { error };
        // A call in this process cannot be ended, so what it makes is deleted whenever that is known.
        const late = await Promise.race([running, sleep(Math.min(GRACE_MS, deadlines.timeout(kind)))]);
        if (!late)
          running.then(({ id, outputs }) => (id ? call("delete", { id, props: outputs }) : undefined)).catch(() => {});
        return { error, id: late?.id, outputs: late?.outputs };
      }
    };
  }
}
