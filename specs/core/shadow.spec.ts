import { setImmediate as tick } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { defineBlock } from "../../src/provider/defineBlock.ts";
import { callOf } from "../../src/provider/Call.ts";
import { forwardCalls, METHODS as ROWS } from "../../src/provider/METHODS.ts";
import { provisionerHandler } from "../../src/runtime/provisionerHandler.ts";
import { Limits } from "../../src/runtime/Limits.ts";
import { ComponentFactory } from "../../src/shadow/ComponentFactory.ts";

const METHODS = Object.keys(ROWS);
const block = defineBlock({
  attributes: { a: { type: "string", optional: true }, at: { type: "number", computed: true } },
});
const warning = { severity: "warning", summary: "careful", detail: "", path: [] };
const error = { severity: "error", summary: "no", detail: "", path: ["a"] };
const request = (a = "x", address = "thing.one") => ({
  type: "thing",
  address,
  config: { a },
  prior: { a: "old" },
  planned: { a },
});

function providerOf(answer = (_method, _request) => ({ diagnostics: [warning, error], state: { a: "answer" } })) {
  const log = [];
  return { log, handler: async ({ method, request: given }) => (log.push(method), answer(method, given)) };
}

/** The two sides of a component, each with a function for every method. */
function pairOf({ handler }, { kind = "provider", twin = undefined, onMask = () => {} } = {}) {
  const factory = new ComponentFactory(() => ({ handler, isolated: false, twin: twin?.handler }), onMask);
  const side = (components) =>
    forwardCalls((method, given) =>
      components.handler(
        kind,
        "p",
      )(callOf(method, kind === "provider" ? ROWS[method] : {}, given, { ...given, block })),
    );
  const [close, errors, mutations] = ["close", "errors", "mutations"].map((name) => () => factory[name]());
  return { real: side(factory.real), shadow: side(factory.shadow), close, errors, mutations };
}

function provisionerOf(apply = async (_request, print) => (print("one"), print("two"), { diagnostics: [error] })) {
  const log = [];
  const validate = async ({ config }) => ({ diagnostics: [{ ...warning, summary: config.a }, error] });
  const own = { validate, apply: (...args) => (log.push("apply"), apply(...args)) };
  return { log, handler: provisionerHandler(own, { limits: new Limits({}) }) };
}

async function isWaiting(promise) {
  return Promise.race([
    promise.then(
      () => false,
      () => false,
    ),
    tick(true),
  ]);
}

