import { nodesOf } from "../../config/Case.ts";
import { toCase } from "../../config/storedCase.ts";
import type { Detail, Finding, Report } from "../../engine/Report.ts";
import { RULES } from "../../rules/RULES.ts";
import { formatCase } from "../formatCase.ts";
import { printable, type TextOptions } from "../formatFinding.ts";
import { count } from "../formatResource.ts";
import { findingFiles } from "../hcl/writeFindings.ts";
import { deferred, markup, type Content, type Markup } from "./Markup.ts";

/** The files of a larger case would outweigh the page. */
const MAX_NODES = 200;

export interface FindingView extends Pick<TextOptions, "rerun"> {
  open?: boolean;
  defer?: boolean;
}

/** A value with the part marked in which it differs from the other side's. */
function marked(text = "", other = ""): Content {
  const [own, theirs] = [[...printable(text)], [...printable(other)]];
  const shortest = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shortest && own[start] === theirs[start]) start++;
  while (end < shortest - start && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const [head, middle, tail] = [own.slice(0, start), own.slice(start, own.length - end), own.slice(own.length - end)];
  return [head.join(""), middle.length > 0 && markup`<mark>${middle.join("")}</mark>`, tail.join("")];
}

function detailsTable(details: Detail[], [left, right]: [string, string]): Markup {
  const compared = details.some(({ expected }) => expected !== undefined);
  const rows = details.map(({ path, message, expected, actual }) => {
    const values = markup`<td class="left">${marked(expected, actual)}<td class="right">${marked(actual, expected)}`;
    return markup`<tr><th scope="row">${path && markup`<code>${printable(path)}</code>: `}<span>${printable(message)}</span>${compared && values}`;
  });
  return markup`<table class="values">${compared && markup`<thead><tr><td><th>${left}<th>${right}</thead>`}${rows}</table>`;
}

function stepsList(finding: Finding): Content {
  const { nodes, steps } = formatCase(finding);
  const items = steps.map(
    (step, index) => markup`<li class="${index === finding.step && "at"}"><code>${printable(step)}</code>`,
  );
  return (
    items.length > 0 &&
    markup`${nodes && markup`<p><code>${printable(nodes)}</code></p>`}<ol class="steps">${items}</ol>`
  );
}

function reproductionHtml(report: Report, finding: Finding): Content {
  if (!finding.case) return undefined;
  const size = nodesOf(toCase(finding.case)).length;
  if (size > MAX_NODES)
    return markup`<p class="quiet">Its case has ${size} nodes. <code>--out DIR</code> writes it and its reproduction.</p>`;
  const files = Object.entries(findingFiles(report, finding));
  const rank = ([name]: [string, string]): number => ["tf", "json", "sh"].findIndex((end) => name.endsWith(end));
  files.sort((a, b) => rank(a) - rank(b));
  const shown = files.map(
    ([name, text]) =>
      markup`<details class="file"${!/\.(sh|json)$/.test(name) || files.length === 1 ? markup` open` : ""}><summary><code>${name}</code><button type="button" class="copy">Copy</button></summary><pre>${text}</pre></details>`,
  );
  const how =
    files.length > 1 &&
    markup`<p>Save these in one folder and run <code>sh run.sh</code>, which uses the real CLI. <code>--out DIR</code> writes them all.</p>`;
  return markup`<details class="reproduction"><summary>Reproduction</summary>${how}${shown}</details>`;
}

/** One finding: its steps, the two sides' values next to each other, the provider's words and a reproduction. */
export function findingHtml(report: Report, finding: Finding & { reason?: string }, view: FindingView): Markup {
  const { rule, severity, resource, path, paths, message, details, output, flaky, unknownCreates = [] } = finding;
  const facts = [
    finding.reason !== undefined && `Accepted: ${finding.reason}`,
    finding.release && `State from ${finding.release}`,
    finding.cause && `Cause: ${finding.cause}`,
    paths.length > 1 && `In ${paths.join(", ")}`,
    flaky && `Flaky: it showed in ${flaky.failed} of ${flaky.runs} runs`,
    finding.occurrences > 1 && `Seen ${count(finding.occurrences, "time")}`,
  ].filter(Boolean);
  const steps = stepsList(finding);
  const body = markup`<div class="body">${[
    markup`<p class="quiet explanation">${RULES[rule].explanation}</p>`,
    facts.length > 0 && markup`<p class="quiet">${printable(facts.join(" · "))}</p>`,
    steps && markup`<h3>Steps</h3>${steps}`,
    details.length > 0 && detailsTable(details, finding.sides ?? ["expected", "actual"]),
    output && markup`<h3>The provider said</h3><pre>${printable(output)}</pre>`,
    unknownCreates.length > 0 &&
      markup`<h3>These creates gave no answer, and may have left objects</h3><pre>${printable(unknownCreates.join("\n"))}</pre>`,
    finding.case !== null && view.rerun && markup`<h3>Rerun</h3><pre>${view.rerun(finding)}</pre>`,
    reproductionHtml(report, finding),
  ]}</div>`;
  const place = printable([finding.address || resource, path].filter(Boolean).join("."));
  return markup`<details class="item finding ${severity}" data-names="${[resource, ...paths].join(" ")}"${view.open && markup` open`}><summary><span class="badge">${severity} ${rule}</span> <code class="name">${place}</code><span class="message">${printable(message)}</span></summary>${view.defer ? deferred(body) : body}</details>`;
}
