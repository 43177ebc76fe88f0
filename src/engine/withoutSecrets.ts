import { mapStepInputs, type Case } from "../config/Case.ts";
import type { Node, ProviderDeclaration } from "../config/Configuration.ts";
import { hideInExpressions } from "../config/literalsOf.ts";
import { hasProvider, nameOf } from "../config/NodeName.ts";
import { UNIQUE } from "../config/unique.ts";
import { defineBlock } from "../provider/defineBlock.ts";
import { Secrets } from "../runtime/Secrets.ts";
import { mapLeaves, toInput, type Input } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import type { Path } from "../values/Path.ts";
import type { Block } from "../values/Schema.ts";
import { secretHider } from "./secretHider.ts";
import { settingVariables } from "./settingVariables.ts";
import { hiddenConfig } from "./setUpSides.ts";
import { UNDER_TEST, type Testbed } from "./Testbed.ts";

/** Marks a whole value, so that a secret in it is found however short it is. */
const ANY_SECRET = defineBlock({ attributes: { value: { type: "dynamic", optional: true, sensitive: true } } });

/** The case with a variable in place of each secret, and of each value of a provider config. */
export function withoutSecrets({ harness, driver, providers }: Testbed, sequence: Case): Case {
  const secrets = new Secrets(harness.secrets);
  driver.secure(sequence, UNIQUE, secrets);
  let block: Block | undefined;
  const { config: settings = {}, env = {} } = providers.get(UNDER_TEST)?.real ?? {};
  const hideLeaf = secretHider(secrets, settingVariables(settings, env));
  const hideLeaves = (input: Input, at?: Path): Input =>
    mapLeaves(input, (leaf, path) => hideLeaf(leaf, block, path), at);
  const hide = <T>(input: T, schema?: Block): T => (
    (block = schema),
    input && (hideInExpressions(input as Input, hideLeaves) as T)
  );
  const hideNode = (node: Node, address: string): Node => {
    const own = hasProvider(nameOf(address)) ? driver.facts(sequence, address).block : ANY_SECRET;
    const { value: forEach } = hide({ value: node.forEach ?? null }, ANY_SECRET);
    const hidden = {
      config: hide(node.config, own),
      expect: hide(node.expect, own),
      provisioners: hide(node.provisioners, own),
    };
    return { ...node, ...(toInput({ ...hidden, forEach: forEach ?? undefined }) as object) };
  };
  const hideProvider = ({ source, config = {} }: ProviderDeclaration, name: string): ProviderDeclaration =>
    toInput({
      source,
      config: Object.keys(config).length > 0 ? hiddenConfig(config, name) : undefined,
    }) as ProviderDeclaration;
  const { steps } = mapStepInputs(
    sequence,
    (input, address) => ((block = driver.facts(sequence, address).block), hideLeaves(input)),
  );
  return {
    ...sequence,
    ...(sequence.providers && { providers: mapObject(sequence.providers, hideProvider) }),
    configuration: mapObject(sequence.configuration, hideNode),
    steps: steps.map((step) =>
      step.op === "apply" && step.nodes ? { ...step, nodes: mapObject(step.nodes, hideNode) } : step,
    ),
  };
}
