const MAX_LENGTH = 160;

/** The first line of a message without what differs from one occurrence to the next: quoted text and numbers. */
export function messagePattern(message: string): string {
  return (message.slice(0, 10 * MAX_LENGTH).split("\n", 1)[0] as string)
    .replace(/"(\\.|[^"\\])*"|(?<!\w)'[^']*'/g, '"…"')
    .replace(/tfs\d[\w-]*|(?<![\w.])-?\d[\w.:-]*|\b(?=[a-f-]*\d)[\da-f-]{8,}\b/g, "N")
    .slice(0, MAX_LENGTH);
}
