import { basename } from "node:path";
import { OUTPUT_KINDS } from "../../files/OUTPUT_KINDS.ts";
import { checkOutput, writeOutput } from "../../files/outputs.ts";
import { MAX_FILE_BYTES } from "../../files/readText.ts";
import { outlineOf } from "../../gate/outline.ts";
import type { RecordedObject, RecordingFile } from "../../gate/RecordingFile.ts";
import { recordObject } from "../../gate/recordObject.ts";
import type { ProviderSource } from "../../provider/Provider.ts";
import { Harness } from "../../runtime/Harness.ts";
import { ignoreChanges } from "../../terraform/ignoreChanges.ts";
import { cached } from "../../values/cached.ts";
import { equal } from "../../values/equal.ts";
import { schemaOf } from "../../values/Schema.ts";
import { UsageError } from "../../values/UsageError.ts";
import { checkLive } from "../checkLive.ts";
import type { CheckOptions } from "../CheckOptions.ts";
import { prepare } from "../prepare.ts";
import { typeOfCase } from "../typesToCheck.ts";

/** Sequences per type by default: fewer than a check runs, since the file is meant to be committed. */
const RUNS = 100;

/**
 * Runs a release and writes the states that it makes to a file, for later gates. Refuses to in CI, over a file that is
 * no recording, and if a type could not be checked.
 */
export async function recordProvider(
  path: string,
  options: CheckOptions & { provider: ProviderSource },
): Promise<RecordingFile> {
  if (process.env.CI && process.env.CI !== "false") {
    throw new UsageError(`${path}: recordings are never written in CI; record on your own machine and commit the file`);
  }
  await checkOutput(path, OUTPUT_KINDS.recording);
  const prepared = await prepare({ ...options, shadow: undefined, runs: options.runs ?? (options.cases ? 1 : RUNS) });
  const recordedAt = new Date().toISOString();
  const file = await Harness.run(options, async (harness): Promise<RecordingFile> => {
    const objects = new Map<string, Map<string, RecordedObject>>();
    const part = await checkLive(harness, prepared, options.provider, async (seen, { prefix, secrets }) => {
      const { subject, stored, ignored = [], state, config } = seen;
      // A recording has no `ignore_changes`, so it cannot hold an object that is stable only by that.
      if (!stored || !equal(ignoreChanges(subject.block, ignored, state, config), config)) return;
      const object = await recordObject(seen, prefix, secrets);
      cached(objects, subject.type, () => new Map()).set(JSON.stringify(object.config), object);
    });
    const [leak] = harness.leaks;
    if (leak || harness.limits.stopped === "interrupted")
      throw new UsageError(`${path} was not written: ${leak?.reason ?? "interrupted"}`);
    const [lack] = [
      ...part.resources.flatMap(({ type, missing }) => missing.map((reason) => `${type}: ${reason}`)),
      ...(part.incomplete ?? []),
    ];
    if (lack) throw new UsageError(`${path} was not written. ${lack}`);

    const schema = part.providers[0]!.schema!();
    const own = part.resources.filter(({ type }) => schemaOf(schema, type));
    const types = own.map(({ type }) => {
      const { version, block } = schemaOf(schema, type)!;
      // One object for each config, in the order of the configs, so that a new recording diffs well.
      const sorted = [...(objects.get(type) ?? [])].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object);
      return [type, { version, schema: outlineOf(block), objects: sorted }] as const;
    });
    const names = new Set(own.map(({ type }) => type));
    const cases = prepared.cases.flatMap(({ sequence, digest }) => (typeOfCase(sequence, names) && digest) || []);
    const provider = basename(options.provider.name);
    return {
      format: 1,
      provider,
      recordedAt,
      seed: prepared.options.seed,
      cases,
      providerSchema: outlineOf(schema.provider),
      types: Object.fromEntries(types),
    };
  });

  const text = `${JSON.stringify(file, null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_FILE_BYTES)
    throw new UsageError(`${path} would be too large to read back; record fewer types or runs per file`);
  await writeOutput(path, OUTPUT_KINDS.recording, text);
  return file;
}
