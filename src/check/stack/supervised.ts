import { Deadlines } from "../../provider/Deadlines.ts";
import { errorDiagnostic, type Reply } from "../../provider/Provider.ts";
import type { Provisioner } from "../../provider/Provisioner.ts";
import type { Scratch } from "../../provider/Scratch.ts";
import { watchCall } from "../../provider/watchCall.ts";
import { messageOf } from "../../values/UsageError.ts";
import { Stopped } from "../Limits.ts";
import type { PreparedStack } from "./prepareStack.ts";
import type { ProvisionerSource } from "./StackOptions.ts";

const POLL_MS = 50;

/** A provisioner under the run's limits. It is stopped if it hangs or the run is interrupted, and what it throws is its failure. */
export function supervised(
  source: ProvisionerSource,
  scratch: Scratch,
  { harness, options }: PreparedStack,
): Provisioner {
  const own = typeof source === "function" ? source(scratch.directories) : source;
  const deadlines = new Deadlines(true, options.timeout && options.timeout * 1000);
  const stop = async (): Promise<void> => own.stop?.();

  async function call(kind: string, run: () => Promise<Reply | void> | undefined): Promise<Reply> {
    if (harness.limits.stopped === "interrupted") throw new Stopped("interrupted");
    const timer = setInterval(() => {
      if (harness.limits.stopped !== "interrupted") return;
      clearInterval(timer);
      stop().catch(() => {});
    }, POLL_MS);
    try {
      return (await watchCall(Promise.resolve(run()), { deadlines, kind, impatient: false })) ?? { diagnostics: [] };
    } catch (error) {
      await stop().catch(() => {});
      return { diagnostics: [errorDiagnostic(messageOf(error))] };
    } finally {
      clearInterval(timer);
    }
  }

  return {
    validate: (request) => call("provisioner validate", () => own.validate?.(request)),
    apply: (request, output) => call("provisioner apply", () => own.apply(request, output)),
    stop,
    close: async () => own.close?.(),
  };
}
