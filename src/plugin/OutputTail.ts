import { StringDecoder } from "node:string_decoder";

const MAX_LINE = 16_384;
const KEPT_LINES = 40;
const PANIC = /^(panic: |fatal error: |runtime: )/;

/** Splits a process's output into lines, and keeps a bounded part of it for a crash report. */
export class OutputTail {
  readonly #log?: (line: string) => void;
  readonly #flushes: (() => void)[] = [];
  #last: string[] = [];
  #panic: string[] = [];

  constructor(log?: (line: string) => void) {
    this.#log = log;
  }

  /** A sink for the chunks of one stream. */
  sink(): (chunk: Uint8Array) => void {
    const decoder = new StringDecoder();
    let partial = "";
    this.#flushes.push(() => {
      if (partial) this.#add(partial);
      partial = "";
    });
    return (chunk) => {
      const lines = (partial + decoder.write(Buffer.from(chunk))).split(/\r?\n/);
      partial = (lines.pop() as string).slice(0, MAX_LINE);
      for (const line of lines) this.#add(line.slice(0, MAX_LINE));
    };
  }

  /** The start of a Go panic if there was one, and otherwise the last lines. */
  read(): { panic?: string; trace: string } {
    for (const flush of this.#flushes) flush();
    const lines = this.#panic.length > 0 ? this.#panic : this.#last.slice(-KEPT_LINES);
    return { panic: this.#panic[0], trace: lines.join("\n").trim() };
  }

  #add(line: string): void {
    this.#log?.(line);
    if (this.#panic.length === KEPT_LINES && line.startsWith("panic: ")) this.#panic = [];
    if (this.#panic.length > 0 ? this.#panic.length < KEPT_LINES : PANIC.test(line)) this.#panic.push(line);
    if (this.#last.push(line) > 2 * KEPT_LINES) this.#last = this.#last.slice(-KEPT_LINES);
  }
}