describe("a provider and its replay twin", () => {
  test.each(METHODS)(
    "the shadow's %s waits for the real one, gives the same reply and calls nothing",
    async (method) => {
      const provider = providerOf();
      const pair = pairOf(provider);
      const replayed = pair.shadow[method](request());
      expect(await isWaiting(replayed)).toBe(true);
      const reply = await pair.real[method](request());
      expect(await replayed).toEqual(reply);
      expect(reply.diagnostics).toEqual([warning, error]);
      pair.close();
      expect(pair.errors()).toEqual([]);
      expect(provider.log).toEqual([method]);
    },
  );

  test.each(METHODS)(
    "another config in %s still gets the reply, and is a shadow error with both values",
    async (method) => {
      const pair = pairOf(providerOf());
      const reply = await pair.real[method](request("x"));
      expect(await pair.shadow[method]({ ...request("x"), config: { a: "y" } })).toEqual(reply);
      pair.close();
      expect(pair.errors()).toMatchObject([{ method, field: "config", path: ["a"], expected: "x", actual: "y" }]);
    },
  );

  test.each(["planned", "prior", "config"])(
    "an apply that changes its %s argument is a mutation, and no shadow error",
    async (field) => {
      const pair = pairOf(providerOf((_, given) => ((given[field].a = "changed"), { diagnostics: [] })));
      const own = request();
      await pair.real.apply(own);
      await pair.shadow.apply(request());
      pair.close();
      expect(own).toEqual(request());
      expect(pair.errors()).toEqual([]);
      expect(pair.mutations()).toMatchObject([
        { method: "apply", field, path: ["a"], actual: "changed", when: "during" },
      ]);
    },
  );

  test("a later change to what the provider kept or returned is a mutation, and reaches neither side", async () => {
    const kept = { returned: { diagnostics: [], state: { a: "x" } } };
    const pair = pairOf(providerOf((_, given) => ((kept.given = given), kept.returned)));
    const reply = await pair.real.refresh(request());
    kept.given.config.a = kept.returned.state.a = "later";
    expect(reply.state).toEqual({ a: "x" });
    expect((await pair.shadow.refresh(request())).state).toEqual({ a: "x" });
    expect(pair.mutations().map(({ field, when }) => [field, when])).toEqual([
      ["config", "later"],
      ["result", "later"],
    ]);
  });

  test("an object without a prototype, or with the key constructor, is no mutation", async () => {
    const state = Object.assign(Object.create(null), { constructor: { a: "x" } });
    const pair = pairOf(providerOf(() => ({ diagnostics: [], state })));
    await pair.real.refresh(request());
    expect(pair.mutations()).toEqual([]);
  });

  test("what either caller does with its reply changes nothing for the other", async () => {
    const pair = pairOf(providerOf());
    (await pair.real.refresh(request())).state.a = "scribbled";
    expect((await pair.shadow.refresh(request())).state).toEqual({ a: "answer" });
    expect(pair.mutations()).toEqual([]);
  });

  test("repeated calls match in order on one address, and in any order across addresses", async () => {
    let count = 0;
    const pair = pairOf(providerOf(() => ({ diagnostics: [], state: ++count })));
    for (const address of ["one", "one", "two"]) await pair.real.refresh(request("x", address));
    const states = [];
    for (const address of ["two", "one", "one"]) states.push((await pair.shadow.refresh(request("x", address))).state);
    pair.close();
    expect(states).toEqual([3, 1, 2]);
    expect(pair.errors()).toEqual([]);
  });

  test("close releases a waiting shadow call, and a call that one side alone made is an error", async () => {
    const pair = pairOf(providerOf());
    await pair.real.diff(request());
    const waiting = pair.shadow.apply(request());
    expect(() => pair.errors()).toThrow("only after close");
    pair.close();
    await expect(waiting).rejects.toThrow("only the shadow called apply");
    await expect(pair.shadow.import(request())).rejects.toThrow("only the shadow called import");
    expect(pair.errors().map(({ message }) => message)).toEqual([
      "only the shadow called apply",
      "only the shadow called import",
      "only the real side called diff",
    ]);
  });

  test("the log can be replayed after close, a failure included", async () => {
    const pair = pairOf(providerOf(() => Promise.reject(new Error("died"))));
    await expect(pair.real.apply(request())).rejects.toThrow("died");
    pair.close();
    await expect(pair.shadow.apply(request())).rejects.toThrow("died");
    expect(pair.errors()).toEqual([]);
  });
});

describe("a provisioner and its replay twin", () => {
  const job = (a = "x") => ({ address: "thing.one", state: { id: "1" }, config: { a } });

  test("validate waits, and replays warnings and errors", async () => {
    const pair = pairOf(provisionerOf(), { kind: "provisioner" });
    const replayed = pair.shadow.validate(job());
    await pair.real.validate({ ...job("other"), address: "thing.two" });
    expect(await isWaiting(replayed)).toBe(true);
    const reply = await pair.real.validate(job());
    expect(await replayed).toEqual(reply);
  });

  test("apply waits, replays output and error, and executes nothing", async () => {
    const provisioner = provisionerOf();
    const pair = pairOf(provisioner, { kind: "provisioner" });
    const replayed = pair.shadow.apply(job());
    expect(await isWaiting(replayed)).toBe(true);
    expect(await pair.real.apply(job())).toEqual({ diagnostics: [error], output: "onetwo" });
    expect(await replayed).toEqual({ diagnostics: [error], output: "onetwo" });
    pair.close();
    expect(provisioner.log).toEqual(["apply"]);
    expect(pair.errors()).toEqual([]);
  });

  test("another state is a shadow error, and close releases an unmatched apply", async () => {
    const pair = pairOf(provisionerOf(), { kind: "provisioner" });
    await pair.real.apply(job());
    await pair.shadow.apply({ ...job(), state: { id: "2" } });
    const waiting = pair.shadow.apply(job());
    pair.close();
    await expect(waiting).rejects.toThrow("only the shadow");
    expect(pair.errors()).toMatchObject([
      { field: "state", path: ["id"], expected: "1", actual: "2" },
      { field: "request" },
    ]);
  });
});

