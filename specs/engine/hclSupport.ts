import { checkProvider } from "tfshadow";
import { expect } from "vitest";
import { directory, world } from "../stack/support.ts";

export const hcl = (name, ...lines) =>
  `resource "thing" "${name}" {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
export const named = (name, ...lines) => hcl(name, `name = "${name}"`, ...lines);
export const steps = (...files) => directory(Object.fromEntries(files.map((text, index) => [`${index + 1}.tf`, text])));

/** The creates, updates and deletes of a case that passes. */
export async function callsOf(...files) {
  const { provider, log, objects } = world();
  const report = await checkProvider({ provider, cases: [steps(...files)] });
  expect(report.findings).toEqual([]);
  expect(report.resources.flatMap(({ staleCases }) => staleCases)).toEqual([]);
  expect(objects.size).toBe(0);
  return log.join();
}
