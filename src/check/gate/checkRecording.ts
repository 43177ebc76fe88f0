import { subjectOf } from "../../lifecycle/Subject.ts";
import { Scratch } from "../../provider/Scratch.ts";
import { isDataSource, schemaOf } from "../../values/Schema.ts";
import { describeSetup, takesConfig, type Harness } from "../Harness.ts";
import { Stopped } from "../Limits.ts";
import type { Part } from "../Part.ts";
import type { Prepared } from "../prepare.ts";
import { emptyResourceReport, plainFinding, type Finding } from "../Report.ts";
import { Seat } from "../Seat.ts";
import { Secrets } from "../Secrets.ts";
import { selectTypes } from "../selectTypes.ts";
import { toFinding } from "../toFinding.ts";
import type { RecordedObject, RecordingFile } from "./RecordingFile.ts";
import { replayObject, type Replay, type Verdict } from "./replayObject.ts";
import { schemaChanges } from "./schemaChanges.ts";

/** Holds a candidate to a recording. Nothing is applied, and no backend is read. */
export async function checkRecording(
  harness: Harness,
  prepared: Prepared,
  name: string,
  file: RecordingFile,
): Promise<Part> {
  const { options, providerConfig, env } = prepared;
  const candidate = await harness.setUp(prepared.candidate!, providerConfig, env);
  const backend = takesConfig(candidate.schema);
  const unconfigured = backend && options.providerConfig === undefined;
  const part: Part = {
    twin: "candidate",
    providers: [{ name, role: "real", config: {}, env: [] }, describeSetup(candidate, "candidate")],
    findings: prepared.wholeProvider ? schemaChanges("provider", file.providerSchema, candidate.schema) : [],
    releaseFindings: [],
    resources: [],
    notChecked: ["Refresh, apply and handover: a recording has no backend to run them on."],
  };
  const scratch = new Scratch();
  const seat = new Seat(harness, candidate, scratch, !unconfigured);
  try {
    for (const type of selectTypes(Object.keys(file.types), options.resources ?? ["*"])) {
      const recorded = file.types[type]!;
      part.findings.push(...schemaChanges(type, recorded.schema, candidate.schema));
      part.resources.push(emptyResourceReport(type));
      if (!schemaOf(candidate.schema, type) || isDataSource(type)) continue;
      const subject = subjectOf(seat.provider, candidate.schema, type, `${type}.this`);
      await replayType(
        harness,
        seat,
        { subject, type: recorded, recordedAt: file.recordedAt, backend, unconfigured },
        part,
      );
    }
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
  } finally {
    await seat.close().finally(() => scratch.remove());
  }
  return part;
}

async function replayType(harness: Harness, seat: Seat, replay: Replay, part: Part): Promise<void> {
  const { type, schema } = replay.subject;
  const report = part.resources.at(-1)!;
  const known = new Map<string, Finding>();
  const run = async (object: RecordedObject): Promise<(Verdict & { finding: Finding; keys: string[] })[]> => {
    const secrets = new Secrets(harness.secrets);
    secrets.allowGenerated(schema.block, object.config);
    seat.begin({ secrets, applies: 0, creates: 0 });
    return (await replayObject(replay, object)).map((verdict) => {
      const finding = toFinding(verdict.fault, type, secrets, schema.block);
      const paths = verdict.doubt || finding.severity === "warning" || !finding.path ? [""] : finding.paths;
      return {
        ...verdict,
        finding,
        keys: paths.map((path) => [finding.rule, finding.cause, verdict.doubt, path].join()),
      };
    });
  };

  // Smallest first, so that each finding has the smallest recorded config that shows it.
  const size = ({ config }: RecordedObject): number => JSON.stringify(config).length;
  for (const object of replay.type.objects.toSorted((a, b) => size(a) - size(b))) {
    for (const { finding, doubt, keys } of await run(object)) {
      const key = keys.find((one) => !known.has(one));
      if (key === undefined) {
        known.get(keys[0] as string)!.occurrences++;
        continue;
      }
      await seat.renew();
      const repeats = (await run(object)).some((again) => again.keys.includes(key));
      finding.path = finding.paths[keys.indexOf(key)] ?? finding.path;
      finding.case = { format: 1, resource: type, steps: [{ op: "apply", config: object.config }] };
      if (doubt) finding.message = `Not checked, since ${doubt}: ${finding.message}`;
      if (!repeats) finding.flaky = { failed: 1, runs: 2 };
      if (doubt || !repeats) finding.severity = "warning";
      for (const one of keys) if (!known.has(one)) known.set(one, finding);
      part.findings.push(finding);
    }
    report.accepted++;
    report.sequences++;
  }

  const listed = (names: (string[] | undefined)[]): string[] => [...new Set(names.flatMap((one) => one ?? []))].sort();
  const hidden = listed(replay.type.objects.map((object) => object.hidden));
  report.masked = listed(replay.type.objects.map((object) => object.masked));
  if (hidden.length > 0) part.notChecked.push(`${type}: the recording has stand-ins for ${hidden.join(", ")}.`);
  if (report.sequences === 0)
    part.findings.push(plainFinding("never-created", type, "The recording has no object of this type"));
}
