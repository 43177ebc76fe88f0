import { setTimeout as sleep } from "node:timers/promises";
import { uniquePrefix } from "../../config/unique.ts";
import { saysAbsent, saysDown } from "../../driver/errorWords.ts";
import type { Method, ReplyOf } from "../../provider/METHODS.ts";
import { ProviderFailure } from "../../provider/ProviderFailure.ts";
import { accepted, Refusal } from "../../rules/Refusal.ts";
import type { Plan } from "../../rules/planChanges.ts";
import { decideAction } from "../../terraform/decideAction.ts";
import { proposeNew } from "../../terraform/proposeNew.ts";
import { send, type Subject } from "../../terraform/Subject.ts";
import { ID_FIELD } from "../../terraform/TypeHooks.ts";
import { cached } from "../../values/cached.ts";
import { leavesOf, mapLeaves, type Input, type InputObject } from "../../values/Input.ts";
import { mapObject } from "../../values/mapObject.ts";
import { mapUnknowns } from "../../values/mapUnknowns.ts";
import { attributePath, isUnder, valueAt, type Path } from "../../values/Path.ts";
import { primitiveText } from "../../values/primitiveText.ts";
import type { Type } from "../../values/Type.ts";
import { hasUnknown, isNumber, type Value, type ValueObject } from "../../values/Value.ts";
import { setAt, type ConfigPlace } from "../places.ts";
import { formatKey, textAt, type Key } from "./Key.ts";

const RETRY_MS = 200;

/**
 * What a read of an object that was never made gives: nothing, an error, an error that says the backend is in trouble,
 * just what it was given, that and more, or an object with other keys.
 */
export type Sight = "nothing" | "error" | "down" | "echo" | "more" | "other";

/** SDKv2 fills in what is unset with such values. */
const isZero = (leaf: Input): boolean => !leaf;

/** Asks a provider about an object that is yet to be made, by plans and reads alone. No answer of its is judged. */
export class Inquiry {
  /** The object as far as its plan and its config say. */
  readonly object: ValueObject;
  readonly #subject: Subject;
  readonly #config: ValueObject;
  readonly #plan: Plan;
  readonly #answers: Map<string, Promise<unknown>>;

  /** @param answers What the provider has said of the type so far. */
  constructor(subject: Subject, config: ValueObject, plan: Plan, answers: Map<string, Promise<unknown>>) {
    this.#subject = subject;
    this.#config = config;
    this.#plan = plan;
    this.#answers = answers;
    const types = subject.block.type[1];
    this.object = mapObject(plan.planned as ValueObject, (value, name) =>
      mapUnknowns(types[name] as Type, hasUnknown(value) ? (config[name] ?? value) : value, () => null),
    );
  }

