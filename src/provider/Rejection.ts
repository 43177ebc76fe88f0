import type { Path } from "../values/Path.ts";

/** What an in-process provider throws for an ordinary error, which a plugin would return as a diagnostic. */
export class Rejection extends Error {
  override name = "Rejection";
  readonly path: Path;
  readonly state: unknown;

  /**
   * @param details.path The attribute at fault.
   * @param details.state What exists of the object after a create or update that failed half way.
   */
  constructor(message: string, details: { path?: string | Path; state?: object } = {}) {
    super(message);
    this.path = typeof details.path === "string" ? [details.path] : (details.path ?? []);
    this.state = details.state;
  }
}
