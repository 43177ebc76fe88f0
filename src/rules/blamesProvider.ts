import type { Diagnostic } from "../provider/Reply.ts";

/** How the Framework and SDKv2 say that no config is to blame. What may be core's fault, and so ours, is left out. */
const BLAME =
  /\balways an?\s+(bug|error|issue|problem)\s+(in|with)\s+(the (Terraform )?provider\b|terraform-plugin-framework\b(?! or))/i;

/**
 * True if the provider's own SDK says that an error is the provider's fault, or if the call itself ended in a gRPC
 * status. A backend's status that is quoted in a diagnostic is an ordinary error.
 */
export function blamesProvider({ summary, detail, status }: Diagnostic): boolean {
  return status !== undefined || BLAME.test(summary) || BLAME.test(detail);
}
