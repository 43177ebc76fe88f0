import { expect, test } from "vitest";
import { tofuBinary } from "../support/binaries.ts";
import { drawScenario } from "./drawScenario.ts";
import { referee } from "./referee.ts";

test("our verdicts, stored states and calls are OpenTofu's, on a seeded sample", async (context) => {
  const scenarios = Array.from({ length: 60 }, (_, seed) => drawScenario(seed));
  const results = await referee(await tofuBinary(context), scenarios);

  const disagreements = results.flatMap(({ scenario, corruption, disagreement }) =>
    Object.values(disagreement).flatMap((words) => (words ? [`seed ${scenario.seed}, ${corruption}: ${words}`] : [])),
  );
  expect(disagreements).toEqual([]);
  const verdicts = results.map(({ verdict }) => verdict);
  expect(verdicts.filter((verdict) => verdict === "legal").length).toBeGreaterThanOrEqual(25);
  expect(verdicts).toEqual(expect.arrayContaining(["invalid-plan", "inconsistent-final-plan", "inconsistent-result"]));
  expect(verdicts).not.toContain("panic");
});
