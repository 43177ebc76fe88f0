import type { Input } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import { ValueError } from "../values/ValueError.ts";
import { malformed, mapExpressions, type Expression } from "./Expression.ts";
import { parseLink, type Link } from "./Link.ts";

/** Every reference of an input, with the place where it stands. Throws `ValueError` for a malformed expression. */
export function linksIn(input: Input, path: Path = []): { link: Link; path: Path }[] {
  const found: { link: Link; path: Path }[] = [];
  const visit = (expression: Expression): Input => {
    const { kind, argument, path: at } = expression;
    try {
      const problem = malformed(expression);
      if (problem) throw new ValueError(problem);
      if (kind === "$ref") found.push({ link: parseLink(argument as string), path: at });
    } catch (error) {
      throw error instanceof ValueError ? new ValueError(error.problem, at) : error;
    }
    return mapExpressions(argument, visit, [...at, kind]);
  };
  mapExpressions(input, visit, path);
  return found;
}
