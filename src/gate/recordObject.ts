import { restoreUnique } from "../config/unique.ts";
import type { Stored } from "../driver/Keeper.ts";
import type { Replan } from "../rules/perpetualDiff.ts";
import type { Secrets } from "../runtime/Secrets.ts";
import type { Observation } from "../terraform/DeploymentSetting.ts";
import { Instance } from "../terraform/Instance.ts";
import { aside } from "../terraform/Subject.ts";
import { differences } from "../values/differences.ts";
import { mapLeaves, type Input, type InputObject } from "../values/Input.ts";
import { attributePath, type Path } from "../values/Path.ts";
import { parseStateJson } from "../values/stateJson.ts";
import { askAgain } from "./Gate.ts";
import type { RecordedObject } from "./RecordingFile.ts";

/** A value of the same type and length that gives nothing else away. */
function standIn(leaf: Input): Input {
  return typeof leaf === "string" ? "x".repeat([...leaf].length) : typeof leaf === "boolean" ? false : 1;
}

/** An object of the real side as a recording keeps it: secrets replaced, and what varies by itself marked. */
export async function recordObject(seen: Observation, prefix: string, secrets: Secrets): Promise<RecordedObject> {
  const { subject, config, state } = seen;
  const [stored, plans] = [seen.stored as Stored, seen.plans as Replan];
  const { block } = subject.schema;
  const hidden = new Set<string>();
  const hide = (data: Input, label?: string): InputObject =>
    mapLeaves(data, (leaf, path: Path) => {
      if (leaf === "" || !secrets.covers(leaf, block, path)) return leaf;
      hidden.add(label ?? attributePath(path.slice(0, 1)));
      return standIn(leaf);
    }) as InputObject;

  const loaded = await new Instance(aside(subject), stored).load();
  const varying = [
    ...differences(plans.unrefreshed.prior, loaded?.state, block.type),
    ...differences(state, await askAgain(subject, config, stored), block.type),
  ];
  const masked = [...new Set(varying.map(({ path }) => attributePath(path.slice(0, 1))))].filter(Boolean);
  const bytes = Buffer.from(stored.private, "base64").toString();
  // Private bytes are opaque, and the Framework nests base64 in them.
  const inner = (bytes.match(/[\w+/]{8,}/g) ?? []).map((text) => Buffer.from(text, "base64").toString());
  const safe = [bytes, ...inner].every((text) => secrets.scrub(text) === text);
  if (!safe) hidden.add("(private)");

  const named = JSON.stringify(config).includes(prefix);
  return {
    config: restoreUnique(hide(config), prefix) as InputObject,
    unique: named ? prefix : undefined,
    state: hide(parseStateJson(stored.json)),
    private: (safe && stored.private) || undefined,
    identity: stored.identity && {
      version: stored.identity.version,
      value: hide(parseStateJson(stored.identity.json), "(identity)"),
    },
    action: plans.unrefreshed.action,
    hidden: hidden.size > 0 ? [...hidden].sort() : undefined,
    masked: masked.length > 0 ? masked.sort() : undefined,
  };
}
