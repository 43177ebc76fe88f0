// How much of a provider did a check reach?
// Usage: npx tsx bench/reach.ts [--verbose] REPORT.json...
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";

const { values: flags, positionals: files } = parseArgs({
  options: { verbose: { type: "boolean" } },
  allowPositionals: true,
});
if (files.length === 0) throw new Error("give the reports that `tfshadow check --json` has printed");

const share = (some, all) => `${some} of ${all} (${all ? Math.round((100 * some) / all) : 0}%)`;
const reports = files.map((file) => ({ file, ...JSON.parse(readFileSync(file, "utf8")) }));
const attributesOf = ({ type, coverage }) =>
  Object.entries(coverage?.attributes ?? {}).map(([path, counts]) => ({ name: `${type}.${path}`, path, ...counts }));

// Coverage counts only what was applied. Several reports of one provider pool what its server is known to accept.
const accepted = new Set(
  reports.flatMap(({ resources }) => resources.flatMap(attributesOf)).flatMap(({ name, set }) => (set > 0 ? name : [])),
);

const rows = reports.map(({ file, resources }) => {
  // A type that was only a parent has no coverage.
  const checked = resources.filter(({ coverage, creates }) => coverage || creates === 0);
  const created = checked.filter(({ creates }) => creates > 0);
  const attributes = created.flatMap(attributesOf);
  const isReached = ({ set, change = 1 }) => set > 0 && change > 0;
  const reached = attributes.filter(isReached).length;
  for (const resource of flags.verbose ? created : []) {
    const all = attributesOf(resource);
    const paths = (test) => all.filter(test).map(({ path }) => path);
    console.log(
      `${resource.type}: ${share(all.filter(isReached).length, all.length)} in ${resource.sequences} sequences`,
    );
    console.log(`  never set: ${paths(({ set }) => set === 0).join(" ")}`);
    console.log(`  never changed: ${paths((one) => one.set > 0 && !isReached(one)).join(" ")}`);
  }
  const row = {
    "types created": share(created.length, checked.length),
    "set and changed, of all": share(reached, attributes.length),
    "of those accepted": share(reached, attributes.filter(({ name }) => accepted.has(name)).length),
  };
  return [basename(file), row];
});
console.table(Object.fromEntries(rows));
