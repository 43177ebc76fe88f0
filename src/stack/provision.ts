import { errorsIn } from "../provider/Provider.ts";
import type { Components } from "../shadow/ComponentFactory.ts";
import { convert } from "../values/convert.ts";
import type { Input } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { isObject, unwrap, type Value } from "../values/Value.ts";
import { unevaluated } from "./bindProviders.ts";
import { StackError } from "./Problem.ts";
import type { Slot } from "./Slot.ts";

const KEPT_OUTPUT_LINES = 12;

/** A provisioner has no schema, so it gets plain values with no types beside them. */
function plain(input: Input, phase: "plan" | "apply"): Value {
  const strip = (wrapped: Value): Value => {
    const value = unwrap(wrapped);
    return Array.isArray(value) ? value.map(strip) : isObject(value) ? mapObject(value, strip) : value;
  };
  return strip(convert("dynamic", input, phase));
}

/** Has an instance's provisioners validate their configs, in which every expression is unknown. */
export async function validateProvisioners({ node, address }: Slot, components: Components): Promise<void> {
  for (const { type, config } of node.provisioners) {
    const provisioner = await components.provisioner(type, type);
    const { diagnostics } = await provisioner.validate({ address, config: plain(unevaluated(config), "plan") });
    if (errorsIn(diagnostics).length > 0)
      throw new StackError(`validation of provisioner ${type}`, errorsIn(diagnostics));
  }
}

/** Runs the provisioners of an object that has just been created, until one fails. */
export async function provision(
  { node, address }: Slot,
  state: Value,
  evaluate: (input: Input) => Input,
  { components, print }: { components: Components; print?: (address: string, text: string) => void },
): Promise<void> {
  for (const { type, config } of node.provisioners) {
    const provisioner = await components.provisioner(type, type);
    let output = "";
    const request = { address, state, config: plain(evaluate(config), "apply") };
    const errors = errorsIn((await provisioner.apply(request, (text) => (output += text))).diagnostics);
    print?.(address, output);
    const [first, ...others] = errors;
    if (!first) continue;
    const detail = [first.detail, ...output.trimEnd().split("\n").slice(-KEPT_OUTPUT_LINES)].join("\n").trim();
    throw new StackError(`provisioner ${type}`, [{ ...first, detail }, ...others]);
  }
}
