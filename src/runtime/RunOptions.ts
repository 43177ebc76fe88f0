/** The options of every check that starts providers. */
export interface RunOptions {
  /** Show the provider's own log, with secrets scrubbed: on standard error, or through a function. Default false. */
  log?: boolean | ((line: string) => void);
  /** Seconds that one call may take. By default this adapts to how long the provider's calls take. */
  timeout?: number;
  /** The most apply calls of the whole run, shrinking and teardown included. Default: no limit. */
  maxApplies?: number;
  /** The most calls per second, over all processes. Default: no limit. */
  rate?: number;
  /** The directory of the ledger. Default `.tfshadow/ledger`. */
  ledger?: string;
  /** Ends the run early. What was created is still destroyed. */
  signal?: AbortSignal;
}
