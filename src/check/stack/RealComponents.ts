import { forwardCalls, invoke } from "../../provider/forwardCalls.ts";
import { errorsIn, type Calls, type Provider } from "../../provider/Provider.ts";
import type { Provisioner } from "../../provider/Provisioner.ts";
import { Scratch } from "../../provider/Scratch.ts";
import type { Fault } from "../../rules/Fault.ts";
import type { Components } from "../../shadow/ComponentFactory.ts";
import { liveTwin } from "../../shadow/liveTwin.ts";
import type { Twinned } from "../../shadow/Pair.ts";
import type { Node } from "../../stack/Graph.ts";
import { attributePath, type Path } from "../../values/Path.ts";
import { schemaOf } from "../../values/Schema.ts";
import { Gate } from "../gate/Gate.ts";
import type { Observation } from "../gate/Observation.ts";
import type { Setup } from "../Harness.ts";
import { Seat } from "../Seat.ts";
import type { Secrets } from "../Secrets.ts";
import type { Figures } from "./Figures.ts";
import type { PreparedStack } from "./prepareStack.ts";
import type { ProvisionerSource } from "./StackOptions.ts";
import { supervised } from "./supervised.ts";

/** The processes and provisioners of one sequence over a stack, which share one scratch directory. */
export class RealComponents implements Components {
  /** The providers that have a second process as a twin. */
  readonly twins: Twinned<Provider>[] = [];
  readonly #stack: PreparedStack;
  readonly #secrets: Secrets;
  readonly #figures: Figures;
  readonly #scratch = new Scratch();
  readonly #seats = new Map<string, { real: Seat; shadow?: Seat }>();
  readonly #provisioners: Provisioner[] = [];
  /** The type that a provider was last called for. */
  #type = "";

  constructor(stack: PreparedStack, secrets: Secrets, figures: Figures) {
    this.#stack = stack;
    this.#secrets = secrets;
    this.#figures = figures;
    const seat = (setup: Setup): Seat => {
      const made = new Seat(stack.harness, setup, this.#scratch);
      made.begin({ secrets, applies: 0, creates: 0 });
      return made;
    };
    for (const [name, { real, candidate, twin }] of stack.providers) {
      const shadow = twin === "live" ? real : candidate;
      this.#seats.set(name, { real: seat(real), shadow: shadow && seat(shadow) });
    }
  }

  seatOf({ provider }: Node): Seat {
    return this.#seats.get(provider!.name)!.real;
  }

  async provider(name: string): Promise<Provider> {
    const { real, shadow } = this.#seats.get(name)!;
    const { schema } = real.setup;
    const isLive = this.#stack.providers.get(name)?.twin === "live";
    const twin = isLive ? liveTwin(real.provider, (shadow as Seat).provider, schema, this.#onMask) : undefined;
    if (twin) this.twins.push(twin);
    const calls = forwardCalls(async (method, request) => {
      const { type, config, prior } = request as Calls["apply"][0];
      this.#type = type;
      // A refusal may quote a secret that no reply has held yet.
      if (method === "validate") this.#secrets.addSensitive(schemaOf(schema, type)!.block, config);
      const reply = await invoke(twin?.real ?? real.provider, method, request);
      const [report, ok] = [this.#figures.of(type), errorsIn(reply.diagnostics).length === 0];
      if (method === "validate") report[ok ? "accepted" : "rejected"]++;
      if (ok && method === "apply") report.applies++;
      if (ok && !prior && (method === "apply" || method === "read")) report.creates++;
      return reply;
    });
    // A live twin watches for mutations itself.
    return { ...real.provider, ...calls, isolated: isLive || real.provider.isolated };
  }

  async provisioner(type: string): Promise<Provisioner> {
    const provisioner = supervised(this.#stack.provisioners.get(type) as ProvisionerSource, this.#scratch, this.#stack);
    this.#provisioners.push(provisioner);
    return provisioner;
  }

  /** Holds the node's candidate build, if it has one, to what the real side has shown. */
  async gate(node: Node, seen: Observation): Promise<Fault[]> {
    const { real, shadow } = this.#seats.get(node.provider!.name)!;
    const schema = this.#stack.providers.get(node.provider!.name)?.candidate?.schema;
    if (!shadow || !schema || !schemaOf(schema, node.type)) return [];
    const gate = new Gate({ provider: shadow.provider, schema }, node.type, this.#onMask);
    // What the gate asks the release again is no part of the walk, so it stays out of the record.
    const subject = { ...seen.subject, provider: real.provider };
    return [...(await gate.validate(seen.config)), ...(await gate.compare({ ...seen, subject }))];
  }

  async renew(): Promise<void> {
    await this.#each((seat) => seat.renew());
  }

  /** Ends the processes. A later call starts one again. */
  async rest(): Promise<void> {
    await this.#each((seat) => seat.close());
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#provisioners.map((provisioner) => provisioner.close()));
    await this.rest().finally(() => this.#scratch.remove());
  }

  async #each(act: (seat: Seat) => Promise<void>): Promise<void> {
    const seats = [...this.#seats.values()].flatMap(({ real, shadow }) => (shadow ? [real, shadow] : [real]));
    for (const result of await Promise.allSettled(seats.map(act)))
      if (result.status === "rejected") throw result.reason;
  }

  readonly #onMask = (path: Path): void => {
    const { masked } = this.#figures.of(this.#type);
    const name = attributePath(path) || "(the whole reply)";
    if (!masked.includes(name)) masked.push(name);
  };
}