  /** The ID that the plan gives the object, if it is a new one. */
  get plannedId(): string | undefined {
    return (this.#plan.action !== "update" && primitiveText(this.object.id ?? null)) || undefined;
  }

  /** True if another value at the path would make it another object. The provider is asked for a plan from one. */
  forcesReplacement(path: Path): Promise<boolean> {
    return this.#once(`plan ${attributePath(path)}`, async () => {
      const value = valueAt(this.object, path) ?? null;
      const other = isNumber(value) ? (value === 1 ? 2 : 1) : `${primitiveText(value)}x`;
      const [name] = path as [string];
      const changed = setAt(this.object as InputObject, path as ConfigPlace, other)[name] as Value;
      const forcing = (await this.forcingFrom({ [name]: changed })) ?? [];
      return forcing.some((one) => isUnder(attributePath(path), attributePath(one)));
    });
  }

  /** The paths that would replace the object if it had been made with these attributes. Undefined if the plan fails. */
  async forcingFrom(attributes: ValueObject): Promise<Path[] | undefined> {
    const [{ block }, config, prior] = [this.#subject, this.#config, { ...this.#withId("0"), ...attributes }];
    const proposed = proposeNew(block, prior, config);
    const reply = await this.#ask("diff", { prior, proposed, config, private: "", identity: null });
    const forcing = reply && decideAction(block, prior, reply.planned, reply.requiresReplace).forcing;
    return forcing?.filter(([name]) => Object.hasOwn(attributes, name as string));
  }

  /**
   * Reads the object as if it had been made, with this ID unless the plan gives one. A `prefix` is swapped for a new one,
   * so that nothing of ours can be found. Any lasting answer is kept.
   */
  async look(keys: Key[], id: string, prefix?: string): Promise<Sight> {
    const question = `read ${keys.map(formatKey)} ${prefix === undefined}`;
    const sight = await this.#once(question, async () => {
      const decoy = uniquePrefix();
      const swap = (leaf: Input): Input => (prefix && typeof leaf === "string" ? leaf.replaceAll(prefix, decoy) : leaf);
      const state = mapLeaves(this.#withId(id) as Input, swap) as ValueObject;
      const first = await this.#look(keys, state);
      return first === "down" ? sleep(RETRY_MS).then(() => this.#look(keys, state)) : first;
    });
    if (sight === "down") this.#answers.delete(question);
    return sight;
  }

  async #look(keys: Key[], state: ValueObject): Promise<Sight> {
    const errors: string[] = [];
    const reply = await this.#ask(
      "refresh",
      { state, private: "", identity: null },
      (words) => void errors.push(words),
    );
    if (!reply) return errors.some(saysDown) ? "down" : "error";
    if (reply.state === null) return "nothing";
    if (keys.length > 0 && keys.every((key) => !textAt(reply.state, key).includes(textAt(state, key)))) return "other";
    const content = (value: Value): Input[] => leavesOf(value as Input).filter((leaf) => !isZero(leaf));
    const known = new Set(content(state).map((leaf) => JSON.stringify(leaf)));
    return content(reply.state).every((leaf) => known.has(JSON.stringify(leaf))) ? "echo" : "more";
  }

  /** True if a read that has a key's value as its ID, and not at the key, finds it there in an object of another name. */
  isIdOfAnother(key: Key, name: Key): Promise<boolean> {
    const text = textAt(this.object, key);
    return this.#once(`id ${formatKey(key)} ${text}`, async () => {
      const state = setAt(this.#withId(text) as InputObject, key.path as ConfigPlace, null) as ValueObject;
      const reply = await this.#ask("refresh", { state, private: "", identity: null });
      const found = reply?.state ?? null;
      return textAt(found, key) === text && textAt(found, name) !== textAt(state, name);
    });
  }

  /**
   * True if the object is shown not to exist. That takes its real ID, from the plan or from the user's template, since
   * a guess that finds nothing shows nothing.
   */
  async isAbsent(template?: string): Promise<boolean> {
    const { planned, action } = this.#plan;
    const isWhole = action !== "update" && !hasUnknown(planned) && !("id" in this.object);
    if (this.plannedId !== undefined || isWhole) return (await this.#look([], this.object)) === "nothing";
    const names = [...(template?.matchAll(ID_FIELD) ?? [])].map((match) => match[1] as string);
    const textOf = (name: string): string => primitiveText(this.#config[name] ?? null) ?? "";
    if (template === undefined || !names.every(textOf)) return false;
    const id = template.replace(ID_FIELD, (_, name: string) => textOf(name));
    const reply = await this.#ask("import", { id }, (words) => saysAbsent(words) && { objects: [] });
    const imported = reply?.objects.find(({ type, state }) => type === this.#subject.type && state !== null);
    if (!imported) return reply !== undefined;
    const { state, private: bytes, identity } = imported;
    return (await this.#ask("refresh", { state, private: bytes, identity }))?.state === null;
  }

  /** The answer to a question that is the same for every object of the type. */
  #once<T>(question: string, ask: () => Promise<T>): Promise<T> {
    // A question that a limit has ended has no answer to keep.
    const forget = (error: unknown): Promise<never> => (this.#answers.delete(question), Promise.reject(error));
    return cached(this.#answers, question, () => ask().catch(forget)) as Promise<T>;
  }

  #withId(id: string): ValueObject {
    const type = this.#subject.block.attributes.id?.type;
    const isOpen = this.plannedId === undefined && (this.#config.id ?? null) === null;
    if (!isOpen || (type !== "string" && type !== "number")) return this.object;
    return { ...this.object, id: type === "string" ? id : Number(id) || 2 ** 31 - 1 };
  }

  /** Undefined if the call fails in any way, unless `meaning` makes a reply of its words. */
  async #ask<M extends Method>(
    method: M,
    fields: Parameters<typeof send<M>>[2],
    meaning?: (words: string) => object | false | undefined,
  ): Promise<ReplyOf<M> | undefined> {
    try {
      return accepted(method, await send(this.#subject, method, fields));
    } catch (error) {
      if (error instanceof Refusal) return (meaning?.(error.message) || undefined) as ReplyOf<M> | undefined;
      if (error instanceof ProviderFailure) return undefined;
      throw error;
    }
  }
}
