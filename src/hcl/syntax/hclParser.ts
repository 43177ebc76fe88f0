import { createRequire } from "node:module";
import type { Parser } from "web-tree-sitter";

const GRAMMAR = "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm";

let loading: Promise<void> | undefined;
let loaded: Parser | undefined;

async function load(): Promise<void> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init();
  loaded = new Parser().setLanguage(await Language.load(createRequire(import.meta.url).resolve(GRAMMAR)));
}

/** Loads the parser, once. From then on a `$hcl` can be linked and evaluated. */
export function loadHclParser(): Promise<void> {
  return (loading ??= load());
}

export function hclParser(): Parser {
  if (!loaded) throw new Error("HCL was met before loadHclParser() had finished");
  return loaded;
}
