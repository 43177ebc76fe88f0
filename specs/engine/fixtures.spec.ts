import { checkProvider, defineProvider, Rejection } from "tfshadow";
import { expect, test } from "vitest";
import { manifest, ref } from "../stack/support.ts";

const id = { type: "string", computed: true, stable: true };

/** Groups, and members that live in them. `onJoin` may do something to the group of a new member. */
function backend({ onJoin = (_group, _member) => {}, group = {} } = {}) {
  const [groups, members, log] = [new Map(), new Map(), []];
  let made = 0;
  const store = (objects, kind) => ({
    create: ({ config }) => (
      log.push(`create ${kind}`),
      { ...objects.set(`id${++made}`, { ...config, id: `id${made}` }).get(`id${made}`) }
    ),
    read: ({ state }) => (objects.has(state.id) ? { ...objects.get(state.id) } : null),
    delete: ({ state }) => objects.delete(state.id) && log.push(`delete ${kind}`),
  });
  const provider = defineProvider({
    resources: {
      group: {
        schema: {
          attributes: {
            id,
            title: { type: "string", optional: true },
            password: { type: "string", optional: true, sensitive: true },
          },
        },
        ...store(groups, "group"),
        ...group,
      },
      member: {
        schema: {
          attributes: { id, group: { type: "string", required: true }, admin: { type: "bool", optional: true } },
        },
        ...store(members, "member"),
        create({ config }) {
          if (!groups.has(config.group)) throw new Rejection(`there is no group ${config.group}`);
          onJoin(groups.get(config.group), config, groups);
          return store(members, "member").create({ config });
        },
      },
    },
  });
  const count = (line) => log.filter((one) => one === line).length;
  return { provider, count, left: () => groups.size + members.size };
}

const fixture = [
  manifest("Resource", "g", { type: "group", config: { title: "t", password: "hunter2hunter2" } }),
  manifest("Output", "id", { value: ref("group.g.id") }),
];
const options = {
  fixture,
  resources: ["member"],
  types: { member: { values: { group: ref("output.id") } } },
  runs: 20,
  seed: 1,
};
const found = ({ findings }) =>
  findings.map(({ severity, rule, address, path }) => `${severity} ${rule} ${address} ${path}`.trim());

test("a fixture is applied once for all sequences, and destroyed last", async () => {
  const { provider, count, left } = backend();
  const report = await checkProvider({ ...options, provider });
  expect(report).toMatchObject({ findings: [], resources: [{ type: "member", sequences: 20, refused: 0 }] });
  expect(count("create group")).toBe(1);
  expect(left()).toBe(0);
});

test.for([1, 4])(
  "at a concurrency of %i, a case that damages its parent is found, and the parent is built anew",
  async (concurrency) => {
    const { provider, count, left } = backend({ onJoin: (group, { admin }) => admin && (group.title = "taken over") });
    const report = await checkProvider({ ...options, provider, concurrency });
    expect(found(report)).toEqual(["error perpetual-diff group.g title"]);
    expect(report.findings[0].case.steps).toEqual([
      { op: "apply", remove: ["member.this"] },
      { op: "apply", config: { "member.this": { group: ref("output.id"), admin: true } } },
    ]);
    expect(report.findings[0].step).toBe(1);
    expect(count("create group")).toBeGreaterThan(1);
    expect(left()).toBe(0);
    expect(JSON.stringify(report)).not.toContain("hunter2");
  },
);

test("the case of such a finding holds its parents, and runs with or without the fixture", async ({
  onTestFinished,
}) => {
  const { provider, left } = backend({ onJoin: (group) => (group.title = "taken over") });
  const [finding] = (await checkProvider({ ...options, provider })).findings;
  expect(finding.case.configuration["group.g"].config.password).toEqual({ $variable: "password" });
  process.env.TF_VAR_password = "hunter2hunter2";
  onTestFinished(() => void delete process.env.TF_VAR_password);
  for (const given of [{}, { fixture }])
    expect(found(await checkProvider({ provider, cases: [finding.case], ...given }))).toEqual([
      "error perpetual-diff group.g title",
    ]);
  expect(left()).toBe(0);
});

test("a parent that a case deletes does not take the later sequences with it", async () => {
  const { provider } = backend({ onJoin: (group, { admin }, groups) => admin === false && groups.delete(group.id) });
  const report = await checkProvider({ ...options, provider });
  expect(found(report)).toEqual(["error perpetual-diff group.g"]);
  expect(report.resources[0].creates).toBeGreaterThan(10);
});

test("a fixture's own fault is a finding, and the types are still checked", async () => {
  const { provider } = backend({ group: { read: ({ state }) => ({ ...state, title: "T" }) } });
  const report = await checkProvider({ ...options, provider });
  expect(found(report)).toEqual(["error perpetual-diff group.g title"]);
  expect(report.resources[0].sequences).toBe(20);
});

test("one that keeps it from being applied is a finding too, and says that nothing else was checked", async () => {
  const { provider } = backend({ group: { create: () => null.crash } });
  const report = await checkProvider({ ...options, provider });
  expect(found(report)).toEqual(["error crash group.g"]);
  expect(report.incomplete[0]).toContain("A fault keeps the fixture from being applied");
});

test("an ordinary error in it, or a reference to nothing, ends the check", async () => {
  const refusing = backend({
    group: { create: ({ config }) => Promise.reject(new Rejection(`no ${config.password}`)) },
  });
  await expect(checkProvider({ ...options, provider: refusing.provider })).rejects.toThrow(
    /could not be applied[^]*no \(sensitive\)/,
  );
  const { provider, left } = backend();
  const check = (group, more) =>
    checkProvider({ ...options, provider, types: { member: { values: { group: ref(group) } } }, ...more });
  await expect(check("group.z.id")).rejects.toThrow("no manifest declares group.z");
  await expect(check("group.g.idd")).rejects.toThrow("group.g has no attribute idd");
  await expect(check("group.g.id", { fixture: undefined })).rejects.toThrow("needs a fixture stack");
  expect(left()).toBe(0);
});
