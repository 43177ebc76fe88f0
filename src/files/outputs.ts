import { randomUUID } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { access, chmod, mkdir, readFile, readlink, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { OutputKind } from "./OUTPUT_KINDS.ts";
import { writing } from "./writing.ts";

function statOf(path: string): Promise<Stats | undefined> {
  return stat(path).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? undefined : Promise.reject(error),
  );
}

/** A device or a pipe, such as `/dev/stdout`, holds nothing that a write could replace. */
function isStream(stats?: Stats): boolean {
  return stats !== undefined && (stats.isCharacterDevice() || stats.isFIFO());
}

/** The file that a path stands for, so that a link to it stays a link. It need not exist. */
async function behindLinks(path: string): Promise<string> {
  const link = await readlink(path).catch(() => undefined);
  return link === undefined ? path : behindLinks(resolve(await realpath(dirname(path)), link));
}

/** One name for each place, whether or not anything is there yet. */
async function canonical(path: string): Promise<string> {
  // Links may form a loop, which only `stat` notices.
  const file = resolve(
    await statOf(path).then(
      () => behindLinks(path),
      () => path,
    ),
  );
  return realpath(file).catch(async () =>
    dirname(file) === file ? file : join(await canonical(dirname(file)), basename(file)),
  );
}

/** True if a file at `file` leaves no room for `other`, which is the same place or lies below it. */
export async function isInTheWay(file: string, other: string): Promise<boolean> {
  const place = async (path: string): Promise<string> => (await canonical(path)) + sep;
  return (await place(other)).startsWith(await place(file));
}

async function withDraft(directory: string, text: string, use?: (draft: string) => Promise<void>): Promise<void> {
  const draft = join(directory, `.tfshadow-${randomUUID()}`);
  try {
    await writeFile(draft, text, { flag: "wx" });
    await use?.(draft);
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}

/** Only a real write shows a full disk or a read-only one. It goes to the nearest directory that exists. */
async function tryWriteIn(directory: string): Promise<void> {
  return (await statOf(directory)) ? withDraft(directory, "\n") : tryWriteIn(dirname(directory));
}

/** What is at a path, if it may be written over. Throws otherwise. */
async function replaceable(path: string, kind: OutputKind): Promise<Stats | undefined> {
  if (path === "") throw new Error("the name is empty");
  const stats = await statOf(path);
  if (stats?.isDirectory() || /[\\/]$/.test(path)) throw new Error("it is a directory; name a file");
  if (!stats) return undefined;
  const isOurs =
    isStream(stats) || (stats.isFile() && (stats.size === 0 || kind.recognizes(await readFile(path, "utf8"))));
  if (!isOurs) throw new Error(`it exists and is not ${kind.name}; choose another name, or remove it`);
  await access(path, constants.W_OK);
  return stats;
}

/** Call this before a run: it rejects as `writeOutput` would, as far as that can be known, and leaves nothing. */
export function checkOutput(path: string, kind: OutputKind): Promise<void> {
  return writing(path || `""`, async () => {
    if (!isStream(await replaceable(path, kind))) await tryWriteIn(dirname(await behindLinks(path)));
  });
}

/** The same for a directory that new files are to go in. It need not exist. */
export function checkOutputDirectory(path: string): Promise<void> {
  return writing(`to ${path || `""`}`, async () => {
    if (path === "") throw new Error("the name is empty");
    if ((await statOf(path))?.isDirectory() === false) throw new Error("it is a file; name a directory");
    await tryWriteIn(path);
  });
}

/**
 * Writes a file whole or not at all, and makes its directory. It replaces only an empty file or one of the same kind.
 * Rejects with a `UsageError` of one line.
 */
export function writeOutput(path: string, kind: OutputKind, text: string): Promise<void> {
  return writing(path, async () => {
    const earlier = await replaceable(path, kind);
    if (isStream(earlier)) return writeFile(path, text);
    const file = await behindLinks(path);
    await mkdir(dirname(file), { recursive: true });
    await withDraft(dirname(file), text, async (draft) => {
      if (earlier) await chmod(draft, earlier.mode);
      await rename(draft, file);
    });
  });
}
