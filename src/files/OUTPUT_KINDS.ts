import { parse } from "jsonc-parser";

/** A kind of file that we write, and so may replace. */
export interface OutputKind {
  /** Ends the sentence "it exists and is not". */
  name: string;
  /** True for what any release has written as this kind, also once it has been reformatted. */
  recognizes(text: string): boolean;
}

/** The parser passes over what it cannot read, so a file that was cut short or has a merge conflict still counts. */
function hasKeys(...keys: string[]): OutputKind["recognizes"] {
  return (text) => {
    const data = Object(parse(text)) as object;
    return keys.every((key) => key in data);
  };
}

export const OUTPUT_KINDS = {
  new: { name: "ours to replace", recognizes: () => false },
  recording: { name: "a tfshadow recording", recognizes: hasKeys("format", "recordedAt", "providerSchema") },
  baseline: { name: "a tfshadow baseline", recognizes: hasKeys("format", "accepted") },
  html: {
    name: "a tfshadow report",
    recognizes: (text) => /^\s*<!doctype html>(\s*<(html|head|meta)\b[^>]*>)*\s*<title>[^<]*· tfshadow\s*</i.test(text),
  },
} satisfies Record<string, OutputKind>;
