import type { Input, InputObject } from "../../values/Input.ts";
import { algorithmOf, keyFor } from "../keyMaterial.ts";
import { ordinaryLeaves } from "../leafValues.ts";
import { put, valueFor } from "../ordinaryValue.ts";
import { filledIn, known, placesOf, type ConfigPlace } from "../places.ts";
import { hasFormat } from "../roleOf.ts";
import type { SchemaPart } from "../SchemaPart.ts";
import { isKept, type Rule } from "./Rule.ts";

function keyRule(algorithm: SchemaPart, key: SchemaPart): Rule {
  function mend(config: InputObject, near: ConfigPlace, keep: ConfigPlace[]): InputObject {
    const [named, actual] = [algorithm, key].map((part) => algorithmOf(known(valueFor(config, part, near))));
    if (!named || !actual || named === actual) return config;
    const name = ordinaryLeaves(algorithm).find((one: Input) => algorithmOf(one) === actual);
    const leads = key.isPinned || (isKept(config, key, near, keep) && !algorithm.isPinned);
    if (leads) return name === undefined ? config : put(config, algorithm, near, name);
    const pem = keyFor(named, key.context.seed);
    if (!key.facts.offered.includes(pem)) key.facts.offered.push(pem);
    return put(config, key, near, pem);
  }
  return {
    key: `key ${algorithm.path}`,
    settle: (config, keep) => placesOf(config, algorithm).reduce((result, near) => mend(result, near, keep), config),
  };
}

/** The rules that keep each private key of a config in step with the attribute that names its algorithm. */
export function keyRules(root: SchemaPart, config: InputObject): Rule[] {
  return filledIn(root, config).flatMap(({ part }) => {
    if (!part.isField || part.kind !== "string" || !hasFormat(part, "key algorithm")) return [];
    const keys = (part.parent as SchemaPart).members.filter((one) => one !== part && hasFormat(one, "private key"));
    // `ca_key_algorithm` goes with `ca_private_key`.
    const key = keys.find(({ snakeName }) => snakeName.split("_")[0] === part.snakeName.split("_")[0]) ?? keys[0];
    return key ? [keyRule(part, key)] : [];
  });
}
