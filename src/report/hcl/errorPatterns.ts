// Extended regular expressions by which `lib.sh` knows an error in what the CLI prints.
import type { Finding } from "../../engine/Report.ts";
import { RULES, type RuleTraits } from "../../rules/RULES.ts";
import { printable } from "../formatFinding.ts";

/** Core has other headlines for some gRPC statuses. */
const STATUS_HEADLINES = ["Plugin error", "Plugin did not respond", "Request cancelled", "Unsupported plugin method"];
/** What JavaScript reads otherwise than grep does, or what depends on how an error is laid out. */
const NOT_FOR_GREP = /\\[\w<>`'/-]|\(\?|[*+?}]\?|\[[^\]]*\\|(?<![\\[])[$^]|\p{Cc}/u;

/** A pattern for the text itself. */
export function literally(text: string): string {
  return text.replace(/[.[\\()*+?{|^$]/g, "\\$&");
}

/** The pattern of an `expectError`, or nothing if grep might not agree on it. */
export function forGrep(expectError: string): string {
  return NOT_FOR_GREP.test(expectError) ? "" : expectError;
}

export function isUnmetError({ cause }: Finding): boolean {
  return cause?.startsWith("expectError") ?? false;
}

/** How a message begins. What follows may hold a name or a secret. */
function firstWords(message: string): string {
  const words = /^\s*(?:[a-z]+\b ?)*/i.exec(message)?.[0].trim();
  return words || literally(printable(message.trim().split("\n", 1)[0]!));
}

/** `words` is for an error that is the fault wherever its step meets it, and `echoes` for one that may be. */
export function errorPatterns(finding: Finding): { words: string; echoes: string } {
  const { cause, details, output = "" } = finding;
  const { cliShows }: RuleTraits = RULES[finding.rule];
  const summary = details[0]?.message ?? "";
  if (cliShows === "refusal")
    return { words: cause?.includes("provisioner") ? "provisioner error" : firstWords(summary), echoes: "" };
  if (cliShows !== "error" && !isUnmetError(finding)) return { words: "", echoes: "" };
  const words = STATUS_HEADLINES.includes(summary) ? `^Error: (${STATUS_HEADLINES.join("|")})` : firstWords(summary);
  // An error may have the path of an attribute before it.
  return { words, echoes: words || firstWords(output.replace(/^\S+: /, "")) };
}
