import { expect, test } from "vitest";
import { checkWith, SPACE, text, within, world } from "../generate/parentsSupport.ts";
import { refuse } from "../verdict/support.ts";
import { checkBackend, made, thing } from "./schedulingSupport.ts";

const QUEUE = `resource "x_space" "s" {\nname = "s"\nkind = "queue"\n}
resource "x_queue" "a" {\nspace = x_space.s.name\nname = "a"\n}\n`;

/** The limits on applies under which a fault has shown and the check passes. `check` gives both. */
async function passedUnder(first, check) {
  const outcomes = [];
  for (let limit = first; outcomes.length < 3 && limit < 400; limit++) {
    const [isShown, { ok }] = await check(limit);
    if (isShown) outcomes.push(ok ? [limit] : []);
  }
  expect(outcomes).toHaveLength(3);
  return outcomes.flat();
}

test("a fault on standing parents is not lost to a limit that stops its run on parents of its own", async (context) => {
  const passed = await passedUnder(40, async (maxApplies) => {
    let isShown = false;
    const read = ({ state }) => {
      const stored = backend.store.get(`x_queue/${state.id}`) ?? null;
      if (!stored || backend.made("x_queue").length < 14) return stored;
      return ((isShown = true), refuse("cannot parse"));
    };
    const backend = world({ x_space: SPACE, x_queue: { ...within("queue", { note: text() }), hooks: { read } } });
    const options = { parents: ["x_*"], runs: 60, maxApplies };
    const report = await checkWith(context, backend, "x_queue", { x_queue: QUEUE }, options);
    return [isShown, report];
  });
  expect(passed).toEqual([]);
});

test("a fault after a clash is not lost to a limit that stops its run alone", async (context) => {
  const passed = await passedUnder(20, async (maxApplies) => {
    let [isShown, creates] = [false, 0];
    const stuck = new Set();
    const a = thing({
      create: (request) => (creates++, made(request)),
      update({ planned }) {
        if (creates < 8) return planned;
        if (!stuck.has(planned.id)) return (stuck.add(planned.id), refuse("the range overlaps"));
        return ((isShown = true), { ...planned, a: "other" });
      },
    });
    const report = await checkBackend(context, { a }, { runs: 60, maxApplies });
    return [isShown, report];
  });
  expect(passed).toEqual([]);
});
