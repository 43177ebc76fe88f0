import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { checkProvider, formatHtml } from "tfshadow";
import { caseOf, storeProvider } from "../../fixtures/storeProvider.ts";
import { emptyResourceReport, plainFinding } from "../../src/engine/Report.ts";
import { onPath, providerBinary, unavailable } from "../support/binaries.ts";
import { project, tfshadow } from "../support/run.ts";

let browser;
afterAll(() => browser?.close());

/** Opens a file in Chromium. `problems` gathers its errors, its dialogs and whatever else it tries to load. */
async function open(context, path, options = {}) {
  const executablePath =
    onPath("chromium") ?? onPath("google-chrome") ?? unavailable(context, "there is no chromium on PATH");
  browser ??= await chromium.launch({ executablePath });
  const page = await browser.newPage({ offline: true, ...options });
  context.onTestFinished(() => page.close());
  const problems = [];
  const url = pathToFileURL(path).href;
  page.on("request", (request) => request.url() !== url && problems.push(request.url()));
  for (const event of ["pageerror", "console", "dialog"])
    page.on(event, (what) => problems.push(`${event} ${what.text?.() ?? what}`));
  await page.goto(url);
  return { page, problems };
}

const saved = (context, report) => join(project(context, { "report.html": formatHtml(report) }), "report.html");

test("a real finding shows its steps, both values and its reproduction, above the map", async (context) => {
  const cwd = project(context, { "cases/seed.json": caseOf("random_integer", { min: 1, max: 3, seed: "" }) });
  const flags = [
    "-r",
    "random_integer",
    "--regressions",
    "cases",
    "--runs",
    "1",
    "--seed",
    "1",
    "--html",
    "report.html",
  ];
  await tfshadow(["check", await providerBinary(context, "random", "3.6.0"), ...flags], { cwd });
  // What a CI server shows of an artifact often runs no script.
  const { page, problems } = await open(context, join(cwd, "report.html"), { javaScriptEnabled: false });

  expect(await page.locator("h2").allInnerTexts()).toEqual(["Findings", "Not checked", "What was exercised"]);
  const finding = page.locator(".finding", { hasText: "random_integer.seed" });
  expect(await finding.locator(".steps").innerText()).toContain('seed = ""');
  const [left, right] = [finding.locator(".left"), finding.locator(".right")];
  expect(await left.innerText()).toBe('""');
  expect(await right.innerText()).toBe("null");
  expect((await left.boundingBox()).y).toBe((await right.boundingBox()).y);
  await finding.getByText("Reproduction", { exact: true }).click();
  expect(await finding.innerText()).toContain('resource "random_integer"');
  expect(await page.locator(".map thead th").allTextContents()).toEqual([
    "attribute",
    "set",
    "change",
    "unset",
    "unknown",
  ]);
  for (const kind of [".yes", ".no"]) expect(await page.locator(kind).count()).toBeGreaterThan(0);
  expect(problems).toEqual([]);
});

const hostile = `</script><script>document.title="run"</script><!--<script>"><img src=x onerror=alert(1)>&amp;`;
const returning = (name) =>
  storeProvider((correct) => ({ create: ({ planned }) => correct.create({ planned: { ...planned, name } }) })).provider;

test("a provider's text stays text, wherever it is shown", async (context) => {
  const report = await checkProvider({
    provider: returning(hostile),
    cases: [caseOf({ name: "a", labels: { [hostile]: hostile } })],
  });
  const everywhere = { ...report.findings[0], message: hostile, output: hostile, resource: hostile, cause: hostile };
  const type = {
    ...emptyResourceReport(hostile),
    notes: [hostile],
    coverage: { attributes: { [hostile]: { set: 1 } } },
  };
  // The last of many are deferred inside script elements.
  report.findings.push(...Array(60).fill(everywhere));
  report.resources.push(...Array(60).fill(type));
  report.providers[0].name = hostile;
  const { page, problems } = await open(context, saved(context, report), { bypassCSP: true });

  expect(await page.locator(".right").first().innerText()).toBe(JSON.stringify(hostile));
  for (const [item, part] of [
    [".finding", "pre"],
    [".type", "tbody th"],
  ]) {
    await page.locator(`${item} > summary`).last().click();
    expect(await page.locator(item).last().locator(part).first().textContent()).toBe(hostile);
  }
  expect(await page.title()).toContain(hostile);
  expect(await page.locator("img, script:not([type])").count()).toBe(1);
  expect(problems).toEqual([]);
});

test("1,600 types load without their maps, and can be searched and opened", async (context) => {
  const report = await checkProvider({ provider: returning("a"), cases: [caseOf({ name: "a" })] });
  report.resources = Array.from({ length: 1600 }, (_, index) => {
    const counts = { set: 2, change: 1, unset: index % 100 === 0 ? 0 : 1, unknown: 1 };
    const attributes = Array.from({ length: index === 1599 ? 20_000 : 40 }, (_, one) => [
      `block.attribute_${one}`,
      counts,
    ]);
    return { ...emptyResourceReport(`cloud_type_${index}`), coverage: { attributes: Object.fromEntries(attributes) } };
  });
  report.findings = report.resources
    .slice(0, 800)
    .map(({ type }) => plainFinding("never-created", type, "No valid config"));
  const { page, problems } = await open(context, saved(context, report));
  const shown = () => page.evaluate(() => document.querySelectorAll(".type:not([hidden])").length);

  expect(await page.evaluate(() => document.querySelectorAll("*").length)).toBeLessThan(40_000);
  await page.check("#gaps");
  expect(await shown()).toBe(16);
  await page.uncheck("#gaps");
  await page.fill("#search", "TYPE_1599");
  expect(await shown()).toBe(1);
  const type = page.locator(".type:not([hidden])");
  await type.locator("summary").click();
  expect(await type.locator(".body").innerText()).toMatch(
    /block.attribute_0\s+2\s+1\s+1\s+1[^]*19600 deeper attributes left out/,
  );
  expect(problems).toEqual([]);
});
