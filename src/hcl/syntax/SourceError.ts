import { ValueError } from "../../values/ValueError.ts";

/** A mistake at a line of HCL. Whoever knows the file adds its name. */
export class SourceError extends ValueError {
  readonly line: number;

  constructor(problem: string, line: number) {
    super(problem);
    this.line = line;
  }
}

export function outsideSubset(construct: string): string {
  return `${construct} is outside the subset of HCL that tfshadow reads`;
}

/** Runs some work, and gives the line to a mistake that has none yet. */
export function atLine<T>(line: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof ValueError && !(error instanceof SourceError) ? new SourceError(error.problem, line) : error;
  }
}
