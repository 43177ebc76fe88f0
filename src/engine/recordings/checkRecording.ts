import { stepInputs } from "../../config/Case.ts";
import type { Configuration } from "../../config/Configuration.ts";
import { nameOf } from "../../config/NodeName.ts";
import { toCase } from "../../config/storedCase.ts";
import type { RecordedObject, RecordingFile } from "../../gate/RecordingFile.ts";
import { RecordingWalk } from "../../gate/RecordingWalk.ts";
import type { Replay } from "../../gate/replayObject.ts";
import { takesConfig, type Harness } from "../../runtime/Harness.ts";
import { subjectOf } from "../../terraform/Subject.ts";
import { terraformKeeper } from "../../terraform/terraformKeeper.ts";
import { isDataSource, schemaOf, type Block, type ProviderSchema } from "../../values/Schema.ts";
import { CaseLoop } from "../CaseLoop.ts";
import type { Prepared } from "../prepare.ts";
import { plainFinding, type Part, type ProviderInfo } from "../Report.ts";
import { selectTypes } from "../selectTypes.ts";
import { describeSetup, setUpSides } from "../setUpSides.ts";
import { Tally } from "../Tally.ts";
import { schemaFindings } from "../terraformPart.ts";
import { testbedOf, UNDER_TEST, type Driver } from "../Testbed.ts";
import { toFindings } from "../toFindings.ts";

/** The driver of cases that each stand for one of the `objects`. */
function recordingDriver(
  replay: Omit<Replay, "subject" | "type">,
  schema: ProviderSchema,
  objects: WeakMap<Configuration, [Replay["type"], RecordedObject]>,
): Driver {
  const facts: Driver["facts"] = (_, node) => ({
    type: nameOf(node).type,
    block: schemaOf(schema, nameOf(node).type)?.block,
  });
  return {
    ...terraformKeeper,
    facts,
    collides: () => false,
    walker({ configuration, focus = "" }, { components }) {
      const [type, object] = objects.get(configuration)!;
      const subject = subjectOf(components.handler("provider", UNDER_TEST), schema, nameOf(focus).type);
      return new RecordingWalk({ ...replay, subject, type }, object);
    },
    secure(sequence, _, secrets) {
      for (const [node, config] of stepInputs(sequence))
        secrets.allowGenerated(facts(sequence, node).block as Block, config);
      return [];
    },
  };
}

/** Holds a candidate to a recording. Nothing is applied, and no backend is read. */
export async function checkRecording(
  harness: Harness,
  prepared: Prepared,
  name: string,
  file: RecordingFile,
): Promise<Part> {
  const { options, providerConfig: config, wholeProvider } = prepared;
  const sides = await setUpSides(harness, { source: prepared.candidate!, shadow: "none", config, env: options.env });
  const { schema } = sides.real;
  const backend = takesConfig(schema);
  const unconfigured = (sides.real.unconfigured = backend && options.providerConfig === undefined);
  const objects: Parameters<typeof recordingDriver>[2] = new WeakMap();
  const driver = recordingDriver({ recordedAt: file.recordedAt, backend, unconfigured }, schema, objects);
  const testbed = { ...testbedOf(harness, driver, new Map([[UNDER_TEST, sides]]), options), shares: false };
  const types = selectTypes(Object.keys(file.types), options.resources ?? ["*"]);
  const findings = types.flatMap((type) => schemaFindings(type, file.types[type]!.schema, schema));
  if (wholeProvider) findings.unshift(...schemaFindings("provider", file.providerSchema, schema));
  const [tally, notChecked] = [
    new Tally(types),
    ["Refresh, import, apply and handover: a recording has no backend to run them on."],
  ];
  try {
    if (types.some(isDataSource)) notChecked.push("Data sources, but for their schemas: a recording holds no reads.");
    for (const type of types.filter((one) => schemaOf(schema, one) && !isDataSource(one))) {
      const recorded = file.types[type]!;
      // Smallest first, so that each finding has the smallest recorded config that shows it.
      const size = (object: RecordedObject): number => JSON.stringify(object.config).length;
      const cases = recorded.objects
        .toSorted((a, b) => size(a) - size(b))
        .map((object) => {
          const sequence = toCase({ format: 1, resource: type, steps: [{ op: "apply", config: object.config }] });
          return (objects.set(sequence.configuration, [recorded, object]), sequence);
        });
      const loop = new CaseLoop(testbed, tally, type);
      await loop.run({ next: async () => cases.shift() }, { runs: cases.length });
      findings.push(...toFindings(testbed, loop.sightings).findings);

      const listed = (field: "hidden" | "masked"): string[] =>
        [...new Set(recorded.objects.flatMap((object) => object[field] ?? []))].sort();
      tally.of(type).masked = listed("masked");
      if (listed("hidden").length > 0)
        notChecked.push(`${type}: the recording has stand-ins for ${listed("hidden").join(", ")}.`);
      if (recorded.objects.length === 0) {
        findings.push(plainFinding("never-created", type, "The recording has no object of this type"));
        tally.miss(type, "The recording has no object to check.");
      }
    }
  } finally {
    await testbed.workers.close();
  }
  const providers: ProviderInfo[] = [
    { name, role: "real", config: {}, env: [] },
    describeSetup(sides.real, "candidate"),
  ];
  return { twin: "candidate", providers, findings, releaseFindings: [], resources: tally.reports, notChecked };
}
