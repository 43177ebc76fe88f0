import { sampler } from "../../src/constraints/sampler.ts";
import { copy } from "../../src/values/copy.ts";
import { equal } from "../../src/values/equal.ts";
import { mapObject } from "../../src/values/mapObject.ts";
import { mapUnknowns } from "../../src/values/mapUnknowns.ts";
import { makeBlock, nestedAt } from "../../src/values/Schema.ts";
import { fromStateJson } from "../../src/values/stateJson.ts";
import { hasDynamic, memberType } from "../../src/values/Type.ts";
import { isObject, isTyped, isUnknown, unknown } from "../../src/values/Value.ts";
import { corrupt, refined } from "./corrupt.ts";

const IDENTITY = { version: 0, type: ["object", { name: "string" }] };
const OK = { diagnostics: [] };

/** Rebuilds an object with each attribute, at any depth, passed through `change`. */
function mapAttributes(block, object, change) {
  if (!isObject(object)) return object;
  return mapObject(object, (value, name) => {
    const nested = nestedAt(block, name);
    const inner = (one) => mapAttributes(nested.block, one, change);
    let mapped = value;
    if (nested && Array.isArray(value)) mapped = value.map(inner);
    else if (nested && isObject(value)) mapped = nested.nesting === "map" ? mapObject(value, inner) : inner(value);
    return block.attributes[name] ? change(block.attributes[name], mapped, name) : mapped;
  });
}

/** The value that the backend gives a computed attribute. It keeps what `refined` promises. */
function backendValue(type, round) {
  if (type === "dynamic") return { $type: "string", $value: `p${round}` };
  if (typeof type === "string") return { string: `p${round}`, number: 2 + round, bool: round % 2 === 0 }[type];
  if (type[0] === "tuple") return type[1].map((one) => backendValue(one, round));
  if (type[0] === "object") return mapObject(type[1], (one) => backendValue(one, round));
  return type[0] === "map" ? { k: backendValue(type[1], round) } : [backendValue(type[1], round)];
}

function resolved(type, value, round) {
  if (isUnknown(value)) return backendValue(type, round);
  if (isTyped(value)) return { ...value, $value: resolved(value.$type, value.$value, round) };
  const inner = (one, key) => resolved(memberType(type, key), one, round);
  return Array.isArray(value) ? value.map(inner) : isObject(value) ? mapObject(value, inner) : value;
}

const withoutWriteOnly = (block, object) =>
  mapAttributes(block, object, ({ writeOnly }, value) => (writeOnly ? null : value));

function honestPlan({ block, seed }, { prior, proposed }) {
  const settled = withoutWriteOnly(block, proposed);
  if (equal(settled, prior)) return prior;
  return mapAttributes(block, settled, ({ computed, optional, type, nested }, value, name) => {
    const manner = (seed + name.charCodeAt(0)) % 4;
    if (!computed || (value !== null && (optional || manner < 2))) return value;
    if (manner === 0 && !nested) return backendValue(type, 0);
    return manner === 3 && !hasDynamic(type) ? sampler(seed)(refined(type)) : unknown();
  });
}

/**
 * A provider that plays scenarios. Each answer depends only on the request and on the command that is under way, so
 * two cores that ask alike are answered alike. It keeps the calls of each command.
 */
export class Actor {
  /** The changes that were made to replies, by type. */
  corruptions = new Map();
  #scenarios;
  #calls = new Map();
  #round = 0;
  #command = "plan";

  constructor(scenarios) {
    this.#scenarios = new Map(scenarios.map((scenario) => [scenario.type, scenario]));
  }

  begin(round, command) {
    [this.#round, this.#command, this.#calls] = [round, command, new Map()];
  }

  callsOf(type) {
    return this.#calls.get(type) ?? [];
  }

  schema = async () => ({
    provider: makeBlock({}),
    resources: mapObject(Object.fromEntries(this.#scenarios), ({ block }) => ({
      version: 0,
      block,
      identity: IDENTITY,
    })),
    dataSources: {},
    planDestroy: true,
    schemaOptional: true,
  });

  validateProvider = async () => OK;
  configure = async () => OK;
  validate = async () => OK;
  stop = async () => {};

  upgrade = async ({ type, json }) => {
    const state = fromStateJson(this.#scenarios.get(type).block.type, json);
    return this.#answer("upgrade", { type, state }, () => ({ state }));
  };

  refresh = async (request) => this.#answer("refresh", request, (_, { state }) => ({ state }));

  diff = async (request) =>
    this.#answer("diff", request, (scenario, plain) => ({
      planned: honestPlan(scenario, plain),
      requiresReplace: scenario.forceNew.map((name) => [name]),
    }));

  apply = async (request) =>
    this.#answer("apply", request, ({ block }, { planned }) => ({
      state: withoutWriteOnly(block, resolved(block.type, planned, this.#round)),
    }));

  #answer(method, { type, address: _address, ...given }, honest) {
    const scenario = this.#scenarios.get(type);
    const { block, corrupt: site, legacy, seed } = scenario;
    // Like the SDKs, it does not read what is promised about the unknown values of a config.
    const plain = (value, field) =>
      field === "config" || field === "proposed" ? mapUnknowns(block.type, value, unknown) : value;
    const request = mapObject(given, plain);
    const earlier = this.callsOf(type);
    this.#calls.set(type, [...earlier, { method, ...copy(request) }]);
    const call = method === "diff" && this.#command === "plan" && earlier.at(-1)?.method === "diff" ? "second" : method;
    const stamp = `${this.#round} ${this.#command} ${call}`;
    const carried = { private: Buffer.from(stamp).toString("base64"), identity: { name: stamp } };
    const reply = { ...OK, ...carried, legacy, ...honest(scenario, request) };
    const due = site?.round === this.#round && site.call === call && [this.#command, "both"].includes(site.command);
    // The delete of a replacement is mostly left alone, so that its create is reached.
    if (!due || (request.config === null && scenario.configs[this.#round] && seed % 8 > 0)) return reply;
    const [corrupted, words] = sampler(seed + 1)(corrupt(block, request, reply));
    this.corruptions.set(type, words);
    return corrupted;
  }
}
