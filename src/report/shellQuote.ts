/** Words as a command line for a POSIX shell, in which each stays one word of plain text. */
export function shellQuote(words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
