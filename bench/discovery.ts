// How many of the known faults does generation find by itself?
// Usage: npx tsx bench/discovery.ts [--seeds 1,2,3] [--verbose] [PART_OF_FAULT_ID]...
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { providerBinary } from "../specs/support/binaries.ts";
import { startJsonServer } from "../specs/support/startJsonServer.ts";
import { startPostgres } from "../specs/support/startPostgres.ts";
import { resourceConfigs } from "../src/config/ResourceCase.ts";
import { checkProvider, plugin } from "../src/index.ts";
import { allKnown } from "../src/values/allKnown.ts";

const { values: flags, positionals: filters } = parseArgs({
  options: { seeds: { type: "string", default: "1,2,3" }, verbose: { type: "boolean" } },
  allowPositionals: true,
});

const number = (value) => Number(value?.$number ?? value);
const has = (test) => (configs) => configs.map(allKnown).some(test);
const turnsUnknown = (name) => (configs) =>
  configs.slice(1).some((config) => Object.entries(config).some(([key, value]) => name.test(key) && value?.$unknown));

/** What a finding's shrunk configs must hold for it to have the fault's cause. The generator never sees these. */
const CAUSES = {
  "random-string-no-character-class": has((c) =>
    [c.special, c.upper, c.lower, c.numeric ?? c.number].every((on) => on === false),
  ),
  "random-password-negative-length": has((c) => number(c.length) < 0),
  "random-string-zero-length": has((c) => c.length === 0),
  "random-integer-precision-loss": has((c) => [c.min, c.max].some((bound) => Math.abs(number(bound)) >= 2 ** 53)),
  "random-string-upgrade-loses-min-upper": has((c) => c.min_upper > 0),
  "random-password-upgrade-long-hash": has((c) => c.length > 72),
  "random-id-negative-length": has((c) => number(c.byte_length) < 0),
  "random-string-negative-minimum": has((c) =>
    Object.entries(c).some(([name, value]) => name.startsWith("min_") && number(value) < 0),
  ),
  "random-pet-empty-prefix": has((c) => c.prefix === ""),
  "random-id-unknown-keepers": turnsUnknown(/^keepers$/),
  "tls-cert-upgrade-max-path-length": (_, finding) => finding.paths.includes("max_path_length"),
  "tls-cert-validity-overflow": has((c) => number(c.validity_period_hours) > 2 ** 63 / 3.6e12),
  "time-rotating-unknown-timestamp": turnsUnknown(/^rotation_rfc3339$/),
  "time-rotating-unknown-period": turnsUnknown(/^rotation_(minutes|hours|days|months|years)$/),
  "time-static-numeric-utc-offset": has((c) => c.rfc3339?.endsWith("+00:00")),
  "archive-remove-source-block": (configs) =>
    configs.map(allKnown).some((c, index, all) => (c.source?.length ?? 0) < all[index - 1]?.source?.length),
  "restapi-update-stale-api-data": (configs, finding) =>
    finding.paths.includes("api_data") && has((c) => c.ignore_server_additions)(configs),
  "restapi-null-json-field": has((c) => /:\s*null/.test(c.data)),
  "restapi-unknown-data-force-new": (configs) => turnsUnknown(/^data$/)(configs) && has((c) => c.force_new)(configs),
  "restapi-json-precision-loss": has((c) => /\d{16}/.test(c.data)),
  "postgresql-role-empty-search-path": has((c) => c.search_path?.includes("")),
  "postgresql-role-valid-until-format": has((c) => /^\d{4}-/.test(c.valid_until)),
  "postgresql-database-lowercase-encoding": has((c) => /[a-z]/.test(c.encoding ?? "")),
};

const SERVERS = { restapi: startJsonServer, postgresql: startPostgres };
const EXAMPLES = { restapi_object: { examples: [{ path: "/things", data: '{"id":"1"}' }] } };

const all = JSON.parse(readFileSync(new URL("../fixtures/known-faults.json", import.meta.url), "utf8"));
const faults = all.filter(({ id }) => filters.length === 0 || filters.some((part) => id.includes(part)));
const needsImportId = (fault) => fault.case.steps.some(({ op }) => op === "import");
const groupOf = (fault) =>
  SERVERS[fault.provider] ? "needs a server" : fault.shadow ? "needs a candidate" : "no set-up";

async function check({ provider, real, shadow, case: { resource } }, options) {
  const build = async (version) => plugin(await providerBinary(undefined, provider, version));
  const server = await SERVERS[provider]?.();
  try {
    return await checkProvider({
      provider: await build(real),
      shadow: shadow && (await build(shadow)),
      resources: [resource],
      providerConfig: server?.providerConfig,
      ...options,
    });
  } finally {
    server?.stop();
  }
}

async function isRediscovery(fault, finding) {
  if (finding.severity !== "error" || finding.rule !== fault.rule || !finding.case) return false;
  if (!CAUSES[fault.id](resourceConfigs(finding.case), finding)) return false;
  if (!fault.fixedIn) return true;
  const fixed = { ...fault, [fault.shadow ? "shadow" : "real"]: fault.fixedIn };
  return (await check(fixed, { cases: [finding.case] })).ok;
}

const tally = new Map();
for (const seed of flags.seeds.split(",").map(Number)) {
  const reports = new Map();
  for (const fault of faults) {
    // An import ID is a hint, so those faults count as missed where they count at all.
    if (needsImportId(fault) && !SERVERS[fault.provider]) continue;
    const { resource } = fault.case;
    let [found, seconds] = [undefined, 0];
    if (!needsImportId(fault)) {
      const key = [fault.provider, fault.real, fault.shadow, resource].join(" ");
      if (!reports.has(key)) {
        const report = await check(fault, { seed, types: resource in EXAMPLES ? EXAMPLES : {} });
        reports.set(key, report);
        for (const { severity, rule, path, cause = "", occurrences, case: sequence } of flags.verbose
          ? report.findings
          : []) {
          console.log(
            `    ${severity} ${rule} ${path} ${cause} x${occurrences} ${JSON.stringify(sequence?.steps)
              ?.replace(/-----BEGIN[^"]*/g, "PEM")
              .slice(0, 330)}`,
          );
        }
        if (flags.verbose)
          console.log("   ", JSON.stringify({ ...report.resources[0], coverage: undefined }).slice(0, 900));
      }
      seconds = reports.get(key).seconds;
      for (const finding of reports.get(key).findings)
        if (!found && (await isRediscovery(fault, finding))) found = finding;
    }
    console.log(`seed ${seed}  ${found ? "found " : "MISSED"}  ${seconds.toFixed(1).padStart(5)} s  ${fault.id}`);
    const name = `seed ${seed}, ${groupOf(fault)}`;
    const sum = tally.get(name) ?? { found: 0, of: 0, "slowest type (s)": 0 };
    tally.set(name, {
      found: sum.found + (found ? 1 : 0),
      of: sum.of + 1,
      "slowest type (s)": Math.max(sum["slowest type (s)"], Math.round(seconds)),
    });
  }
}
console.table(Object.fromEntries(tally));
