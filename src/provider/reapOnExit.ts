import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/** A process with its process group, or a directory. */
export type Leftover = { pid: number } | { directory: string };

// Plugins ignore SIGINT and outlive their parent, and no handler runs on SIGKILL. So a small process of its own
// is told what we hold, and clears away whatever is still held when its standard input ends. A kill can come
// between the start of a plugin and the word of it; where there is a /proc, its socket directory gives it away.
const REAPER = `
const held = new Set();
require("node:readline").createInterface({ input: process.stdin })
  .on("line", (line) => held[line[0] === "+" ? "add" : "delete"](line.slice(1)))
  .on("close", () => {
    const leftovers = [...held].map((line) => JSON.parse(line));
    const fs = require("node:fs");
    const marks = leftovers.filter((one) => one.directory).map((one) => "PLUGIN_UNIX_SOCKET_DIR=" + one.directory + "/");
    for (const pid of marks.length > 0 && fs.existsSync("/proc") ? fs.readdirSync("/proc").map(Number) : []) {
      try {
        const variables = fs.readFileSync("/proc/" + pid + "/environ", "utf8");
        if (marks.some((mark) => variables.includes(mark))) leftovers.push({ pid });
      } catch {}
    }
    for (const { pid } of leftovers) {
      try { if (pid) process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL"); } catch {}
    }
    for (const { directory } of leftovers) {
      if (directory) fs.rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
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
