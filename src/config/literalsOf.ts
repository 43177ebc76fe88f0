import { mapLeaves, markerOf, type Input, type InputObject } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import { mapExpressions, type DynamicBlock, type Expression } from "./Expression.ts";
import { literalsInHcl } from "./hcl/read/literalsInHcl.ts";
import { partsOf } from "./variables.ts";

/** An input with each expression as the text that a user has written into it, to look for secrets in. */
export function literalsOf(input: Input): Input {
  return mapExpressions(input, ({ kind, argument }) => {
    // A short literal is as likely to be a separator or a key.
    if (kind === "$hcl") return literalsInHcl(argument as string).filter(({ length }) => length >= 6);
    if (kind === "$dynamic") return literalsOf((argument as DynamicBlock).content);
    return kind === "$concat" ? literalsOf(argument) : null;
  });
}

/** A declared input with its leaves hidden as `hide` would hide them, and with its expressions still the same. */
export function hideInExpressions(input: Input, hide: (input: Input, path?: Path) => Input): Input {
  const expressions: Input[] = [];
  const inHcl = (text: string, path: Path): Input => {
    let hidden = text;
    for (const literal of literalsOf({ $hcl: text }) as string[]) {
      const replacement = hide(literal, path);
      if (replacement === literal) continue;
      // Where the source spells the secret otherwise, the whole value has to come from outside.
      if (!text.includes(literal)) return replacement;
      const parts = partsOf(replacement).map((part) =>
        typeof part === "string" ? part : `\${var.${String((part as InputObject).$variable)}}`,
      );
      hidden = hidden.replaceAll(literal, () => parts.join(""));
    }
    return { $hcl: hidden };
  };
  const inner = ({ kind, argument, path }: Expression): Input => {
    const within = (part: Input): Input => hideInExpressions(part, (one, at = []) => hide(one, [...path, ...at]));
    if (kind === "$hcl") return inHcl(argument as string, path);
    if (kind !== "$dynamic") return { [kind]: kind === "$concat" ? within(argument) : argument };
    const block = argument as DynamicBlock;
    return { $dynamic: { ...block, forEach: within(block.forEach), content: within(block.content) } };
  };
  // Each expression stands aside, as a reference to its number, while the plain leaves are hidden.
  const plain = mapExpressions(input, (expression) => ({ $ref: expressions.push(inner(expression)) - 1 }));
  return mapLeaves(plain, (leaf, path) =>
    markerOf(leaf) === "$ref" ? expressions[(leaf as InputObject).$ref as number]! : hide(leaf, path),
  );
}
