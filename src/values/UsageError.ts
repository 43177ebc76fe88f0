/** The check could not be made. The message names the cause and is fit to show as it is; the CLI exits 2. */
export class UsageError extends Error {
  override name = "UsageError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
