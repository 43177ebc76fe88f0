import { readFileSync, realpathSync, statSync, type Stats } from "node:fs";
import { join } from "node:path";
import { isInside } from "../files/isInside.ts";
import { namesIn } from "../plugin/locate/executablesIn.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { isProviderRepository } from "./isProviderRepository.ts";

export const MAX_FILE_MIB = 1;
const [MAX_TOTAL_MIB, MAX_NAMES] = [64, 200_000];

const PAGE = /\.(md|markdown|mdx)$/i;
const MODULE_FILE = /\.(tf|tofu)$/;
const SKIPPED = /^(\..*|cdktf|node_modules|vendor)$/;

export interface TextFile {
  name: string;
  /** With LF at the ends of its lines, and no byte order mark. */
  text: string;
  isPage: boolean;
}

function read(name: string, status: Stats): TextFile {
  if (!status.isFile()) throw new Error("it is neither a folder nor a regular file");
  if (status.size > MAX_FILE_MIB * 2 ** 20)
    throw new Error(`it is larger than ${MAX_FILE_MIB} MiB, which is the limit`);
  return { name, text: new TextDecoder().decode(readFileSync(name)).replace(/\r\n?/g, "\n"), isPage: PAGE.test(name) };
}

/** Past a limit it stops, and says which. */
function filesUnder(root: string): { files: TextFile[]; excess?: string } {
  const [files, seen, realRoot] = [[] as TextFile[], new Set<string>(), realpathSync.native(root)];
  let [bytes, names] = [0, 0];
  const visit = (path: string, wanted: RegExp[]): void => {
    if (++names > MAX_NAMES || bytes > MAX_TOTAL_MIB * 2 ** 20) return;
    try {
      const real = realpathSync.native(path);
      if (!isInside(realRoot, real)) return;
      const status = statSync(real);
      if (status.isDirectory() && !seen.has(real)) {
        seen.add(real);
        for (const name of namesIn(path)) if (!SKIPPED.test(name)) visit(join(path, name), wanted);
      } else if (wanted.some((pattern) => pattern.test(path))) {
        files.push(read(path, status));
        bytes += status.size;
      }
    } catch {
      // A dangling link, or a file that cannot be read, costs only itself.
    }
  };
  if (!isProviderRepository(root)) visit(root, [PAGE, MODULE_FILE]);
  else {
    for (const folder of ["docs", "website/docs"]) visit(join(root, folder), [PAGE]);
    visit(join(root, "examples"), [MODULE_FILE]);
  }
  if (names > MAX_NAMES) return { files, excess: `it holds more than ${MAX_NAMES.toLocaleString("en")} names` };
  if (bytes > MAX_TOTAL_MIB * 2 ** 20) return { files, excess: `it holds more than ${MAX_TOTAL_MIB} MiB of them` };
  return { files };
}

/** Those of a repository that nobody has named, as far as the limits allow. */
export function filesWithinLimits(root: string): TextFile[] {
  return filesUnder(root).files;
}

/** The pages and HCL files of a checkout, a folder or a file, in order. Nothing outside it is read. */
export function filesOf(path: string): TextFile[] {
  try {
    const status = statSync(path);
    if (!status.isDirectory()) return [read(path, status)];
    const { files, excess } = filesUnder(path);
    if (excess) throw new Error(`${excess}, which is the limit`);
    return files;
  } catch (error) {
    const problem = (error as NodeJS.ErrnoException).code === "ENOENT" ? "it does not exist" : messageOf(error);
    throw new UsageError(`cannot read the examples in ${path}: ${problem}; give a checkout, a folder or a file`);
  }
}
