import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";

/** A process with its process group, or a directory. */
export type Leftover = { pid: number } | { directory: string };

let pipe: Socket | undefined;

/** Has something cleared away if this process ends, in whatever way, before the returned function is called. */
export function reapOnExit(leftover: Leftover): () => void {
  if (!pipe) {
    const reaper = spawn(process.execPath, [fileURLToPath(new URL("reaper.cjs", import.meta.url))], {
      stdio: ["pipe", "ignore", "ignore"],
      env: { SystemRoot: process.env.SystemRoot },
      detached: true,
      windowsHide: true,
    });
    reaper.unref();
    pipe = (reaper.stdin as Socket).unref().on("error", () => (pipe = undefined));
  }
  const line = `${JSON.stringify(leftover)}\n`;
  pipe.write(`+${line}`);
  return () => pipe?.write(`-${line}`);
}