describe("a live twin", () => {
  const answering = (state) => providerOf(() => ({ diagnostics: [], state: state() }));

  test("is asked everything but apply", async () => {
    const [provider, twin] = [providerOf(), providerOf()];
    const { real } = pairOf(provider, { twin });
    for (const method of METHODS) await real[method](request());
    expect(provider.log).toEqual(METHODS);
    expect(twin.log).toEqual(METHODS.filter((method) => method !== "apply"));
  });

  test("a steady difference is a shadow error, and a value that varies by itself is masked", async () => {
    let clock = 0;
    const masked = [];
    const pair = pairOf(
      answering(() => ({ a: "x", at: ++clock })),
      {
        twin: answering(() => ({ a: "y", at: ++clock })),
        onMask: (_, path) => masked.push(path),
      },
    );
    await pair.real.refresh(request());
    await pair.shadow.refresh(request());
    expect(() => pair.errors()).toThrow("only after close");
    pair.close();
    expect(pair.errors()).toMatchObject([{ path: ["a"], expected: "x", actual: "y" }]);
    expect(masked).toEqual([["at"]]);
  });
});

describe("the component factory", () => {
  const call = (method) => callOf(method, {}, request(), request());

  function factoryOf() {
    const started = [];
    const start = (kind, name) => (started.push(`${kind} ${name}`), { ...providerOf(), isolated: false });
    return { started, factory: new ComponentFactory(start, () => {}) };
  }

  test("starts each component once, for the real side, and keeps providers and provisioners apart", async () => {
    const { factory, started } = factoryOf();
    const replayed = factory.shadow.handler("provider", "a")(call("validate"));
    expect(started).toEqual([]);
    await factory.real.handler("provisioner", "a")(call("validate"));
    expect(await isWaiting(replayed)).toBe(true);
    const real = factory.real.handler("provider", "a");
    expect(factory.real.handler("provider", "a")).toBe(real);
    expect(await real(call("validate"))).toEqual(await replayed);
    expect(started).toEqual(["provisioner a", "provider a"]);
  });

  test("runs a hook for the real side alone, and gives the shadow its result", async () => {
    const { factory } = factoryOf();
    expect(await factory.real.outside(request(), () => ({ id: 1 }))).toEqual({ id: 1 });
    expect(await factory.shadow.outside(request(), expect.unreachable)).toEqual({ id: 1 });
    factory.close();
    expect(factory.errors()).toEqual([]);
  });

  test("errors are read only after close, which happens once", async () => {
    const { factory } = factoryOf();
    await factory.real.handler("provider", "a")(call("diff"));
    await factory.real.handler("provisioner", "b")(call("validate"));
    expect(() => factory.errors()).toThrow("only after close");
    factory.close();
    expect(() => factory.close()).toThrow("closed already");
    expect(factory.errors().map(({ method }) => method)).toEqual(["diff", "validate"]);
  });

  test("a real call after close is made, and is no part of the log", async () => {
    const { factory } = factoryOf();
    factory.close();
    expect((await factory.real.handler("provider", "a")(call("diff"))).state).toEqual({ a: "answer" });
    expect(factory.errors()).toEqual([]);
    await expect(factory.shadow.handler("provider", "a")(call("diff"))).rejects.toThrow("only the shadow");
  });

  test("what only the shadow asks for is never started, and is a shadow error", async () => {
    const { factory, started } = factoryOf();
    const asked = factory.shadow.handler("provider", "a")(call("diff"));
    factory.close();
    await expect(asked).rejects.toThrow("only the shadow called");
    expect(started).toEqual([]);
    expect(factory.errors()).toHaveLength(1);
  });
});
