import type { SourceBlock } from "../../../../hcl/syntax/parseBody.ts";
import { outsideSubset } from "../../../../hcl/syntax/SourceError.ts";
import { textOfTerm } from "../../../../hcl/syntax/Term.ts";
import type { Input, InputObject } from "../../../../values/Input.ts";
import { UsageError } from "../../../../values/UsageError.ts";
import { mapExpressions } from "../../../Expression.ts";
import type { BodyReader } from "./BodyReader.ts";

const EXACT_VERSION = /^\s*=?\s*v?(\d+\.\d+\.\d+(?:-[\w.-]+)?)\s*$/;

/** By local name, the addresses in the `required_providers` of a `terraform` block. */
export function readSources({ blocks }: SourceBlock): [name: string, source: string][] {
  const entries = blocks.flatMap(({ type, attributes }) => (type === "required_providers" ? [...attributes] : []));
  return entries.map(([name, { term }]) => {
    const setting = (key: string): string | undefined =>
      term.kind === "object" ? textOfTerm(term.entries.find(([one]) => textOfTerm(one) === key)?.[1]) : undefined;
    const constraints = (setting("version") ?? textOfTerm(term) ?? "").split(",");
    const version = constraints.map((constraint) => EXACT_VERSION.exec(constraint)?.[1]).find(Boolean);
    return [name, (setting("source") ?? `hashicorp/${name}`) + (version ? `@${version}` : "")];
  });
}

/** `NAME`, or `NAME.ALIAS`. */
export function providerName({ labels, attributes }: SourceBlock): string {
  return [labels[0], textOfTerm(attributes.get("alias")?.term)].filter(Boolean).join(".");
}

export function readProviderConfig(block: SourceBlock, reader: BodyReader): InputObject {
  const config = reader.config(block, ["config"], ["alias", "version"]);
  const checked = mapExpressions(config, ({ kind, argument, path }): Input => {
    // The provider's schema converts the string as well as these functions would.
    const converted = kind === "$hcl" && /^to(?:number|bool)\(var\.([^.()[\s]+)\)$/.exec(argument as string)?.[1];
    if (kind === "$variable" || converted) return { $variable: converted || argument };
    const problem = outsideSubset("a provider setting that is neither a constant nor a variable by itself");
    throw new UsageError(`${reader.placeOf(["config", ...path])}: ${problem}`);
  });
  return checked as InputObject;
}
