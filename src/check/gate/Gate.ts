import { Instance } from "../../lifecycle/Instance.ts";
import { readDataSource } from "../../lifecycle/loadObject.ts";
import { handedTo, type Stored } from "../../lifecycle/Stored.ts";
import { subjectOf, type Subject } from "../../lifecycle/Subject.ts";
import type { Fault } from "../../rules/Fault.ts";
import { differences } from "../../values/differences.ts";
import type { InputObject } from "../../values/Input.ts";
import type { Path } from "../../values/Path.ts";
import { toStateJson } from "../../values/stateJson.ts";
import { toConfig } from "../../values/toConfig.ts";
import type { Value } from "../../values/Value.ts";
import type { Side } from "../walk/Setting.ts";
import { candidateError, changedValues, upgradeDiff, upgradeError } from "./candidateFaults.ts";
import type { Observation } from "./Observation.ts";
import { outlineOf } from "./outline.ts";
import { stateChanges } from "./stateChanges.ts";

/** What one side says an object, or a data source, is now. */
export function askAgain(subject: Subject, config: InputObject, stored?: Stored): Promise<Value> {
  const quiet = { ...subject, onExcused: undefined };
  if (!stored) return readDataSource(quiet, toConfig(subject.schema.block, config, "apply"));
  return new Instance(quiet, handedTo(subject.schema, stored)).refresh();
}

/** Holds a candidate build to what the real side does. The candidate only reads and plans. */
export class Gate {
  readonly #side: Side;
  readonly #subject: Subject;
  readonly #onMask: (path: Path) => void;
  /** Once the candidate has refused a config, there is no plan of it to compare. */
  readonly #refused = new Set<InputObject>();

  constructor(candidate: Side, type: string, onMask: (path: Path) => void) {
    this.#side = candidate;
    this.#subject = subjectOf(candidate.provider, candidate.schema, type, `${type}.this`);
    this.#onMask = onMask;
  }

  readonly validate = async (config: InputObject): Promise<Fault[]> => {
    try {
      await new Instance(this.#subject).validate(toConfig(this.#subject.schema.block, config, "apply"));
      return [];
    } catch (error) {
      this.#refused.add(config);
      return [candidateError(error)];
    }
  };

  readonly compare = async (seen: Observation): Promise<Fault[]> => {
    const { config, stored, plans } = seen;
    if (this.#refused.has(config)) return [];
    await this.#side.renew?.();
    const { schema } = this.#subject;
    const instance = new Instance(this.#subject, stored && handedTo(schema, stored));
    try {
      await instance.load();
    } catch (error) {
      return [upgradeError(error)];
    }
    try {
      if (!plans) return await this.#values(seen, await askAgain(this.#subject, config));
      const state = await instance.refresh();
      const plan = await instance.plan(toConfig(schema.block, config, "apply"));
      if (!upgradeDiff(schema.block, plans.refreshed.action, plan)) {
        return plan.action === "no-op" && plans.refreshed.action === "no-op" ? await this.#values(seen, state) : [];
      }
      // Time may have passed a deadline since the release planned, so it is asked again.
      const release = new Instance({ ...seen.subject, onExcused: undefined }, stored);
      await release.refresh();
      const { action } = await release.plan(toConfig(seen.subject.schema.block, config, "apply"));
      return [upgradeDiff(schema.block, action, plan) ?? []].flat();
    } catch (error) {
      return [candidateError(error)];
    }
  };

  /** Compares what an output would show. What either side changes by itself when asked again is masked. */
  async #values({ subject, config, stored, state }: Observation, own: Value): Promise<Fault[]> {
    const [release, { block }] = [subject.schema.block, this.#subject.schema];
    const changes = stateChanges(
      outlineOf(release),
      block,
      toStateJson(release.type, state),
      toStateJson(block.type, own),
    );
    if (changes.length === 0) return [];
    const varying = [
      ...differences(state, await askAgain(subject, config, stored), release.type),
      ...differences(own, await askAgain(this.#subject, config, stored), block.type),
    ];
    const isMasked = ({ path }: { path: Path }): boolean =>
      varying.some((other) => other.path.length === 0 || other.path[0] === path[0]);
    for (const { path } of changes.filter(isMasked)) this.#onMask(path);
    return changedValues(changes.filter((one) => !isMasked(one)));
  }
}
