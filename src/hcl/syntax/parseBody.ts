import { childrenOf, parseTree, type Syntax } from "./parseTree.ts";
import { SourceError } from "./SourceError.ts";
import { textOfTerm, type Term } from "./Term.ts";
import { toTerm } from "./toTerm.ts";

export interface SourceAttribute {
  term: Term;
  line: number;
}

export interface SourceBody {
  attributes: Map<string, SourceAttribute>;
  blocks: SourceBlock[];
}

export interface SourceBlock extends SourceBody {
  type: string;
  labels: string[];
  line: number;
}

function toBody(items: Syntax[]): SourceBody {
  const body: SourceBody = { attributes: new Map(), blocks: [] };
  for (const [index, item] of items.entries()) {
    const { line, children } = item;
    const name = children[0]!.text;
    if (items[index - 1]?.line === line) throw new SourceError(`syntax error: ${name} must start a new line`, line);
    if (item.type === "block") {
      const labels = children
        .slice(1)
        .filter(({ type }) => type === "identifier" || type === "string_lit")
        .map((label) => (label.type === "identifier" ? label.text : textOfTerm(toTerm(label))!));
      body.blocks.push({ type: name, labels, line, ...toBody(childrenOf(item, "body")[0]?.children ?? []) });
    } else if (body.attributes.has(name)) throw new SourceError(`${name} is set twice`, line);
    else body.attributes.set(name, { term: toTerm(children[2]!), line });
  }
  return body;
}

/** Parses a file. Throws `SourceError`. */
export function parseBody(source: string, firstLine = 1): SourceBody {
  return toBody(parseTree(source, firstLine));
}
