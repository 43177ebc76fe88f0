import { setImmediate as tick } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { defineBlock } from "../../src/provider/defineBlock.ts";
import { forwardCalls, METHODS } from "../../src/provider/forwardCalls.ts";
import { ComponentFactory } from "../../src/shadow/ComponentFactory.ts";
import { liveTwin } from "../../src/shadow/liveTwin.ts";
import { providerPair } from "../../src/shadow/providerPair.ts";
import { provisionerPair } from "../../src/shadow/provisionerPair.ts";

const block = defineBlock({
  attributes: { a: { type: "string", optional: true }, at: { type: "number", computed: true } },
});
const schema = {
  provider: block,
  resources: { thing: { version: 0, block } },
  dataSources: { fact: { version: 0, block } },
};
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
  const note = (name) => async () => void log.push(name);
  const calls = forwardCalls(async (method, given) => (log.push(method), answer(method, given)));
  return { ...calls, log, schema: async () => schema, stop: note("stop"), close: note("close") };
}

function provisionerOf(apply = async (_request, print) => (print("one"), print("two"), { diagnostics: [error] })) {
  const log = [];
  const validate = async ({ config }) => ({ diagnostics: [{ ...warning, summary: config.a }, error] });
  return {
    log,
    validate,
    apply: (...args) => (log.push("apply"), apply(...args)),
    stop: async () => {},
    close: async () => {},
  };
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
  test("have the same resource types and data sources", async () => {
    const { real, shadow } = providerPair(providerOf());
    expect(await shadow.schema()).toEqual(await real.schema());
  });

  test.each(METHODS)(
    "the shadow's %s waits for the real one, gives the same reply and calls nothing",
    async (method) => {
      const provider = providerOf();
      const pair = providerPair(provider);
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
      const pair = providerPair(providerOf());
      const reply = await pair.real[method](request("x"));
      expect(await pair.shadow[method]({ ...request("x"), config: { a: "y" } })).toEqual(reply);
      pair.close();
      expect(pair.errors()).toMatchObject([{ method, field: "config", path: ["a"], expected: "x", actual: "y" }]);
    },
  );

  test.each(["planned", "prior", "config"])(
    "an apply that changes its %s argument is a mutation, and no shadow error",
    async (field) => {
      const pair = providerPair(providerOf((_, given) => ((given[field].a = "changed"), { diagnostics: [] })));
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
    const pair = providerPair(providerOf((_, given) => ((kept.given = given), kept.returned)));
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
    const pair = providerPair(providerOf(() => ({ diagnostics: [], state })));
    await pair.real.refresh(request());
    expect(pair.mutations()).toEqual([]);
  });

  test("what either caller does with its reply changes nothing for the other", async () => {
    const pair = providerPair(providerOf());
    (await pair.real.refresh(request())).state.a = "scribbled";
    expect((await pair.shadow.refresh(request())).state).toEqual({ a: "answer" });
    expect(pair.mutations()).toEqual([]);
  });

  test("repeated calls match in order on one address, and in any order across addresses", async () => {
    let count = 0;
    const pair = providerPair(providerOf(() => ({ diagnostics: [], state: ++count })));
    for (const address of ["one", "one", "two"]) await pair.real.refresh(request("x", address));
    const states = [];
    for (const address of ["two", "one", "one"]) states.push((await pair.shadow.refresh(request("x", address))).state);
    pair.close();
    expect(states).toEqual([3, 1, 2]);
    expect(pair.errors()).toEqual([]);
  });

  test("close releases a waiting shadow call, and a call that one side alone made is an error", async () => {
    const pair = providerPair(providerOf());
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

  test("the record can be replayed after close, a failure included", async () => {
    const pair = providerPair(providerOf(() => Promise.reject(new Error("died"))));
    await expect(pair.real.apply(request())).rejects.toThrow("died");
    pair.close();
    await expect(pair.shadow.apply(request())).rejects.toThrow("died");
    expect(pair.errors()).toEqual([]);
  });

  test("stop and close reach the provider from the real side alone", async () => {
    const provider = providerOf();
    const { real, shadow } = providerPair(provider);
    for (const side of [shadow, real]) await side.stop().then(() => side.close());
    expect(provider.log).toEqual(["stop", "close"]);
  });
});

describe("a provisioner and its replay twin", () => {
  const job = (a = "x") => ({ address: "thing.one", state: { id: "1" }, config: { a } });

  test("validate waits, and replays warnings and errors", async () => {
    const pair = provisionerPair(provisionerOf());
    const replayed = pair.shadow.validate(job());
    await pair.real.validate({ ...job("other"), address: "thing.two" });
    expect(await isWaiting(replayed)).toBe(true);
    const reply = await pair.real.validate(job());
    expect(await replayed).toEqual(reply);
  });

  test("apply waits, replays output and error, and executes nothing", async () => {
    const provisioner = provisionerOf();
    const pair = provisionerPair(provisioner);
    const [real, shadow] = [[], []];
    const replayed = pair.shadow.apply(job(), (text) => shadow.push(text));
    expect(await isWaiting(replayed)).toBe(true);
    await pair.real.apply(job(), (text) => real.push(text));
    expect(await replayed).toEqual({ diagnostics: [error] });
    pair.close();
    expect(real).toEqual(["one", "two"]);
    expect(shadow).toEqual(["one", "two"]);
    expect(provisioner.log).toEqual(["apply"]);
    expect(pair.errors()).toEqual([]);
  });

  test("another state is a shadow error, and close releases an unmatched apply", async () => {
    const pair = provisionerPair(provisionerOf());
    await pair.real.apply(job(), () => {});
    await pair.shadow.apply({ ...job(), state: { id: "2" } }, () => {});
    const waiting = pair.shadow.apply(job(), () => {});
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

  test("is asked everything but apply, and gets stop and close", async () => {
    const [provider, twin] = [providerOf(), providerOf()];
    const { real } = liveTwin(provider, twin, schema);
    for (const method of [...METHODS, "stop", "close"]) await real[method](request());
    expect(twin.log).toEqual(provider.log.filter((method) => method !== "apply"));
  });

  test("a steady difference is a shadow error, and a value that varies by itself is masked", async () => {
    let clock = 0;
    const masked = [];
    const pair = liveTwin(
      answering(() => ({ a: "x", at: ++clock })),
      answering(() => ({ a: "y", at: ++clock })),
      schema,
      (path) => masked.push(path),
    );
    await pair.real.refresh(request());
    expect(() => pair.errors()).toThrow("only after close");
    pair.close();
    expect(pair.errors()).toMatchObject([{ path: ["a"], expected: "x", actual: "y" }]);
    expect(masked).toEqual([["at"]]);
  });
});

describe("the component factory", () => {
  function factoryOf() {
    const started = [];
    const start = (make) => async (type, id) => {
      started.push(id);
      if (type === "broken") throw new Error("cannot start");
      return make();
    };
    return {
      started,
      factory: new ComponentFactory({ provider: start(providerOf), provisioner: start(provisionerOf) }),
    };
  }

  test("gives both faces one pair for each id, and keeps providers and provisioners apart", async () => {
    const { factory, started } = factoryOf();
    const shadow = factory.shadow.provider("p", "a");
    expect(await isWaiting(shadow)).toBe(true);
    expect(started).toEqual([]);
    const real = await factory.real.provider("p", "a");
    expect(await factory.real.provider("p", "a")).toBe(real);
    await factory.real.provisioner("q", "a");
    const reply = await real.diff(request());
    expect(await (await shadow).diff(request())).toEqual(reply);
    factory.close();
    expect(started).toEqual(["a", "a"]);
    expect(factory.errors()).toEqual([]);
  });

  test("shares a creation error, and refuses one id for two types", async () => {
    const { factory, started } = factoryOf();
    for (const face of [factory.real, factory.shadow, factory.real])
      await expect(face.provider("broken", "a")).rejects.toThrow("cannot start");
    await expect(factory.real.provider("p", "a")).rejects.toThrow('cannot also be of type "p"');
    expect(started).toEqual(["a"]);
  });

  test("errors are read only after close, which happens once", async () => {
    const { factory } = factoryOf();
    await (await factory.real.provider("p", "a")).diff(request());
    await (await factory.real.provisioner("q", "b")).validate({ address: "thing.one", config: { a: "x" } });
    expect(() => factory.errors()).toThrow("only after close");
    factory.close();
    expect(() => factory.close()).toThrow("closed already");
    expect(factory.errors().map(({ method }) => method)).toEqual(["diff", "validate"]);
  });

  test("a pair made after close starts closed", async () => {
    const { factory } = factoryOf();
    factory.close();
    await factory.real.provider("p", "a");
    await expect((await factory.shadow.provider("p", "a")).diff(request())).rejects.toThrow("only the shadow");
  });

  test("what only the shadow asks for is never started, and is a shadow error", async () => {
    const { factory, started } = factoryOf();
    const asked = factory.shadow.provider("p", "a");
    factory.close();
    await expect(asked).rejects.toThrow("only the shadow asked");
    expect(started).toEqual([]);
    expect(factory.errors()).toHaveLength(1);
  });
});
