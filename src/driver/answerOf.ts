import { leavesOf, type Input } from "../values/Input.ts";

const BETWEEN_WORDS = /[\s"'`,;:=()[\]<>]+|\.(?=\s|$)/;
/** A number, an ID, an address or a name of ours. */
const VARIES = /[\d/]|\{\{/;

function wordsOf(text: string): string[] {
  return text.toLowerCase().split(BETWEEN_WORDS).filter(Boolean);
}

/** What a refusal says, less what it only repeats of what was sent and what differs from one request to the next. */
export function answerOf(text: string, inputs: Input[]): string {
  const sent = new Set(inputs.flatMap(leavesOf).flatMap((leaf) => (typeof leaf === "string" ? wordsOf(leaf) : [])));
  const words = wordsOf(text).filter((word) => !sent.has(word) && !VARIES.test(word));
  return [...new Set(words)].sort().join(" ");
}
