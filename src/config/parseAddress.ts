import { escapeKey } from "../values/escapeKey.ts";
import type { PathStep } from "../values/Path.ts";

/** `[*]` and `[count.index]`, which choose among the instances of a resource. */
export type Selector = { select: "*" | "count.index" };

/** The pattern of a name, which as in HCL may be in any script. It needs the `u` flag. */
export const NAME = String.raw`[\p{ID_Start}_][\p{ID_Continue}-]*`;

const STEP = new RegExp(
  String.raw`(?:^|\.)(?:(${NAME})|(\d+))|\[(?:(\d+)|(\*|count\.index)|("(?:[^"\\]|\\["\\])*"))\]`,
  "uy",
);

export function isSelector(step: PathStep | Selector | undefined): step is Selector {
  return typeof step === "object" && "select" in step;
}

/** The steps of an address or a path as Terraform writes it, such as `a.b[0].tags["k"]`. Undefined if it is neither. */
export function parseAddress(text: string): (PathStep | Selector)[] | undefined {
  const steps: (PathStep | Selector)[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < text.length;) {
    const match = STEP.exec(text);
    if (!match) return undefined;
    const [, name, dotted, index, select, quoted] = match;
    if (name) steps.push(escapeKey(name));
    else if (select) steps.push({ select } as Selector);
    else steps.push(quoted ? { key: escapeKey(quoted.slice(1, -1).replace(/\\(.)/g, "$1")) } : Number(dotted ?? index));
  }
  return steps.length > 0 && !text.startsWith(".") ? steps : undefined;
}

/** The address of something inside a module. The root module's path is empty. */
export function inModule(module: string, local: string): string {
  return module ? `${module}.${local}` : local;
}

/** The path of the module that holds a module. */
export function parentOf(module: string): string {
  return module.split(".").slice(0, -2).join(".");
}
