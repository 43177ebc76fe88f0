import { expandUnique, UNIQUE } from "../config/unique.ts";
import type { Stored } from "../driver/Keeper.ts";
import type { Fault, Violation } from "../rules/Fault.ts";
import { Instance } from "../terraform/Instance.ts";
import type { Subject } from "../terraform/Subject.ts";
import { handedTo, writeJson } from "../terraform/toStored.ts";
import { leavesOf } from "../values/Input.ts";
import { attributePath, valueAt } from "../values/Path.ts";
import { toConfig } from "../values/toConfig.ts";
import { isUnknown, member, type Value } from "../values/Value.ts";
import { attributesAlong } from "../values/visitAttributes.ts";
import { candidateError, changedValues, upgradeDiff, upgradeError } from "./candidateFaults.ts";
import type { RecordedObject, RecordingFile } from "./RecordingFile.ts";
import { stateChanges } from "./stateChanges.ts";

/** A fault, and if it cannot be held against the candidate, why not. */
export interface Verdict {
  fault: Fault;
  doubt?: string;
}

export interface Replay {
  subject: Subject;
  type: RecordingFile["types"][string];
  recordedAt: string;
  /** The candidate takes provider config, so it could read from a backend that is not here. */
  backend: boolean;
  /** It takes provider config, and has been given none. */
  unconfigured: boolean;
}

const SECRETS = "it may come from the stand-ins for sensitive values";
const CLOCK = "it may depend on the clock";
const REFRESH = "it may depend on a refresh";
const CONFIG = "the candidate was not configured";

/** True if the state holds a time that was still ahead when it was recorded, such as an expiry. */
function hasDeadline({ state }: RecordedObject, recordedAt: string): boolean {
  return leavesOf(state).some(
    (leaf) => typeof leaf === "string" && /^\d{4}-\d\d-\d\dT/.test(leaf) && Date.parse(leaf) > Date.parse(recordedAt),
  );
}

/** Has the candidate upgrade and plan one recorded object. */
export async function replayObject(replay: Replay, object: RecordedObject): Promise<Verdict[]> {
  const { subject, type, unconfigured } = replay;
  const { block } = subject.schema;
  const { hidden = [], masked = [], identity } = object;
  const stored: Stored = {
    version: type.version,
    json: writeJson(object.state),
    private: object.private ?? "",
    identity: identity && { version: identity.version, json: writeJson(identity.value) },
    tainted: false,
  };
  const instance = new Instance(subject, handedTo(subject.schema, stored));
  const doubtOf = (...reasons: [unknown, string][]): string | undefined => reasons.find(([applies]) => applies)?.[1];
  const isOpen = ({ path }: Violation): boolean => ![...hidden, ...masked].includes(attributePath(path.slice(0, 1)));

  let config;
  try {
    config = toConfig(block, expandUnique(object.config, object.unique ?? UNIQUE), "apply");
    await instance.validate(config);
  } catch (error) {
    return [{ fault: candidateError(error), doubt: doubtOf([hidden.some((name) => name in object.config), SECRETS]) }];
  }
  try {
    await instance.load();
  } catch (error) {
    const fault = upgradeError(error);
    return [
      { fault, doubt: doubtOf([hidden.length > 0, SECRETS], [unconfigured && /crashed/.test(fault.message), CONFIG]) },
    ];
  }

  try {
    const upgraded = instance.stored?.json ?? "null";
    const fault = upgradeDiff(block, object.action, await instance.plan(config));
    if (!fault) {
      const changes = changedValues(stateChanges(type.schema, block, stored.json, upgraded).filter(isOpen));
      const certain = (one: Fault): boolean => one.severity === "warning" || !replay.backend;
      return changes.map((one) => ({
        fault: one,
        doubt: doubtOf([!certain(one), REFRESH], [hidden.length > 0 && one.severity === "error", SECRETS]),
      }));
    }
    const prior = instance.value;
    // An argument that takes a known, other value cannot be the work of a clock or of a stand-in.
    const telling = fault.violations.filter((one) => {
      const attribute = attributesAlong(block, one.path)[0];
      return (
        isOpen(one) &&
        one.path.length > 0 &&
        !isUnknown(one.actual) &&
        (!attribute || attribute.optional || attribute.required)
      );
    });
    if (telling.length === 0) {
      return [
        {
          fault,
          doubt: doubtOf(
            [hasDeadline(object, replay.recordedAt), CLOCK],
            [hidden.length > 0, SECRETS],
            [replay.backend, REFRESH],
          ),
        },
      ];
    }
    if (replay.backend) {
      // A refresh may well fill in what the release never stored, but is unlikely to undo what the upgrade changed.
      const wasStored = ({ path }: Violation): boolean =>
        member(object.state as Value, path[0] as string) !== null && valueAt(prior, path) !== undefined;
      return [{ fault, doubt: doubtOf([!telling.some(wasStored), REFRESH]) }];
    }
    // With no backend to reach, a refresh is safe. One that misses the files of the recorded run proves nothing.
    const mended =
      (await instance.refresh().catch(() => null)) !== null &&
      !upgradeDiff(block, object.action, await instance.plan(config));
    return mended ? [] : [{ fault }];
  } catch (error) {
    return [
      {
        fault: candidateError(error),
        doubt: doubtOf([unconfigured, CONFIG], [replay.backend, REFRESH], [hidden.length > 0, SECRETS]),
      },
    ];
  }
}
