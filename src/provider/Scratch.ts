import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cannotWrite } from "../files/writing.ts";
import { reapOnExit } from "./reapOnExit.ts";

/** A socket path may have about 100 bytes, and ours add some 40 to the temporary directory. */
const MAX_PARENT_BYTES = 60;

/** The time that an untouched working directory shows. */
const UNUSED = new Date("2000-01-01T00:00:00Z");

export interface Directories {
  work: string;
  home: string;
  temp: string;
}

function makeRoot(): string {
  try {
    const tooLong = process.platform !== "win32" && Buffer.byteLength(realpathSync(tmpdir())) > MAX_PARENT_BYTES;
    return mkdtempSync(join(tooLong ? "/tmp" : tmpdir(), "tfshadow-"));
  } catch (error) {
    throw cannotWrite(`to the temporary directory ${tmpdir()}`, error);
  }
}

/** Private directories for the processes of one worker. They are made on first use. */
export class Scratch {
  #made?: Directories & { root: string; forget: () => void };

  get directories(): Directories {
    if (!this.#made) {
      const root = makeRoot();
      const forget = reapOnExit({ directory: root });
      const directories = { work: join(root, "work"), home: join(root, "home"), temp: join(root, "tmp") };
      for (const directory of Object.values(directories)) mkdirSync(directory);
      utimesSync(directories.work, UNUSED, UNUSED);
      this.#made = { ...directories, root, forget };
    }
    return this.#made;
  }

  /** True if anything has been put in the working directory since it was cleared, even if it is gone again. */
  get used(): boolean {
    return this.#made !== undefined && statSync(this.#made.work).mtimeMs !== UNUSED.getTime();
  }

  /** Empties the working directory, so that the next sequence sees nothing of the last. */
  clear(): void {
    if (!this.used) return;
    const { work } = this.directories;
    for (const name of readdirSync(work)) removeTree(join(work, name));
    utimesSync(work, UNUSED, UNUSED);
  }

  remove(): void {
    if (!this.#made) return;
    removeTree(this.#made.root);
    this.#made.forget();
    this.#made = undefined;
  }
}

function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}
