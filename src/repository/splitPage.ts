export interface CodeBlock {
  text: string;
  /** The line of the page at which the text starts. */
  line: number;
}

const FENCE = /^([ \t]*)(`{3,}|~{3,}(?!~))([^`]*)$/;

/** The fenced blocks of a Markdown page, and the lines around them. */
export function splitPage(page: string): { blocks: CodeBlock[]; prose: string[] } {
  const [blocks, prose] = [[] as CodeBlock[], [] as string[]];
  let open: { indent: RegExp; fence: string } | undefined;
  for (const [index, line] of page.split("\n").entries()) {
    const [, indent = "", fence, language = ""] = FENCE.exec(line) ?? [];
    if (fence && (!open || fence.startsWith(open.fence))) {
      // A fence that names a language opens a block even if the last was never closed.
      open = open && !language.trim() ? undefined : { indent: new RegExp(`^[ \t]{0,${indent.length}}`), fence };
      if (open) blocks.push({ text: "", line: index + 2 });
    } else if (open) blocks.at(-1)!.text += `${line.replace(open.indent, "")}\n`;
    else prose.push(line);
  }
  return { blocks, prose };
}
