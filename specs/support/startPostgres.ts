import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { unavailable } from "./binaries.ts";

const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65534;

function freePort() {
  return new Promise((resolve) => {
    const server = createServer().listen(0, "127.0.0.1", () => {
      const { port } = server.address();
      server.close(() => resolve(port));
    });
  });
}

/** A throwaway PostgreSQL cluster on loopback. It is stopped when the test ends; without a test, call `stop`. */
export async function startPostgres(context) {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const bin = [...debian, ...process.env.PATH.split(delimiter)].find((path) => existsSync(join(path, "initdb")));
  if (!bin) unavailable(context, "PostgreSQL is not installed: there is no initdb");
  const directory = mkdtempSync(join(tmpdir(), "postgres-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(directory, NOBODY, NOBODY);
  const run = (program, ...args) =>
    execFileSync(join(bin, program), args, { ...user, cwd: directory, encoding: "utf8" });
  const port = await freePort();
  run("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
  const settings = `-p ${port} -h 127.0.0.1 -k ${directory} -c fsync=off -c max_connections=300`;
  run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", settings);
  const stop = () => {
    run("pg_ctl", "stop", "-D", "data", "-m", "immediate");
    rmSync(directory, { recursive: true, force: true });
  };
  context?.onTestFinished(stop);
  return {
    providerConfig: { host: "127.0.0.1", port, username: "postgres", database: "postgres", sslmode: "disable" },
    /** The rows of a query, as text. */
    sql: (query, database = "postgres") =>
      run("psql", "-XAtq", "-h", "127.0.0.1", "-p", String(port), "-U", "postgres", "-d", database, "-c", query).trim(),
    stop,
  };
}
