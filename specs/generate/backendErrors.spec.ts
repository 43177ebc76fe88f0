import { createPrivateKey } from "node:crypto";
import { checkProvider, plugin } from "tfshadow";
import { expect, test } from "vitest";
import { UNIQUE } from "../../src/config/unique.ts";
import { providerBinary } from "../support/binaries.ts";
import { configsIn, error, harness, optional, PREFIX, required, updatesIn } from "./support.ts";

const one = (attributes, blocks = {}) => ({ nesting: "list", maxItems: 1, attributes, blocks });
const labels = optional(["map", "string"]);
const listOf = (...faults) => {
  const found = faults.flat().filter(Boolean);
  return found.length > 0
    ? [error("", `Failed to create thing: Thing "${PREFIX}a" is invalid: [${found.join(", ")}]`)]
    : [];
};
const wrapped = (reason) =>
  error(
    "",
    `error writing thing: Error making API request.\n\nURL: PUT http://api/v1/x\nCode: 400. Errors:\n\n* ${reason}`,
  );

/** Runs a type with a backend whose answers are those of `apply`. */
async function against(schema, apply, count, options = {}) {
  const [applied, refusals] = [[], []];
  const answer = (config) => {
    const errors = apply(config).filter(Boolean);
    if (errors.length === 0) applied.push(config);
    refusals.push(...errors.map(({ summary }) => summary));
    return errors;
  };
  const made = harness(schema, { backend: true, apply: answer, ...options });
  const cases = await made.run(count);
  return { ...made, cases, applied, times: (words) => refusals.filter((text) => text.includes(words)).length };
}

test("each fault in a backend's list is located and learnt for good", async () => {
  const schema = {
    attributes: { name: required(), restart_policy: optional() },
    blocks: { subject: { nesting: "list", minItems: 1, attributes: { scope_key: required(), api_group: optional() } } },
  };
  const apply = ({ restart_policy, subject }) =>
    listOf(
      restart_policy === null && 'spec.restartPolicy: Required value: valid values: "OnFailure", "Never"',
      subject.flatMap(({ scope_key, api_group }, index) => [
        !["User", "Team"].includes(scope_key) &&
          `subjects[${index}].scopeKey: Unsupported value: "${scope_key}": supported values: "User", "Team"`,
        api_group === null && `subjects[${index}].apiGroup: Required value`,
      ]),
    );
  const { applied, times } = await against(schema, apply, 40);
  expect(applied[0]).toMatchObject({ restart_policy: "OnFailure", subject: [{ scope_key: "User" }] });
  expect([times("restartPolicy"), times("apiGroup"), times("scopeKey")]).toEqual([1, 1, 1]);
});

test("the words around a backend's reason say nothing of a value", async () => {
  const apply = () => [wrapped("permission denied")];
  const { cases } = await against({ path: required() }, apply, 4);
  expect(JSON.stringify(cases)).not.toContain("http");
});

test("a value that allows another attribute is set with it", async () => {
  const apply = ({ type, node_count }) =>
    listOf(
      node_count !== null &&
        type !== "Balanced" &&
        "spec.nodeCount: Forbidden: may only be set when `type` is 'Balanced'",
    );
  const { applied, times } = await against(
    { name: required(), type: optional(), node_count: optional("number") },
    apply,
    40,
  );
  expect(applied.some(({ node_count }) => node_count !== null)).toBe(true);
  expect(times("nodeCount")).toBe(1);
});

test("a URL that the backend dials gives way to what can stand in for it", async () => {
  const schema = {
    name: required(),
    discovery_url: optional("string", "Cannot be used with `validation_pubkeys`."),
    validation_pubkeys: optional(["list", "string"]),
  };
  const apply = ({ discovery_url, validation_pubkeys }) => [
    discovery_url !== null && wrapped("error checking discovery URL"),
    discovery_url === null && !validation_pubkeys?.[0]?.includes("PUBLIC KEY") && wrapped("no way to verify"),
  ];
  const hints = { examples: [{ name: "a", discovery_url: "https://127.0.0.1:1/" }] };
  expect((await against(schema, apply, 2, { hints })).applied).toHaveLength(1);
});

