import { getSystemErrorMap } from "node:util";
import { messageOf, UsageError } from "../values/UsageError.ts";

/** The one line for a failed write. The system's own message would name a call and a temporary file. */
export function cannotWrite(target: string, error: unknown): UsageError {
  const { errno = 0, code } = error as NodeJS.ErrnoException;
  const reason = code === "ENOTDIR" ? "a file is in the way of its directory" : getSystemErrorMap().get(errno)?.[1];
  return new UsageError(`cannot write ${target}: ${reason ?? messageOf(error)}`);
}

/** Does work that writes to `target`, and rejects with a `UsageError` if that fails. */
export async function writing<T>(target: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw cannotWrite(target, error);
  }
}
