import type { Handler } from "../provider/Call.ts";
import { Deadlines } from "../provider/Deadlines.ts";
import type { Provisioner, ProvisionRequest } from "../provider/Provisioner.ts";
import { errorDiagnostic, type Reply } from "../provider/Reply.ts";
import type { Directories } from "../provider/Scratch.ts";
import { watchCall } from "../provider/watchCall.ts";
import { messageOf } from "../values/UsageError.ts";
import type { Harness } from "./Harness.ts";
import type { Secrets } from "./Secrets.ts";

const POLL_MS = 50;

/** Only `apply` is needed. A function is called for each sequence, with the directories that its providers run in. */
export type ProvisionerSource = OwnProvisioner | ((directories: Directories) => OwnProvisioner);
export type OwnProvisioner = Pick<Provisioner, "apply"> & Partial<Provisioner>;

/**
 * A provisioner under the run's limits. It is stopped if it hangs or the run is interrupted, and what it throws is its
 * failure. A reply holds what it printed as `output`.
 */
export function provisionerHandler(
  own: OwnProvisioner,
  { limits, timeoutMs, log }: Harness,
  secrets: Secrets,
): Handler {
  const deadlines = new Deadlines(true, timeoutMs);
  const stop = (): Promise<void> => (async () => own.stop?.())().catch(() => {});

  return async ({ method, request, address }) => {
    limits.admit();
    const timer = setInterval(() => {
      if (limits.stopped !== "interrupted") return;
      clearInterval(timer);
      void stop();
    }, POLL_MS);
    let output = "";
    const run = async (given: ProvisionRequest): Promise<Reply | void> =>
      method === "apply" ? own.apply(given, (text) => (output += text)) : own.validate?.(given);
    const watch = { deadlines, kind: `provisioner ${method}`, impatient: false };
    const reply = await watchCall(run(request as ProvisionRequest), watch).catch(async (error: unknown) => {
      await stop();
      return { diagnostics: [errorDiagnostic(messageOf(error))] };
    });
    clearInterval(timer);
    for (const line of log && output ? secrets.scrub(output).trimEnd().split("\n") : []) log?.(`${address}: ${line}`);
    return { diagnostics: reply?.diagnostics ?? [], output };
  };
}