test("addresses are IPs where IPs are meant, and leave loopback only where it is refused", async () => {
  const schema = {
    name: required(),
    ip: required(),
    addresses: required(["set", "string"], "The IPv6 addresses of the record."),
    protocol: required("string", "The IP protocol."),
  };
  const apply = ({ ip }) => listOf(/^127/.test(ip) && `ip: Invalid value: "${ip}": may not be in the loopback range`);
  const { applied, cases, times } = await against(schema, apply, 30);
  expect(applied[0]).toMatchObject({ ip: "192.0.2.1", addresses: ["::1"], protocol: "a" });
  expect(times("loopback")).toBe(1);
  expect(
    configsIn(cases)
      .flatMap(({ addresses }) => addresses)
      .join(),
  ).not.toMatch(/192|db8/);
});

const SELECTING = {
  attributes: { name: required() },
  blocks: { spec: one({}, { selector: one({ match_labels: labels }), template: one({ labels }) }) },
};
const selects = ({ spec: [spec] }) => {
  const wanted = Object.entries(spec?.selector[0]?.match_labels ?? {});
  return wanted.every(([key, value]) => spec.template[0]?.labels?.[key] === value);
};

test("a selector and its labels change and shrink together if an example has them equal", async () => {
  const spec = [{ selector: [{ match_labels: { app: "web" } }], template: [{ labels: { app: "web" } }] }];
  const { cases, shrink, seen } = await against(SELECTING, () => [], 30, {
    hints: { examples: [{ name: "a", spec }] },
  });
  const offered = [];
  for (const sequence of cases.slice(0, 6)) shrink(sequence, () => true, offered);
  const both = configsIn([...cases, ...offered]).flatMap(({ spec: [one] = [] }) =>
    one?.selector?.[0]?.match_labels && one.template?.[0]?.labels ? [seen({ name: "a", spec: [one] })] : [],
  );
  expect(new Set(both.map(({ spec: [{ selector }] }) => JSON.stringify(selector))).size).toBeGreaterThan(2);
  expect(both.filter((config) => !selects(config))).toEqual([]);
});

test("values that an error says must match are kept in step", async () => {
  const apply = (config) =>
    listOf(
      !selects(config) && "spec.template.labels: Invalid value: null: `selector` does not match template `labels`",
    );
  const { applied, times } = await against(SELECTING, apply, 40);
  expect(applied.filter(({ spec }) => spec[0]?.selector[0]?.match_labels).length).toBeGreaterThan(3);
  expect(times("does not match")).toBe(1);
});

test("a key is of the algorithm that is named beside it", async () => {
  const configs = configsIn(await harness({ key_algorithm: required(), private_key_pem: required() }).run(40));
  const pairs = configs
    .filter(({ key_algorithm, private_key_pem }) => /^(ECDSA|RSA)$/.test(key_algorithm) && private_key_pem.length > 80)
    .filter(({ private_key_pem }) => private_key_pem.startsWith("-----BEGIN"))
    .map((config) => `${config.key_algorithm} ${createPrivateKey(config.private_key_pem).asymmetricKeyType}`);
  expect(new Set(pairs)).toEqual(new Set(["ECDSA ec", "RSA rsa"]));
});

test("a released provider that asks for a key and its algorithm gets them", async (context) => {
  const provider = plugin(await providerBinary(context, "tls", "3.1.0"));
  const report = await checkProvider({ provider, resources: ["tls_cert_request"], seed: 1, runs: 3 });
  expect(report.resources[0].creates).toBeGreaterThan(0);
});

