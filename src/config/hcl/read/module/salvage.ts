import { UsageError } from "../../../../values/UsageError.ts";
import { ValueError } from "../../../../values/ValueError.ts";

/** Runs some work. In an example a mistake costs only that piece of work, and gives undefined. */
export function salvage<T>(asExample: boolean, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (asExample && (error instanceof ValueError || error instanceof UsageError)) return undefined;
    throw error;
  }
}
