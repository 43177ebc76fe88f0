// Plugins ignore SIGINT and outlive their parent, and no handler runs on SIGKILL. So this small process is told what
// its parent holds, a line of `+JSON` or `-JSON` at a time, and clears away what is still held when its input ends.
// It is CommonJS and imports nothing of ours, so that plain Node starts it quickly, from source as from `dist`.
const { existsSync, readdirSync, readFileSync, rmSync } = require("node:fs");
const { createInterface } = require("node:readline");

/**
 * A kill can come between the start of a plugin and the word of it. Where there is a /proc, its socket directory gives
 * it away.
 *
 * @param {string[]} directories
 * @returns {number[]}
 */
function pluginsIn(directories) {
  if (directories.length === 0 || !existsSync("/proc")) return [];
  const pids = readdirSync("/proc").map(Number);
  return pids.filter((pid) => {
    try {
      const variables = readFileSync(`/proc/${pid}/environ`, "utf8");
      return directories.some((directory) => variables.includes(`PLUGIN_UNIX_SOCKET_DIR=${directory}/`));
    } catch {
      return false;
    }
  });
}

/** @param {{ pid?: number, directory?: string }[]} leftovers */
function clearAway(leftovers) {
  const directories = leftovers.flatMap(({ directory }) => directory || []);
  for (const pid of [...leftovers.flatMap(({ pid }) => pid || []), ...pluginsIn(directories)]) {
    try {
      process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }
  for (const directory of directories) rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
}

/** @type {Set<string>} */
const held = new Set();
createInterface({ input: process.stdin })
  .on("line", (line) => held[line[0] === "+" ? "add" : "delete"](line.slice(1)))
  .on("close", () => clearAway([...held].map((line) => JSON.parse(line))));
