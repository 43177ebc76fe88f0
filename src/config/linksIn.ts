import type { Input } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import { ValueError } from "../values/ValueError.ts";
import { malformed, mapExpressions, type DynamicBlock, type Expression } from "./Expression.ts";
import { linksInHcl } from "./hcl/read/linksInHcl.ts";
import { parseLink, type Link } from "./Link.ts";

function ownLinks(expression: Expression, iterators: string[]): Link[] {
  const { kind, argument, path } = expression;
  try {
    const problem = malformed(expression);
    if (problem) throw new ValueError(problem);
    if (kind === "$dynamic" && typeof path.at(-1) !== "number") throw new ValueError("$dynamic must stand in a list");
    if (kind === "$hcl") return linksInHcl(argument as string, iterators);
    return kind === "$ref" ? [parseLink(argument as string)] : [];
  } catch (error) {
    throw error instanceof ValueError ? new ValueError(error.problem, path) : error;
  }
}

/** Every reference of an input, with the place where it stands. Throws `ValueError` for a malformed expression. */
export function linksIn(input: Input, path: Path = []): { link: Link; path: Path }[] {
  const found: { link: Link; path: Path }[] = [];
  const search = (part: Input, at: Path, iterators: string[]): Input =>
    mapExpressions(part, (expression) => visit(expression, iterators), at);
  const visit = (expression: Expression, iterators: string[]): Input => {
    const { kind, argument, path: at } = expression;
    for (const link of ownLinks(expression, iterators)) found.push({ link, path: at });
    if (kind !== "$dynamic") return search(argument, [...at, kind], iterators);
    const { forEach, iterator, content } = argument as DynamicBlock;
    search(forEach, [...at, kind, "forEach"], iterators);
    return search(content, [...at, kind, "content"], [...iterators, iterator]);
  };
  search(input, path, []);
  return found;
}
