import { existsSync } from "node:fs";
import type { Recording } from "../../gate/recording.ts";
import { readRecording, type RecordingFile } from "../../gate/RecordingFile.ts";
import type { CheckOptions } from "../CheckOptions.ts";
import { recordProvider } from "./recordProvider.ts";

const opened = new WeakMap<Recording, Promise<RecordingFile>>();

/** The content of a recording, which is made first if it is missing and has a source. A suite reads it once. */
export function openRecording(side: Recording, options: CheckOptions): Promise<RecordingFile> {
  const open = async (): Promise<RecordingFile> => {
    if (side.source && !existsSync(side.name)) await recordProvider(side.name, { ...options, provider: side.source });
    return readRecording(side.name);
  };
  if (!opened.has(side)) opened.set(side, open());
  return opened.get(side) as Promise<RecordingFile>;
}
