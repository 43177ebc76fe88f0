import { createHash } from "node:crypto";
import { verdictOf, type Finding, type Report } from "../../engine/Report.ts";
import { printable, type TextOptions } from "../formatFinding.ts";
import { formatEntry } from "../formatReport.ts";
import { count } from "../formatResource.ts";
import { findingHtml } from "./findingHtml.ts";
import { markup, Markup, type Content } from "./Markup.ts";
import { pageScript } from "./pageScript.ts";
import { pageStyle } from "./pageStyle.ts";
import { resourceHtml } from "./resourceHtml.ts";

/** How many findings, and up to how many types, are open at first. */
const OPEN = 12;
/** How many items of a section are parsed as the page loads. The others are when they are opened. */
const EAGER = 50;

function section(title: string, items: Content[], intro?: string): Content {
  return (
    items.length > 0 &&
    markup`<section><h2>${title}</h2>${intro && markup`<p class="quiet">${intro}</p>`}${items}</section>`
  );
}

function list(lines: string[]): Content[] {
  return lines.length > 0
    ? [markup`<ul class="quiet">${lines.map((line) => markup`<li>${printable(line)}`)}</ul>`]
    : [];
}

/** A report as one HTML file that loads nothing else: the findings, then a map of what was and was not exercised. */
export function formatHtml(report: Report, { rerun }: Pick<TextOptions, "rerun"> = {}): string {
  const { findings, resources, providers } = report;
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const verdict = verdictOf(report);
  const tally = `${count(errors, "error")} and ${count(findings.length - errors, "warning")}`;
  const names = providers.map(({ name, role }) => (role === "candidate" ? `candidate ${name}` : name));
  const subject = printable(names.join(", ") || (resources[0]?.type ?? ""));
  const { sequences } = report;
  const facts = [
    count(resources.length, "type"),
    count(sequences, "sequence"),
    report.validateOnly ? "validation only" : `twin: ${report.twin}`,
    `${report.seconds.toFixed(1)} s`,
    `seed ${report.seed}`,
  ];

  const cards = (some: Finding[], open = 0): Markup[] =>
    some.map((finding, index) => findingHtml(report, finding, { rerun, open: index < open, defer: index >= EAGER }));
  const found = new Map<string, number>();
  for (const { resource, release } of findings)
    found.set(`${resource} ${release}`, (found.get(`${resource} ${release}`) ?? 0) + 1);
  const types = resources.map((resource, index) =>
    resourceHtml(resource, {
      open: resources.length <= OPEN,
      defer: index >= EAGER,
      findings: found.get(`${resource.type} ${resource.release}`) ?? 0,
    }),
  );
  const legend = `How often each attribute was set, changed, unset and left unknown at plan${report.validateOnly ? ", in validation" : ""}. A blank cell does not apply.`;
  const sections = [
    section("Incomplete", list(report.incomplete), "This was asked for, and has not been checked."),
    section("Findings", findings.length > 0 ? cards(findings, Math.min(OPEN, errors || OPEN)) : [markup`<p>None.</p>`]),
    section("Faults of the released side", cards(report.releaseFindings), "These do not count against the candidate."),
    section("Accepted in the baseline", cards(report.baselined)),
    section("Stale in the baseline", list(report.staleBaseline.map(formatEntry)), "Nothing matched these entries."),
    section("Not checked", list(report.notChecked)),
    section("What was exercised", types, legend),
  ];

  // Should text ever get through as markup, it still could neither run nor load anything.
  const hash = createHash("sha256").update(pageScript).digest("base64");
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdict}: ${subject} · tfshadow</title>
<style>${new Markup(pageStyle)}</style>
<header>
<p class="quiet">tfshadow · <code>${subject}</code></p>
<h1><span class="${report.ok ? "passed" : "failed"}">${verdict}</span>: ${tally}</h1>
<p class="quiet">${facts.join(" · ")}</p>
</header>
<div class="controls">
<input id="search" type="search" aria-label="Filter" placeholder="Filter findings and types">
<label><input id="gaps" type="checkbox"> Only types with gaps</label>
<span id="matches" class="quiet" role="status"></span>
</div>
<main>${sections}</main>
<script>${new Markup(pageScript)}</script>
</html>
`.source;
}
