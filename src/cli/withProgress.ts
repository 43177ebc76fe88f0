import type { CheckOptions, Progress } from "../engine/CheckOptions.ts";

const REDRAW_MS = 100;

/** Runs `work`, and on a terminal keeps one line of progress up to date meanwhile. */
export async function withProgress<T>(
  work: (onProgress: CheckOptions["onProgress"]) => Promise<T>,
  quiet: boolean,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || quiet) return work(undefined);
  const draw = (text: string): void =>
    void (stderr.cursorTo(0), stderr.write(text.slice(0, (stderr.columns || 80) - 1)), stderr.clearLine(1));
  let drawn = 0;
  const onProgress = ({ types, typesDone, sequences, findings, type }: Progress): void => {
    if (performance.now() - drawn < REDRAW_MS) return;
    drawn = performance.now();
    draw(`${typesDone}/${types} types, ${sequences} sequences, ${findings} findings: ${type}`);
  };
  return work(onProgress).finally(() => draw(""));
}
