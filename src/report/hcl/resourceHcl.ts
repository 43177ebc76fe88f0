import { hclBlock, objectOf, quote } from "../../config/hcl/syntax.ts";
import { unescapeKey } from "../../values/escapeKey.ts";
import type { InputObject } from "../../values/Input.ts";
import { bareType, isDataSource, type Block } from "../../values/Schema.ts";
import { configBlock } from "./configBlock.ts";
import type { Variables } from "./Variables.ts";

export interface Declaration {
  /** A resource type, or `data.TYPE`. */
  type: string;
  name: string;
  block: Block;
  config: InputObject;
  createBeforeDestroy?: boolean;
  /** The name of the `terraform_data` that keeps values unknown. It must be new. Without it, all is written as known. */
  unknowns?: string;
}

/** The blocks that declare one resource or data source. */
export function resourceHcl(declaration: Declaration, variables: Variables): string[] {
  const { type, name, block, config, createBeforeDestroy, unknowns } = declaration;
  const deferred = new Map<string, string>();
  const defer = (attribute: string, expression: string): string => {
    const base = unescapeKey(attribute).replace(/\W|^(?=\d|(for|null|true|false)?$)/g, "_");
    let key = base;
    for (let count = deferred.size + 1; deferred.has(key); count++) key = `${base}_${count}`;
    deferred.set(key, expression);
    return `terraform_data.${unknowns}.output.${key}`;
  };
  const heading = `${isDataSource(type) ? "data" : "resource"} ${quote(bareType(type))} "${name}"`;
  const lifecycle = createBeforeDestroy ? [hclBlock("lifecycle", [["create_before_destroy", "true"]])] : [];
  const own = configBlock(heading, block, config, { variables, defer: unknowns ? defer : undefined }, lifecycle);
  if (deferred.size === 0) return [own];
  const source = hclBlock(`resource "terraform_data" "${unknowns}"`, [["input", objectOf([...deferred])]]);
  return [`# Its output is unknown until apply.\n${source}`, own];
}
