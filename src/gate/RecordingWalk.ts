import { Journal } from "../driver/Journal.ts";
import type { Walker } from "../driver/Walker.ts";
import type { RecordedObject } from "./RecordingFile.ts";
import { replayObject, type Replay } from "./replayObject.ts";

/** Has a candidate upgrade and plan one recorded object, as the only step of its case. Nothing is applied. */
export class RecordingWalk implements Walker {
  readonly journal = new Journal();
  readonly #replay: Replay;
  readonly #object: RecordedObject;

  constructor(replay: Replay, object: RecordedObject) {
    this.#replay = replay;
    this.#object = object;
  }

  async take(): Promise<void> {
    const { address } = this.#replay.subject;
    const place = { node: { address }, address };
    this.journal.accept(place);
    for (const { fault: found, doubt } of await replayObject(this.#replay, this.#object))
      this.journal.report(
        place,
        found,
        doubt ? { severity: "warning", message: `Not checked, since ${doubt}: ${found.message}` } : {},
      );
  }

  async finish(): Promise<void> {}

  snapshot(): Record<string, unknown> {
    return {};
  }
}
