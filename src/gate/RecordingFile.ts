import * as v from "valibot";
import { checkFormat, checkShape } from "../files/checkShape.ts";
import { readDataFile } from "../files/readDataFile.ts";
import { isInputObject, type InputObject } from "../values/Input.ts";

const object = v.custom<InputObject>(isInputObject, "expected an object");
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const flag = v.optional(v.boolean());
const names = v.optional(v.array(v.string()));

const outline = v.record(
  v.string(),
  v.strictObject({
    type: v.string(),
    required: flag,
    optional: flag,
    computed: flag,
    sensitive: flag,
    minItems: v.optional(count),
    maxItems: v.optional(count),
  }),
);

const entry = v.strictObject({
  config: object,
  /** What the placeholder in the config stood for. */
  unique: v.optional(v.string()),
  state: object,
  private: v.optional(v.string()),
  identity: v.optional(v.strictObject({ version: count, value: object })),
  /** What the release planned for this state and config, without a refresh. */
  action: v.picklist(["no-op", "create", "update", "replace"]),
  /** Attributes that hold stand-ins for secrets. */
  hidden: names,
  /** Attributes that vary by themselves. */
  masked: names,
});

const shape = v.strictObject({
  format: v.literal(1),
  provider: v.string(),
  recordedAt: v.pipe(v.string(), v.isoTimestamp()),
  seed: v.number(),
  /** The digests of the given cases whose states it holds. */
  cases: names,
  providerSchema: outline,
  types: v.record(v.string(), v.strictObject({ version: count, schema: outline, objects: v.array(entry) })),
});

export type RecordedObject = v.InferOutput<typeof entry>;
export type RecordingFile = v.InferOutput<typeof shape>;

export async function readRecording(path: string): Promise<RecordingFile> {
  const data = await readDataFile(path);
  checkFormat(data, 1, path);
  return checkShape(shape, data, path);
}
