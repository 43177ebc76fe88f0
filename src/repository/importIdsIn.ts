const COMMAND =
  /\b(?:terraform|tofu) import(?: -\S+)* +['"]?(?:module\.[\w-]+\.)*([\w-]+)\.\S+[ \t]+(?:\\\n\s*)?(?:"([^"\n]+)"|'([^'\n]+)'|([^\s`]+))/g;
const BLOCK = /^import \{\s+(?:to *= *([\w-]+)\.\S+\s+id *= *"([^"\n]+)"|id *= *"([^"\n]+)"\s+to *= *([\w-]+)\.)/gm;

/** The types that a text shows how to import, each with the ID that it uses, by a command or an `import` block. */
export function importIdsIn(text: string): { type: string; id: string }[] {
  return [
    ...[...text.matchAll(COMMAND)].map(([, type, ...ids]) => ({ type: type!, id: ids.find(Boolean)! })),
    ...[...text.matchAll(BLOCK)].map((match) => ({ type: match[1] ?? match[4]!, id: match[2] ?? match[3]! })),
  ];
}
