import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { checkFormat, checkShape } from "../files/checkShape.ts";
import { readDataFile } from "../files/readDataFile.ts";
import { isInputObject, toInput, type Input } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import { isDataSource } from "../values/Schema.ts";
import { UsageError } from "../values/UsageError.ts";
import { nodesOf, type Case } from "./Case.ts";
import { caseShape, resourceCaseShape, stackCaseShape } from "./caseShapes.ts";
import type { Configuration } from "./Configuration.ts";
import { linkCase } from "./graphsOf.ts";
import { mistake } from "./mistake.ts";
import { hasProvider, nameOf } from "./NodeName.ts";
import { notePlaces } from "./placeOf.ts";
import { isHclFile, isStepFile, readHclCase, stepFiles } from "./readHclCase.ts";
import { toCase } from "./storedCase.ts";
import { withParents } from "./withParents.ts";

/** A case, and where it came from. */
export interface NamedCase {
  name: string;
  sequence: Case;
  /** It is written in a language that has no words for an import or a drift. */
  lacksHookSteps?: boolean;
  /** Stands for its nodes and steps, so that a recording can say which cases it holds. */
  digest?: string;
}

/** What cases may stand on. */
export interface CaseGround {
  /** The stack that a case of format 1 changes. Without one, such a case is of a single resource. */
  stack?: Configuration;
  /** A fixture, whose nodes a case may refer to. */
  parents?: Configuration;
}

function fromData(data: Input, name: string, { stack }: CaseGround): Case {
  checkFormat(data, 2, name);
  if (isInputObject(data) && data.format === 2) {
    const sequence = checkShape(caseShape, data, name);
    const note = (nodes: Configuration, at: Path): void =>
      notePlaces(nodes, (key, field) => mistake(name, field ? [...at, { key }, ...field] : [], ""));
    note(sequence.configuration, ["configuration"]);
    for (const [index, step] of sequence.steps.entries())
      if ("nodes" in step && step.nodes) note(step.nodes, ["steps", index, "nodes"]);
    return sequence;
  }
  if (stack)
    return {
      format: 2,
      configuration: stack,
      steps: checkShape(stackCaseShape, data, name).steps.map((step) => ({ op: "apply", ...step })),
    };
  const short = checkShape(resourceCaseShape, data, name);
  const wrong = short.steps.findIndex(({ op }) => isDataSource(short.resource) !== (op === "read"));
  if (wrong < 0) return toCase(short);
  const problem = isDataSource(short.resource)
    ? `a data source has only "read" steps`
    : `"read" is for data sources, which are named data.TYPE`;
  throw new UsageError(mistake(name, ["steps", wrong], problem));
}

function digestOf({ configuration, steps }: Case): string {
  const sorted = (_: string, value: Input): unknown =>
    isInputObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return createHash("sha256")
    .update(JSON.stringify([configuration, steps], sorted))
    .digest("hex")
    .slice(0, 16);
}

/** The cases at a path, each as its name and its files. Only numbered steps are several files. */
async function filesAt(path: string, isGiven = true): Promise<[name: string, files: string[]][]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory())
    return isGiven || /\.(json|tf)$/i.test(path) ? [[path, [path]]] : [];
  const files = (await readdir(path)).flatMap((name) => (name.startsWith(".") ? [] : [join(path, name)])).sort();
  // `--out` writes a folder for each finding, in which all else is the reproduction.
  const saved = join(path, "case.json");
  if (existsSync(saved) && (!isGiven || existsSync(join(path, "run.sh")))) return [[saved, [saved]]];
  if (files.some(isStepFile)) return [[path, stepFiles(files.filter(isHclFile)).flat()]];
  return isGiven ? (await Promise.all(files.map((file) => filesAt(file, false)))).flat() : [];
}

/** Reads cases that are given as data, as JSON, YAML or HCL files, or as directories. Throws `UsageError`. */
export async function readCases(sources: readonly (string | object)[], ground: CaseGround = {}): Promise<NamedCase[]> {
  const { parents = {} } = ground;
  const cases: NamedCase[] = [];
  for (const [index, source] of sources.entries()) {
    for (const [name, files] of typeof source === "string"
      ? await filesAt(source)
      : [[`case ${index + 1}`, []] as const]) {
      const read = isHclFile(files[0])
        ? await readHclCase(
            files.map((file) => [file]),
            (address) => Object.hasOwn(parents, address),
          )
        : fromData(files[0] ? await readDataFile(files[0]) : toInput(source), name, ground);
      if (!nodesOf(read).some(([address]) => hasProvider(nameOf(address))))
        throw new UsageError(
          `${name}: the case has no resource or data source${isHclFile(name) ? ". Each .tf file is a case by itself, so put all of a case in one file" : ""}`,
        );
      const sequence = ground.parents ? withParents(read, parents) : read;
      await linkCase(sequence);
      cases.push({ name, sequence, lacksHookSteps: isHclFile(files[0]), digest: digestOf(read) });
    }
  }
  return cases;
}
