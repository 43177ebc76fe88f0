import { formatPath, type Path } from "./Path.ts";
import { UsageError } from "./UsageError.ts";

/** A value does not fit its type. The message never quotes the value, which may be a secret. */
export class ValueError extends UsageError {
  path: Path;
  readonly problem: string;

  constructor(problem: string, path: Path = []) {
    super(path.length > 0 ? `${formatPath(path)}: ${problem}` : problem);
    this.problem = problem;
    this.path = path;
  }
}