const BODY = { kind: "Map", metadata: { name: `${UNIQUE}a` }, spec: { size: 3, colour: "red", port: 1 } };

test.for([
  ["a dynamic value", "dynamic", BODY, (body) => body],
  ["a JSON document", "string", JSON.stringify(BODY), (body) => JSON.parse(body)],
])("the inside of %s is varied and repaired, and it stays the same object", async ([, type, body, read]) => {
  const plain = (value) => read(value.$value ?? value);
  const apply = (config) =>
    listOf(!plain(config.body).spec?.mode && 'spec.mode: Required value: valid values: "Fast", "Slow"');
  const { cases, shrink, times } = await against({ body: required(type) }, apply, 25, {
    hints: { examples: [{ body }] },
  });
  const offered = [];
  shrink(cases.at(-1), () => true, offered);
  const bodies = configsIn([...cases, ...offered]).map((config) => read(config.body));
  for (const each of bodies) expect(each).toMatchObject({ kind: "Map", metadata: BODY.metadata, spec: { port: 1 } });
  expect(bodies[1].spec.mode).toBe("Fast");
  expect(times("spec.mode")).toBeLessThan(3);
  const changed = (key) =>
    updatesIn(cases).some(
      (pair) =>
        new Set(
          configsIn([{ steps: pair.map((config) => ({ op: "apply", config })) }]).map(
            (config) => read(config.body).spec[key],
          ),
        ).size > 1,
    );
  expect([changed("size"), changed("colour")]).toEqual([true, true]);
});

test("a lifetime is hours, a wait is milliseconds, and nothing waits for readiness or sets a timeout", async () => {
  const schema = {
    attributes: {
      name: required(),
      ttl: required(),
      max_ttl_seconds: required("number"),
      create_duration: required(),
      wait_for_rollout: optional("bool"),
    },
    blocks: {
      timeouts: { nesting: "single", attributes: { create: optional() } },
      wait: one({ ready: optional("bool") }),
    },
  };
  const hints = {
    examples: [{ name: "a", wait_for_rollout: true, wait: [{ ready: true }], timeouts: [{ create: "9m" }] }],
  };
  const configs = configsIn((await against(schema, () => [], 40, { hints })).cases);
  expect(configs[0]).toMatchObject({ ttl: "1h", max_ttl_seconds: 14_400, create_duration: "1ms" });
  const timings = configs.map(({ wait_for_rollout, wait, timeouts }) =>
    JSON.stringify([wait_for_rollout, wait, timeouts]),
  );
  expect(new Set(timings)).toEqual(new Set(['[false,null,[{"create":"9m"}]]']));
});

test("a short run sets and changes every attribute that the backend takes, beside one that it refuses in silence", async () => {
  const names = Array.from({ length: 60 }, (_, index) => `note_${index}`);
  const schema = {
    name: required(),
    words: optional(["list", "string"]),
    ...Object.fromEntries(names.map((name) => [name, optional("number")])),
  };
  const { generator, applied } = await against(schema, ({ note_7 }) => [note_7 !== null && error("", "no")], 40);
  const unreached = Object.entries(generator.coverage().attributes).filter(([, { set, change }]) => !set || !change);
  expect(unreached.map(([path]) => path)).toEqual(["note_7"]);
  expect(applied.map(({ words }) => words)).toContainEqual([`${PREFIX}b`, `${PREFIX}a`]);
});

test("the hint names what the backend misses, and not what validation has been brought to accept", async () => {
  const schema = { name: required(), backend: optional(), mode: required() };
  const validate = ({ mode }) => [mode !== "on" && error("mode", `expected mode to be one of ["on"], got ${mode}`)];
  const apply = ({ name }) => [
    error("", `error writing auth backend role: Code: 404. Errors:\n\n* no handler for route "auth/role/${name}"`),
  ];
  const { generator } = await against(schema, apply, 1, { validate });
  expect(generator.coverage().rejection.path).toBe("backend");
});
