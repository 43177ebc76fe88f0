import { unevaluated } from "../config/Expression.ts";
import { callOf } from "../provider/Call.ts";
import { errorsIn, type Reply } from "../provider/Reply.ts";
import { Refusal } from "../rules/Refusal.ts";
import { convert } from "../values/convert.ts";
import type { Input } from "../values/Input.ts";
import type { Value } from "../values/Value.ts";
import { withoutTypes } from "../values/withoutTypes.ts";
import type { Deployment } from "./Deployment.ts";
import type { InstanceChange } from "./InstanceChange.ts";

const KEPT_OUTPUT_LINES = 12;

/** A provisioner has no schema, so it gets plain values with no types beside them. */
function plain(input: Input, phase: "plan" | "apply"): Value {
  return withoutTypes(convert("dynamic", input, phase));
}

function call(
  { setting }: Deployment,
  { node, address }: InstanceChange,
  type: string,
  method: string,
  fields: object,
): Promise<Reply & { output?: string }> {
  const handler = setting.components.handler("provisioner", type);
  return handler(callOf(method, {}, { address, ...fields }, { type: node.type, address }));
}

/** Has an instance's provisioners validate their configs, in which every expression is unknown. */
export async function validateProvisioners(deployment: Deployment, change: InstanceChange): Promise<void> {
  for (const { type, config } of change.node.declared.provisioners ?? []) {
    const reply = await call(deployment, change, type, "validate", { config: plain(unevaluated(config), "plan") });
    const errors = errorsIn(reply.diagnostics);
    if (errors.length > 0) throw new Refusal(`validation of provisioner ${type}`, errors, true);
  }
}

/** Runs the provisioners of an object that has just been created, until one fails. */
export async function provision(deployment: Deployment, change: InstanceChange): Promise<void> {
  const { scope } = deployment;
  for (const { type, config } of change.node.declared.provisioners ?? []) {
    const request = { state: scope.get(change).$value, config: plain(scope.evaluate(config, change), "apply") };
    const { diagnostics, output = "" } = await call(deployment, change, type, "apply", request);
    const [first, ...others] = errorsIn(diagnostics);
    if (!first) continue;
    const detail = [first.detail, ...output.trimEnd().split("\n").slice(-KEPT_OUTPUT_LINES)].join("\n").trim();
    throw new Refusal(`provisioner ${type}`, [{ ...first, detail }, ...others], true);
  }
}
