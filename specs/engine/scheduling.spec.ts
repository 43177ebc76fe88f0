import { describe, expect, test } from "vitest";
import { formatReport } from "tfshadow";
import { build, checked, refuse } from "../verdict/support.ts";
import { made, reportOf, rulesOf, schema, text, thing } from "./schedulingSupport.ts";

/** A type whose creates are written to a log, and which refuses its first ones with these answers. */
function logged(log, type, answers = [], create = made) {
  const left = [...answers];
  return thing({ create: (request) => (log.push(type), left.length > 0 ? refuse(left.shift()) : create(request)) });
}

describe("the first round", () => {
  test("takes each type to its first create before a fault is confirmed or a second sequence runs", async () => {
    const log = [];
    const wrong = (request) => ({ ...made(request), a: "other" });
    const provider = build({
      a: logged(log, "a", [], wrong),
      b: logged(log, "b", ["no quota", "no zone"]),
      c: logged(log, "c"),
    });
    const report = await checked({ provider, runs: 10 });
    expect(log.slice(0, 6).join("")).toBe("abbbca");
    expect(rulesOf(report)).toContain("inconsistent-result a");
  });

  test("has one try under way at a time, and starts no process for each", async () => {
    const answers = ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta"];
    const starts = [];
    let started = 0;
    const create = (request) => (answers.length > 0 ? (starts.push(started), refuse(answers.pop())) : made(request));
    await checked({
      provider: build({ a: thing({ create }) }, { configure: () => void started++ }),
      runs: 12,
      concurrency: 4,
    });
    expect([starts.length, new Set(starts.slice(1)).size]).toEqual([8, 1]);
  });

  test("changes nothing that a seed finds for a type, whichever others are beside it", async () => {
    const picky = thing({
      create: (request) => (request.planned.a === null ? refuse("a is required") : made(request)),
      update: ({ planned, prior }) => ({ ...planned, b: prior.b }),
    });
    const provider = build({ a: thing(), b: picky, c: thing() });
    const outcome = async (options) => {
      const report = await checked({ provider, runs: 25, ...options });
      return [reportOf(report, "b"), report.findings];
    };
    const alone = await outcome({ resources: ["b"] });
    expect(alone[1]).not.toEqual([]);
    expect([await outcome({ concurrency: 4 }), await outcome({ timeBudget: 3600 })]).toEqual([alone, alone]);
  });
});

describe("a type that is never created", () => {
  test("ends when its refusals differ only in what they repeat of the request", async () => {
    let requests = 0;
    const create = ({ planned }) =>
      refuse(`PUT /v1/${planned.name}: 404, request ${requests++}: no route for "${planned.a ?? ""}"`);
    const report = await checked({ provider: build({ a: thing({ create }) }), runs: 100 });
    expect(report.resources[0].sequences).toBe(13);
    expect(rulesOf(report)).toEqual(["never-created a"]);
    expect(formatReport(report)).toContain("Ended early: 12 tries in a row got no answer that an earlier one had not");
  });

  test("goes on while they are new", async () => {
    const answers = [..."cdefghijklmnopqrstuvwxyz"].map((letter) => `Error making request.\nmissing "field_${letter}"`);
    const report = await checked({ provider: build({ a: logged([], "a", answers) }), runs: 30 });
    expect([report.status, report.resources[0].refused]).toEqual([0, answers.length]);
  });

  test("is not sent its crash again and again", async () => {
    const log = [];
    const provider = build({ a: logged(log, "a", [], () => null.id) });
    expect(rulesOf(await checked({ provider, runs: 200 }))).toContain("crash a");
    expect(log.length).toBeLessThan(25);
  });

  test("goes on past a crash that one attribute of its example brings on", async () => {
    const create = (request) => (request.planned.a === null ? made(request) : null.id);
    const types = { a: { examples: [{ name: "x", a: "y" }] } };
    const report = await checked({ provider: build({ a: thing({ create }) }), types, runs: 30 });
    expect([rulesOf(report), report.incomplete, report.resources[0].sequences]).toEqual([["crash a"], [], 30]);
  });
});

test("a crash in a block that many others hold is not sent for each of them", async () => {
  const probe = { nesting: "single", attributes: { header: text } };
  const blocks = Object.fromEntries([..."cdefghijklmnopqrstuvwxyz"].map((name) => [name, probe]));
  const crashes = new Set();
  const apply = (request) => {
    const at = Object.keys(blocks).find((name) => request.planned[name]?.header === "");
    return at ? (crashes.add(at), null.id) : { ...request.planned, id: request.prior?.id ?? "1" };
  };
  const a = { schema: { ...schema, blocks }, create: apply, update: apply };
  const report = await checked({ provider: build({ a }), runs: 200 });
  expect([new Set(rulesOf(report)), report.resources[0].sequences]).toEqual([new Set(["crash a"]), 200]);
  expect(crashes.size).toBeLessThan(8);
});
