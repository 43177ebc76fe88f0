import type { Stored } from "../driver/Keeper.ts";
import type { CallSubject, Handler } from "../provider/Call.ts";
import type { Fault } from "../rules/Fault.ts";
import { importChanges } from "../rules/importChanges.ts";
import { Refusal } from "../rules/Refusal.ts";
import type { ComponentKind } from "../shadow/ComponentFactory.ts";
import type { Import } from "../terraform/checkImport.ts";
import type { Observation, Observer } from "../terraform/DeploymentSetting.ts";
import { Instance } from "../terraform/Instance.ts";
import { readDataSource } from "../terraform/loadObject.ts";
import { aside, subjectOf, type Subject } from "../terraform/Subject.ts";
import { handedTo } from "../terraform/toStored.ts";
import { differences } from "../values/differences.ts";
import type { InputObject } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import { schemaOf, type ProviderSchema } from "../values/Schema.ts";
import { toStateJson } from "../values/stateJson.ts";
import { toConfig } from "../values/toConfig.ts";
import type { Value } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import {
  candidateError,
  changedValues,
  importDiff,
  importError,
  upgradeDiff,
  upgradeError,
} from "./candidateFaults.ts";
import { outlineOf } from "./outline.ts";
import { stateChanges } from "./stateChanges.ts";

/** What one side says an object, or a data source, is now. */
export function askAgain(subject: Subject, config: InputObject, stored?: Stored): Promise<Value> {
  if (!stored) return readDataSource(aside(subject), toConfig(subject.block, config, "apply"));
  return new Instance(aside(subject), handedTo(subject.schema, stored)).refresh();
}

/** What a gate runs in. Its calls are no part of the walk, and so stay out of the call log. */
export interface GateSetting {
  handler(kind: ComponentKind, provider: string): Handler;
  /** The schema of a provider's candidate build, if it has one. */
  candidateOf(provider: string): ProviderSchema | undefined;
  onMask(subject: CallSubject, path: Path): void;
}

/** Holds candidate builds to what the real side does. A candidate only reads, imports and plans. */
export class Gate implements Observer {
  readonly #setting: GateSetting;
  /** Once the candidate has refused an instance's config, there is no plan of it to compare. */
  readonly #refused = new Set<string>();

  constructor(setting: GateSetting) {
    this.#setting = setting;
  }

  async accepted(provider: string, release: Subject, config: InputObject): Promise<Fault[]> {
    const candidate = this.#candidate(provider, release);
    this.#refused.delete(release.address);
    try {
      if (candidate) await new Instance(candidate).validate(toConfig(candidate.block, config, "apply"));
      return [];
    } catch (error) {
      this.#refused.add(release.address);
      // To refuse what the release cannot apply breaks nobody.
      const isOrdinary = error instanceof ValueError || error instanceof Refusal;
      return [{ ...candidateError(error), ifApplied: isOrdinary }];
    }
  }

  async imported(provider: string, release: Subject, { id, config, ignored, action }: Import): Promise<Fault[]> {
    const candidate = this.#candidate(provider, release);
    if (!candidate || this.#refused.has(release.address)) return [];
    const instance = Object.assign(new Instance(candidate), { ignored: ignored.changes });
    try {
      await instance.import(id);
      const plan = await instance.plan(toConfig(candidate.block, config, "apply"));
      return importDiff(action, plan.action, importChanges(candidate.block, plan, ignored.paths));
    } catch (error) {
      return [importError(error)];
    }
  }

  async observed(provider: string, observation: Observation): Promise<Fault[]> {
    const seen = {
      ...observation,
      subject: { ...aside(observation.subject), handler: this.#setting.handler("provider", provider) },
    };
    const { subject, config, stored, plans, ignored } = seen;
    const candidate = this.#candidate(provider, subject);
    if (!candidate || this.#refused.has(subject.address)) return [];
    const instanceOf = (side: Subject): Instance =>
      Object.assign(new Instance(side, stored && handedTo(side.schema, stored)), { ignored });
    const instance = instanceOf(candidate);
    try {
      await instance.load();
    } catch (error) {
      return [upgradeError(error)];
    }
    try {
      if (!plans) return await this.#values(seen, candidate, await askAgain(candidate, config));
      const state = await instance.refresh();
      const plan = await instance.plan(toConfig(candidate.block, config, "apply"));
      if (!upgradeDiff(candidate.block, plans.refreshed.action, plan)) {
        const isSettled = plan.action === "no-op" && plans.refreshed.action === "no-op";
        return isSettled ? await this.#values(seen, candidate, state) : [];
      }
      // Time may have passed a deadline since the release planned, so it is asked again.
      const release = instanceOf(subject);
      await release.refresh();
      const { action } = await release.plan(toConfig(subject.block, config, "apply"));
      return [upgradeDiff(candidate.block, action, plan) ?? []].flat();
    } catch (error) {
      return [candidateError(error)];
    }
  }

  #candidate(provider: string, { type, address }: Subject): Subject | undefined {
    const schema = this.#setting.candidateOf(provider);
    return (
      schema && schemaOf(schema, type) && subjectOf(this.#setting.handler("candidate", provider), schema, type, address)
    );
  }

  /** Compares what an output would show. What either side changes by itself when asked again is masked. */
  async #values({ subject, config, stored, state }: Observation, candidate: Subject, own: Value): Promise<Fault[]> {
    const [release, block] = [subject.block, candidate.block];
    const changes = stateChanges(
      outlineOf(release),
      block,
      toStateJson(release.type, state),
      toStateJson(block.type, own),
    );
    if (changes.length === 0) return [];
    const varying = [
      ...differences(state, await askAgain(subject, config, stored), release.type),
      ...differences(own, await askAgain(candidate, config, stored), block.type),
    ];
    const isMasked = ({ path }: { path: Path }): boolean =>
      varying.some((other) => other.path.length === 0 || other.path[0] === path[0]);
    for (const { path } of changes.filter(isMasked)) this.#setting.onMask(subject, path);
    return changedValues(changes.filter((one) => !isMasked(one)));
  }
}
