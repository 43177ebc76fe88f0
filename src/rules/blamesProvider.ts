import type { Diagnostic } from "../provider/Reply.ts";

/** How the Framework and SDKv2 say that no config is to blame. What may be core's fault, and so ours, is left out. */
const BLAME =
  /\balways an?\s+(bug|error|issue|problem)\s+(in|with)\s+(the (Terraform )?provider\b|terraform-plugin-framework\b(?! or))/i;
/** The Framework says so too of a number that does not fit its attribute, which is the config's mistake. */
const MISFIT = /\bValue .* (is not an integer|cannot be represented as a \d+-bit)/;

/**
 * True if the provider's own SDK says that an error is the provider's fault, or if the call itself ended in a gRPC
 * status. A backend's status that is quoted in a diagnostic is an ordinary error.
 */
export function blamesProvider({ summary, detail, status }: Diagnostic): boolean {
  const text = `${summary}\n${detail}`;
  return status !== undefined || (BLAME.test(text) && !MISFIT.test(text));
}
