import { basename } from "node:path";
import type { StartOptions } from "../provider/Provider.ts";

/** The provider's type, read from the name of its executable: `terraform-provider-TYPE`, then `_` or `.` or nothing. */
export function providerTypeOf(executable: string): string | undefined {
  return /^terraform-provider-([^_.]+)/.exec(basename(executable))?.[1];
}

/** All that a plugin sees of the environment: nothing of ours but what the user passes. */
export function pluginEnvironment(executable: string, { scratch, env, log }: StartOptions): NodeJS.ProcessEnv {
  const { home, temp } = scratch.directories;
  const type = providerTypeOf(executable)?.toUpperCase().replaceAll("-", "_");
  // The SDKs log at trace level unless told otherwise, which more than doubles the time of a call.
  // A subsystem inherits its level, but skips the work of a log call only if it is turned off by name.
  const loggers = [
    "SDK",
    "SDK_PROTO",
    "SDK_FRAMEWORK",
    "SDK_HELPER_SCHEMA",
    "SDK_MUX",
    ...(type ? [`PROVIDER_${type}`] : []),
  ];
  const quiet = log ? {} : Object.fromEntries(loggers.map((name) => [`TF_LOG_${name}`, "off"]));
  return {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: temp,
    TMP: temp,
    TEMP: temp,
    ...quiet,
    // There is a process for each core, so more threads would only spin. Memory is traded for fewer collections.
    GOMAXPROCS: "1",
    GOGC: "800",
    GOMEMLIMIT: "512MiB",
    ...env,
    TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    PLUGIN_PROTOCOL_VERSIONS: "5,6",
    PLUGIN_MIN_PORT: "10000",
    PLUGIN_MAX_PORT: "25000",
    PLUGIN_UNIX_SOCKET_DIR: temp,
  };
}
