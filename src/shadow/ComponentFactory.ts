import { callOf, intercept, type Handler } from "../provider/Call.ts";
import type { Reply, Target } from "../provider/Reply.ts";
import { cached } from "../values/cached.ts";
import { CallLog } from "./CallLog.ts";
import { liveTwin, type TwinListener } from "./liveTwin.ts";
import { MutationWatch } from "./MutationWatch.ts";
import type { Mutation, ShadowError } from "./ShadowError.ts";

/** A `candidate` is the next build of the provider of that name. */
export type ComponentKind = "provider" | "candidate" | "provisioner";

/** Something that answers calls. */
export interface Component {
  handler: Handler;
  /** It runs in another process, and so cannot change the objects that it is given. */
  isolated: boolean;
  /** A second instance, to be its live twin. */
  twin?: Handler;
}

/** Where a walk gets all that it calls. */
export interface Components {
  handler(kind: ComponentKind, name: string): Handler;
  /** Runs what is no call, such as a user's hook. Its result is plain data, which the shadow gets in its place. */
  outside<T>(subject: Target, run: () => T | Promise<T>): Promise<T>;
}

/**
 * Gives a real walk and a shadow walk their two sides of every component. Only the real side starts or runs anything:
 * the shadow's calls are answered from the log. Whoever gave `actual` closes what it starts.
 */
export class ComponentFactory {
  readonly real: Components;
  readonly shadow: Components;
  readonly #logs = new Map<string, CallLog>();
  readonly #watch = new MutationWatch();
  readonly #errors: ShadowError[] = [];
  #closed = false;

  constructor(actual: (kind: ComponentKind, name: string) => Component, onMask: TwinListener["onMask"]) {
    const handlers = new Map<string, Handler>();
    const make = (kind: ComponentKind, name: string): Handler => {
      const { handler, isolated, twin } = actual(kind, name);
      const watch = isolated ? [] : [this.#watch.intercept];
      const live = twin ? [liveTwin(intercept(twin, watch), { onError: (one) => this.#errors.push(one), onMask })] : [];
      const logged = intercept(handler, [this.#log(`${kind} ${name}`).intercept, ...live, ...watch]);
      return (call) => (this.#closed ? handler(call) : logged(call));
    };
    const outside =
      (side: "real" | "shadow"): Components["outside"] =>
      async (subject, run) => {
        const [log, call] = [this.#log("outside"), callOf("a hook", {}, {}, subject)];
        const hook = async (): Promise<Reply> => ({ diagnostics: [], ...{ result: await run() } });
        const reply = await (side === "real" ? log.intercept(call, hook) : log.replay(call));
        return (reply as Reply & { result: never }).result;
      };
    this.real = {
      handler: (kind, name) => cached(handlers, `${kind} ${name}`, () => make(kind, name)),
      outside: outside("real"),
    };
    this.shadow = { handler: (kind, name) => this.#log(`${kind} ${name}`).replay, outside: outside("shadow") };
  }

  /** Says that the real walk is done. Its later calls, those of cleanup, have no twin. Throws if called twice. */
  close(): void {
    if (this.#closed) throw new Error("the component factory is closed already");
    this.#closed = true;
    for (const log of this.#logs.values()) log.close();
  }

  /** Where the live twins, and then the shadow walk if it was `walked`, disagreed with the real side. Throws before `close`. */
  errors(walked = true): ShadowError[] {
    if (!this.#closed) throw new Error("shadow errors can be read only after close");
    return [...this.#errors, ...(walked ? [...this.#logs.values()] : []).flatMap((log) => log.errors())];
  }

  mutations(): Mutation[] {
    return this.#watch.mutations();
  }

  #log(key: string): CallLog {
    return cached(this.#logs, key, () => {
      const log = new CallLog();
      if (this.#closed) log.close();
      return log;
    });
  }
}
