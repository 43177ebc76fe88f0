import { unescapeKey } from "../../../values/escapeKey.ts";
import type { Path } from "../../../values/Path.ts";
import { bareType } from "../../../values/Schema.ts";
import type { Node } from "../../Configuration.ts";
import { parseLink } from "../../Link.ts";
import { nameOf } from "../../NodeName.ts";
import { parseAddress } from "../../parseAddress.ts";
import { hclBlock, objectOf, quote, tupleOf, type Assignment } from "../syntax.ts";
import { configBlock } from "./configBlock.ts";
import { dependsOnHcl } from "./dependsOnHcl.ts";
import { freeName } from "./freeName.ts";
import { inputHcl, instancesHcl } from "./inputHcl.ts";
import { linkHcl, stepHcl } from "./linkHcl.ts";
import { LOCAL_EXEC, localExecHcl } from "./localExecHcl.ts";
import type { WriteContext } from "./WriteContext.ts";

function repetition({ count, forEach }: Node, context: WriteContext): Assignment[] {
  if (count !== undefined) return [["count", inputHcl(count, { name: "count", type: "number" }, context)]];
  return forEach === undefined ? [] : [["for_each", instancesHcl(forEach, context)]];
}

function lifecycle(
  { createBeforeDestroy, ignoreChanges = [], replaceTriggeredBy = [] }: Node,
  context: WriteContext,
): string[] {
  const pathHcl = (text: string): string => (parseAddress(text) as Path).map(stepHcl).join("").slice(1);
  const triggerHcl = (text: string): string => {
    const link = parseLink(text);
    const isWhole = link.instance === undefined && link.path.length === 0;
    return isWhole ? context.flatName(link.target) : linkHcl(link, context);
  };
  const settings: Assignment[] = createBeforeDestroy ? [["create_before_destroy", "true"]] : [];
  if (ignoreChanges.length > 0)
    settings.push(["ignore_changes", ignoreChanges === "all" ? ignoreChanges : tupleOf(ignoreChanges.map(pathHcl))]);
  if (replaceTriggeredBy.length > 0)
    settings.push(["replace_triggered_by", tupleOf(replaceTriggeredBy.map(triggerHcl))]);
  return settings.length > 0 ? [hclBlock("lifecycle", settings)] : [];
}

/**
 * The blocks that declare one resource or data source. `unknowns` gives a new name for the `terraform_data` that keeps
 * its values unknown. Without it, all is written as known.
 */
export function nodeHcl(address: string, node: Node, outer: WriteContext, unknowns?: () => string): string[] {
  const { kind, type, name } = nameOf(outer.flatName(address));
  const { block, provider } = outer.bind(address, node);
  const context = { ...outer, self: address };
  const repeated = repetition(node, context);
  const own = node.count !== undefined ? "[count.index]" : node.forEach !== undefined ? "[each.key]" : "";
  const [deferred, keys] = [[] as Assignment[], new Set<string>()];
  let holder: string | undefined;
  const defer = (attribute: string, expression: string): string => {
    const key = freeName(unescapeKey(attribute).replace(/\W|^(?=\d|(for|null|true|false)?$)/g, "_"), keys);
    deferred.push([key, expression]);
    return `terraform_data.${(holder ??= unknowns?.())}${own}.output.${key}`;
  };
  const provisioners = (node.provisioners ?? []).map((one) =>
    one.type === LOCAL_EXEC ? localExecHcl(one.config, context) : `# The CLI has no provisioner ${quote(one.type)}.`,
  );
  const written = configBlock(
    `${kind} ${quote(bareType(type))} ${quote(name)}`,
    block,
    node.config,
    unknowns ? { ...context, defer } : context,
    {
      assignments: [
        ...(provider ? [["provider", provider] as Assignment] : []),
        ...repeated,
        ...dependsOnHcl(address, node, context),
      ],
      blocks: kind === "resource" ? [...provisioners, ...lifecycle(node, context)] : [],
    },
  );
  if (!holder) return [written];
  const source = hclBlock(`resource "terraform_data" "${holder}"`, [...repeated, ["input", objectOf(deferred)]]);
  return [`# Its output is unknown until apply.\n${source}`, written];
}
