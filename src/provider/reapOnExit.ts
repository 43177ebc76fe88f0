import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/** A process with its process group, or a directory. */
export type Leftover = { pid: number } | { directory: string };

// Plugins ignore SIGINT and outlive their parent, and no handler runs on SIGKILL. So a small process of its own
// is told what we hold, and clears away whatever is still held when its standard input ends.
const REAPER = `
const held = new Set();
require("node:readline").createInterface({ input: process.stdin })
  .on("line", (line) => held[line[0] === "+" ? "add" : "delete"](line.slice(1)))
  .on("close", () => {
    const leftovers = [...held].map((line) => JSON.parse(line));
    for (const { pid } of leftovers) {
      try { if (pid) process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL"); } catch {}
    }
    for (const { directory } of leftovers) {
      if (directory) require("node:fs").rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
    }
  });`;

let pipe: Socket | undefined;

/** Has something cleared away if this process ends, in whatever way, before the returned function is called. */
export function reapOnExit(leftover: Leftover): () => void {
  if (!pipe) {
    const reaper = spawn(process.execPath, ["-e", REAPER], {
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
