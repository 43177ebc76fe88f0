import { spawn, type ChildProcess } from "node:child_process";
import type { Readable } from "node:stream";
import protobuf from "protobufjs/light.js";
import type { StartOptions } from "../provider/Provider.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { reapOnExit } from "../provider/reapOnExit.ts";
import { setAwakeTimeout } from "../provider/Stopwatch.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { Channel } from "./Channel.ts";
import type { Connection } from "./Connection.ts";
import { OutputTail } from "./OutputTail.ts";
import { parseHandshake, type Endpoint } from "./parseHandshake.ts";
import { pluginEnvironment } from "./pluginEnvironment.ts";

const HANDSHAKE_MS = 60_000;
const MAX_HANDSHAKE_LENGTH = 8192;
/** How long a process gets to end by itself. */
const GRACE_MS = 2000;

const StdioData = new protobuf.Type("StdioData").add(new protobuf.Field("data", 2, "bytes"));

/** Starts a plugin in its scratch directory and in a process group of its own, and connects to it. */
export async function launch(executable: string, options: StartOptions): Promise<Connection> {
  const child = spawn(executable, [], {
    cwd: options.scratch.directories.work,
    env: pluginEnvironment(executable, options),
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
    windowsHide: true,
  });
  const output = new OutputTail(options.log);
  child.stderr.on("data", output.sink());
  const forget = child.pid === undefined ? undefined : reapOnExit({ pid: child.pid });
  // What the plugin started goes with it, and would otherwise hold its pipes open.
  child.once("exit", () => (kill(child), forget?.()));
  const ended = new Promise<string>((resolve) => {
    child.once("error", (error) => resolve(`could not be run (${error.message})`));
    child.once("close", (code, signal) => resolve(signal ? `was killed by ${signal}` : `exited with status ${code}`));
  });
  const end = async (graceMs: number): Promise<string> => {
    const killer = setTimeout(() => child.exitCode ?? child.signalCode ?? kill(child), graceMs);
    const cutter = setTimeout(() => (child.stdout.destroy(), child.stderr.destroy()), graceMs + GRACE_MS);
    return ended.finally(() => (clearTimeout(killer), clearTimeout(cutter)));
  };

  let endpoint: Endpoint;
  try {
    endpoint = parseHandshake(await firstLine(child.stdout, ended));
  } catch (error) {
    await end(0);
    const problem = `${executable} did not start as a provider: ${messageOf(error)}`;
    throw new UsageError([problem, output.read().trace].filter(Boolean).join("\n"));
  }
  child.stdout.on("data", output.sink());

  const channel = new Channel(endpoint.address);
  // Go's own standard streams are piped to this call, and a provider that prints blocks unless someone reads it.
  const printed = output.sink();
  channel.subscribe("/plugin.GRPCStdio/StreamStdio", (message) => {
    try {
      printed((StdioData.decode(message) as unknown as { data: Uint8Array }).data);
    } catch {
      printed(message);
    }
  });

  return {
    version: endpoint.version,
    channel,
    async postMortem() {
      const how = await end(GRACE_MS);
      const { panic, trace } = output.read();
      return new ProviderFailure("crash", panic ?? `the process ${how}`, trace);
    },
    async usage() {
      const { default: pidusage } = await import("pidusage");
      const { memory, ctime } = await pidusage(child.pid as number, { maxage: 1000 });
      return { memory, cpu: ctime };
    },
    async close() {
      // A busy process is being given up on. An idle one may flush what it holds, such as coverage counters.
      if (channel.busy) await end(0);
      else {
        const shutdown = channel.call("/plugin.GRPCController/Shutdown", new Uint8Array());
        await Promise.allSettled([shutdown.finally(() => channel.close()), end(GRACE_MS)]);
      }
      channel.close();
    },
  };
}

function kill({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
  } catch {
    // Nothing of the group is left.
  }
}

function firstLine(stdout: Readable, ended: Promise<string>): Promise<string> {
  let timer: NodeJS.Timeout;
  return new Promise<string>((resolve, reject) => {
    timer = setAwakeTimeout(() => reject(new Error(`it gave no handshake in ${HANDSHAKE_MS / 1000} s`)), HANDSHAKE_MS);
    void ended.then((how) => reject(new Error(`it ${how} before the plugin handshake`)));
    let text = "";
    stdout.on("data", function collect(chunk: Buffer) {
      text += chunk.toString();
      if (!text.includes("\n") && text.length < MAX_HANDSHAKE_LENGTH) return;
      stdout.off("data", collect);
      resolve(text.split("\n", 1)[0] as string);
    });
  }).finally(() => clearTimeout(timer));
}
