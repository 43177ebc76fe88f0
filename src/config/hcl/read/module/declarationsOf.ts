import { parseBody, type SourceBlock, type SourceBody } from "../../../../hcl/syntax/parseBody.ts";
import { salvageBody } from "../../../../hcl/syntax/salvageBody.ts";
import { outsideSubset, SourceError } from "../../../../hcl/syntax/SourceError.ts";
import { UsageError } from "../../../../values/UsageError.ts";
import { NAME } from "../../../parseAddress.ts";
import { providerName } from "./readProvider.ts";
import { salvage } from "./salvage.ts";

export interface HclFile {
  name: string;
  text: string;
  /** The line of the file at which the text starts. Default: 1. */
  line?: number;
}

/** A block at the top of a file. Each local value is one, of the type `local` and with the attribute `value`. */
export interface TopBlock extends SourceBlock {
  address: string;
  file: string;
}

/** By block type, how its address starts and how many labels follow. */
const SHAPES = new Map<string, [start: string, labels: number]>([
  ["resource", ["", 2]],
  ["data", ["data.", 2]],
  ["ephemeral", ["ephemeral.", 2]],
  ["output", ["output.", 1]],
  ["variable", ["var.", 1]],
  ["provider", ["provider.", 1]],
  ["locals", ["local.", 0]],
  ["terraform", ["terraform", 0]],
]);
const RESERVED_TYPES = /^(count|data|each|ephemeral|local|module|output|path|provider|self|terraform|var)$/;
const WHOLE_NAME = new RegExp(`^${NAME}$`, "u");

/** Runs some work, and turns a mistake at a line into a `UsageError` that names the file. */
export function inFile<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof SourceError ? new UsageError(`${file}:${error.line}: ${error.problem}`) : error;
  }
}

export function isTopBlock({ type }: SourceBlock): boolean {
  return SHAPES.has(type);
}

/** Throws `UsageError`. */
export function parseFile({ name, text, line }: HclFile, parse = parseBody): SourceBody {
  return inFile(name, () => {
    if (text.includes("\r") && !text.includes("\n")) throw new SourceError("lines must end with LF or CRLF, not CR", 1);
    return parse(text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n"), line);
  });
}

/** Throws `SourceError`. */
export function toTopBlocks(block: SourceBlock, file: string): TopBlock[] {
  const { type, labels, line, attributes, blocks } = block;
  const [start, count] = SHAPES.get(type) ?? [];
  if (start === undefined) throw new SourceError(outsideSubset(`the block ${type}`), line);
  if (labels.length !== count) throw new SourceError(`${type} takes ${count} labels, not ${labels.length}`, line);
  const odd = labels.find((label) => !WHOLE_NAME.test(label));
  if (odd !== undefined) throw new SourceError(`"${odd}" is not a valid name`, line);
  if (type === "resource" && RESERVED_TYPES.test(labels[0]!))
    throw new SourceError(`${labels[0]} cannot be the type of a resource`, line);
  if (type !== "locals")
    return [{ ...block, file, address: start + (type === "provider" ? providerName(block) : labels.join(".")) }];
  if (blocks[0]) throw new SourceError("locals cannot hold a block", blocks[0].line);
  return [...attributes].map(([name, value]) => ({
    ...block,
    type: "local",
    line: value.line,
    attributes: new Map([["value", value]]),
    file,
    address: start + name,
  }));
}

/** What the files of a module declare, in order. Throws `UsageError`. */
export function declarationsOf(files: HclFile[]): TopBlock[] {
  const declarations = files.flatMap((file) =>
    inFile(file.name, () => {
      const { attributes, blocks } = parseFile(file);
      for (const [attribute, { line }] of attributes)
        throw new SourceError(`${attribute} is set outside any block`, line);
      return blocks.flatMap((block) => toTopBlocks(block, file.name));
    }),
  );
  const places = new Map<string, string>();
  for (const { address, file, line } of declarations.filter(({ type }) => type !== "terraform")) {
    if (places.has(address))
      throw new UsageError(`${file}:${line}: ${address} is already declared at ${places.get(address)}`);
    places.set(address, `${file}:${line}`);
  }
  return declarations;
}

/** What can be made out in the files of an example. A resource whose name is taken gets another. */
export function salvagedDeclarationsOf(files: HclFile[]): TopBlock[] {
  const declarations = files.flatMap((file) =>
    (salvage(true, () => parseFile(file, salvageBody))?.blocks ?? []).flatMap((block) => {
      const labels = block.labels.map((label) => (WHOLE_NAME.test(label) ? label : `_${label.replace(/\W/g, "_")}`));
      return salvage(true, () => toTopBlocks({ ...block, labels }, file.name)) ?? [];
    }),
  );
  const counts = new Map<string, number>();
  return declarations.flatMap((block) => {
    const count = (counts.get(block.address) ?? 0) + 1;
    counts.set(block.address, count);
    if (count === 1 || block.type === "terraform") return [block];
    return block.labels.length === 2 ? [{ ...block, address: `${block.address}--${count}` }] : [];
  });
}
