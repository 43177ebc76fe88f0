import { spawn } from "node:child_process";
import { once } from "node:events";
import { reapOnExit } from "../provider/reapOnExit.ts";

export interface Command {
  program: string;
  args: string[];
  directory: string;
  /** The whole environment. */
  env: Record<string, string>;
  stdin: string;
  /** Takes standard output and standard error. */
  output(text: string): void;
  /** Aborted when the command is to end early. */
  signal: AbortSignal;
}

/** Runs a command with no shell between, and gives its exit status or the name of the signal that ended it. */
export type Executor = (command: Command) => Promise<number | string>;

const MAX_OUTPUT = 2 ** 20;
/** A process that has left the command's group may hold its output open. */
const DRAIN_MS = 1000;

/** Runs a command in a process group of its own, which does not outlive it. */
export const spawnCommand: Executor = async ({ program, args, directory, env, stdin, output, signal }) => {
  const child = spawn(program, args, { cwd: directory, env, detached: true, windowsHide: true });
  await once(child, "spawn");
  const pid = child.pid as number;
  const forget = reapOnExit({ pid });
  const kill = (): void => {
    try {
      process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
    } catch {
      // Nothing of it is left.
    }
  };
  let room = MAX_OUTPUT;
  const streams = [child.stdout, child.stderr];
  for (const stream of streams)
    stream.setEncoding("utf8").on("data", (text: string) => (room -= text.length) >= 0 && output(text));
  child.stdin.on("error", () => {}).end(stdin);
  signal.addEventListener("abort", kill);
  if (signal.aborted) kill();
  const closed = once(child, "close");
  const [status, ended] = (await once(child, "exit")) as [number | null, string];
  kill();
  forget();
  signal.removeEventListener("abort", kill);
  const timer = setTimeout(() => streams.forEach((stream) => stream.destroy()), DRAIN_MS);
  await closed.finally(() => clearTimeout(timer));
  return status ?? ended;
};
