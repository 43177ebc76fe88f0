import type { HclFile } from "../config/hcl/read/module/declarationsOf.ts";
import type { TextFile } from "./filesOf.ts";
import { splitPage } from "./splitPage.ts";

const RESOURCE = /^[ \t]*(resource|data|ephemeral)[ \t]+"?([\w-]+)"?[ \t]+"?([^\s"{]+)/gm;
const VALUES = /^(variable[ \t]+"|locals[ \t]*\{)/m;

/** Bounds how often the files that examples share are read again. */
const MAX_SHARED_LENGTH = 2 ** 22;

/** The types and names that some HCL seems to declare, without parsing it. Data sources are `data.TYPE`. */
export function declaredIn(text: string): { type: string; name: string }[] {
  return [...text.matchAll(RESOURCE)].map(([, kind, type, name]) => ({
    type: kind === "resource" ? type! : `${kind}.${type}`,
    name: name!,
  }));
}

function withShared(own: HclFile[], shared: HclFile[]): HclFile[][] {
  const length = own.length * shared.reduce((sum, { text }) => sum + text.length, 0);
  return own.map((file, index) => (index > 0 && length > MAX_SHARED_LENGTH ? [file] : [file, ...shared]));
}

/** Each code block that declares a resource, with the blocks of the page that only declare values. */
export function modulesOfPage({ name, text }: TextFile): HclFile[][] {
  const blocks = splitPage(text).blocks.map((block) => ({ name, ...block }));
  const own = new Set(blocks.filter((block) => declaredIn(block.text).length > 0));
  return withShared(
    [...own],
    blocks.filter((block) => !own.has(block) && VALUES.test(block.text)),
  );
}

/** The files of a directory are one module. Those that repeat an address are one each, with the rest. */
export function modulesOfDirectory(files: TextFile[]): HclFile[][] {
  const [holders, apart] = [new Map<string, TextFile>(), new Set<TextFile>()];
  for (const file of files)
    for (const { type, name } of declaredIn(file.text)) {
      const holder = holders.get(`${type}.${name}`) ?? file;
      holders.set(`${type}.${name}`, holder);
      if (holder !== file) apart.add(holder).add(file);
    }
  if (apart.size === 0) return holders.size > 0 ? [files] : [];
  return withShared(
    files.filter((file) => apart.has(file)),
    files.filter((file) => !apart.has(file)),
  );
}
