import { saysTaken } from "../driver/errorWords.ts";
import type { Held, Keeper, Lead, Maker, Stored } from "../driver/Keeper.ts";
import type { Call } from "../provider/Call.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { errorsIn, type Reply } from "../provider/Reply.ts";
import { equal } from "../values/equal.ts";
import { parseStateJson } from "../values/stateJson.ts";
import type { Value } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { describeObject } from "./describeObject.ts";
import { hasOpenSuspect, isRefused, outcomeOf, type Doubt } from "./Doubt.ts";
import type { ProviderSetup } from "./Harness.ts";
import type { Ledger } from "./Ledger.ts";
import type { Secrets } from "./Secrets.ts";

/** How many of an object's past states are kept, to find it by if its last one is wrong. */
const EARLIER_STATES = 3;

/** The provider that a sequence sends its calls to. */
export interface OwnMaker extends Maker {
  setup: ProviderSetup;
  /** The unique prefix of the sequence. */
  prefix: string;
  /** It is the released side of a gate. */
  isRelease: boolean;
}

export function heldOf(states: Stored[]): Held {
  return { ...(states.at(-1) as Stored), earlier: states.slice(0, -1) };
}

/** One object that a sequence has made, or has tried to, as the replies about it have it. */
export class Tracked {
  /** The call that created it. */
  readonly call: Call;
  readonly keeper: Keeper;
  readonly secrets: Secrets;
  maker: OwnMaker;
  /** Its last few states, oldest first, each of which it may be deleted by. Empty if it does not exist. */
  states: Stored[] = [];
  /** Its last state, even once it is gone. */
  last?: Stored;
  /** Its create or its updates, if they have not cleanly succeeded. */
  doubts: Doubt[] = [];
  /** A call that succeeded has returned it. */
  seen = false;
  /** A refresh denied it, although nobody deleted it. */
  vanished = false;
  /** The error of its last read while it resisted and its parent was still there. */
  readError?: string;
  /** The same object as the release had it before a handover. */
  before?: Pick<Tracked, "maker" | "states">;
  readonly #write: ReturnType<Ledger["entry"]>;
  /** As the ledger has it. */
  #rank?: number;

  constructor(call: Call, maker: OwnMaker, keeper: Keeper, secrets: Secrets, ledger: Ledger) {
    this.call = call;
    this.maker = maker;
    this.keeper = keeper;
    this.secrets = secrets;
    this.#write = ledger.entry();
  }

  /** A plugin without a backend keeps nothing outside its scratch directory, which is emptied anyway. */
  get mayOutlast(): boolean {
    return this.maker.setup.backend || !this.maker.setup.executable;
  }

  /** True if no state of it is ours to delete by, though its create has returned one. */
  get isSuspect(): boolean {
    return !this.last && this.doubts.some(({ suspect }) => suspect);
  }

  describe(value = parseStateJson((this.last as Stored).json) as Value): string {
    return describeObject(value, this.call.block, this.secrets, this.maker.prefix);
  }

  /** Takes a call that is about to be sent. A change is in doubt, and in the ledger, until it has answered. */
  begin(maker: OwnMaker, call: Call): Doubt | undefined {
    const { searcher } = this.keeper;
    if (!this.mayOutlast || !(call.change === "create" || (call.change === "update" && searcher))) return undefined;
    const shown = maker.setup.backend ? this.describe(call.row.config?.(call.request) ?? {}) : "";
    const relead = (): Lead | undefined => searcher?.lead(maker, call, maker.prefix);
    const doubt: Doubt = { outcome: "pending", shown, lead: relead(), relead };
    // If this throws, the call is not sent.
    this.record([...this.doubts, doubt]);
    this.doubts.push(doubt);
    return doubt;
  }

  /** Takes the reply to a call, and gives it as the walk may have it: without a state that may be somebody else's. */
  take(maker: OwnMaker, call: Call, reply: Reply, doubt?: Doubt): Reply {
    const errors = errorsIn(reply.diagnostics);
    const failed = errors.length > 0;
    if (failed && !call.change) return reply;
    const { searcher } = this.keeper;
    const last = this.states.at(-1);
    let stored;
    try {
      stored = this.keeper.store(call, reply, { schema: maker.schema, last });
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      // What cannot be stored is as good as no answer.
      if (doubt) doubt.outcome = "lost";
      return reply;
    }
    if (doubt && stored && call.change === "create") searcher?.learn(maker, call, reply, maker.prefix);
    if (doubt && stored && !failed) this.dismiss(doubt);
    else if (doubt) {
      const said = formatDiagnostics(errors);
      const lead = searcher?.lead(maker, call, maker.prefix, reply);
      Object.assign(doubt, { said, lead, outcome: failed ? outcomeOf(said) : "lost" });
      if (
        stored &&
        (maker.setup.backend || saysTaken(said)) &&
        searcher?.vouches(call, reply, maker.prefix) === false
      ) {
        Object.assign(doubt, { suspect: stored, mark: searcher.mark(call, reply, maker.prefix) });
        this.record();
        // A state that breaks a rule must be judged, and ends the walk.
        return searcher.breaksRule(call, reply) ? reply : searcher.emptied(reply);
      }
    }
    if (stored) this.keep(stored, maker);
    else if (call.change === "delete" && !failed) this.states = [];
    if (stored && !failed) this.#confirm();
    if (stored !== undefined && (stored || !call.change)) this.vanished = !stored;
    if (call.change || this.#rank !== call.owner?.rank || !equal(last, this.states.at(-1))) this.record();
    return reply;
  }

  keep(stored: Stored, maker = this.maker): void {
    if (maker.setup !== this.maker.setup) {
      this.before = { maker: this.maker, states: this.states };
      [this.maker, this.states] = [maker, []];
    }
    const others = this.states.filter(({ json }) => json !== stored.json);
    this.states = [...others.slice(-EARLIER_STATES), (this.last = stored)];
  }

  dismiss(doubt?: Doubt): void {
    this.doubts = this.doubts.filter((one) => one !== doubt);
  }

  /** Strikes it out. */
  forget(): void {
    [this.states, this.doubts] = [[], []];
    this.record();
  }

  /** Brings the ledger up to date. */
  record(doubts = this.doubts): void {
    const { call, maker, states } = this;
    const rank = (this.#rank = call.owner?.rank);
    const { backend, executable, config, env, dynamic } = maker.setup;
    // Without a backend there is nothing that could outlive the scratch directory.
    if (!backend) return;
    const open = doubts.findLast((doubt) => !isRefused(doubt) || hasOpenSuspect(doubt));
    this.#write({
      provider: { executable, config, env, dynamic },
      type: call.type,
      objects: states.length > 0 ? [heldOf(states)] : [],
      ours: states.some(({ tainted }) => tainted) || undefined,
      creating: open?.shown,
      leads: doubts.length > 0 ? doubts.flatMap(({ lead }) => lead ?? []) : undefined,
      rank,
    });
  }

  /** The object is where its state says. What earlier calls may have left beside it is only worth a look. */
  #confirm(): void {
    this.seen = true;
    this.doubts = this.doubts.flatMap(({ shown, lead }) => (lead ? [{ outcome: "refused", shown, lead }] : []));
  }
}
