import type { ResourceReport } from "../../engine/Report.ts";
import type { Transition } from "../../generate/Coverage.ts";
import { printable } from "../formatFinding.ts";
import { count, formatResource } from "../formatResource.ts";
import { deferred, markup, type Markup } from "./Markup.ts";

const TRANSITIONS: Transition[] = ["set", "change", "unset", "unknown"];
/** A few types have tens of thousands of attributes. */
const MAX_ROWS = 400;

type Row = [path: string, counts: Partial<Record<Transition, number>>];

function cell(times: number | undefined): Markup {
  if (times === undefined) return markup`<td>`;
  return times === 0 ? markup`<td class="no">never` : markup`<td class="yes">${times}`;
}

function mapHtml(rows: Row[]): Markup {
  const depth = ([path]: Row): number => path.split(".").length;
  const kept = new Set(rows.toSorted((a, b) => depth(a) - depth(b)).slice(0, MAX_ROWS));
  const lines = rows
    .filter((row) => kept.has(row))
    .map(([path, counts]) => markup`<tr><th>${printable(path)}${TRANSITIONS.map((one) => cell(counts[one]))}`);
  const more =
    rows.length > kept.size &&
    markup`<p class="quiet">${count(rows.length - kept.size, "deeper attribute")} left out. The JSON report has them all.</p>`;
  return markup`<table class="map"><thead><tr><th>attribute${TRANSITIONS.map((one) => markup`<th>${one}`)}</thead>${lines}</table>${more}`;
}

/** One type: a line with the share of its transitions that were exercised, which opens to the map of them. */
export function resourceHtml(report: ResourceReport, { open = false, defer = false, findings = 0 }): Markup {
  const rows = Object.entries(report.coverage?.attributes ?? {});
  const times = rows.flatMap(([, counts]) => Object.values(counts));
  const done = times.filter((one) => one > 0).length;
  // The map takes the place of the text's list of gaps.
  const [first = "", ...notes] = formatResource({ ...report, coverage: undefined }).split("\n");
  const figures = first.slice(printable(report.type).length).replace(/^:/, "");
  const rejection = report.coverage?.rejection;
  if (rejection)
    notes.push(printable(`Commonest rejection: ${rejection.message}`), printable(`Try: ${rejection.override}`));
  const body = markup`<div class="body">${notes.map((note) => markup`<p class="quiet">${note.trim()}</p>`)}${rows.length > 0 ? mapHtml(rows) : markup`<p class="quiet">No attributes were generated.</p>`}</div>`;
  const share =
    times.length > 0 &&
    markup`<span class="share">${done}/${times.length}<span class="bar"><span style="width:${Math.floor((100 * done) / times.length)}%"></span></span></span>`;
  return markup`<details class="item type${done < times.length && " gaps"}" data-names="${report.type}"${open && markup` open`}><summary><code class="name">${printable(report.type)}</code>${findings > 0 && markup`<span class="badge">${count(findings, "finding")}</span>`}<span class="quiet">${figures}</span>${share}</summary>${defer ? deferred(body) : body}</details>`;
}
