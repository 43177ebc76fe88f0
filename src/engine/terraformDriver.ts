import { nodeAt, nodesOf, stepInputs, type Case } from "../config/Case.ts";
import type { Configuration, Node } from "../config/Configuration.ts";
import { graphAt } from "../config/graphAt.ts";
import { hasProvider, nameOf } from "../config/NodeName.ts";
import { placeOf } from "../config/placeOf.ts";
import { expandUnique, UNIQUE } from "../config/unique.ts";
import { ownName } from "../constraints/ownership/ownName.ts";
import { getAt, type ConfigPlace } from "../constraints/places.ts";
import type { WalkSetting } from "../driver/Walker.ts";
import { Gate } from "../gate/Gate.ts";
import { withoutCost } from "../generate/costly.ts";
import type { Admission, DeploymentSetting, Observation, Observer, Parents } from "../terraform/DeploymentSetting.ts";
import { aside, type Subject } from "../terraform/Subject.ts";
import { terraformKeeper } from "../terraform/terraformKeeper.ts";
import { Walk } from "../terraform/Walk.ts";
import type { Input } from "../values/Input.ts";
import type { Block } from "../values/Schema.ts";
import type { TypeOptions } from "./CheckOptions.ts";
import { Guard } from "./Guard.ts";
import { mayCollide } from "./mayCollide.ts";
import { providerChooser } from "./providerOf.ts";
import type { RealSide } from "./RealSide.ts";
import { candidateOf } from "./setUpSides.ts";
import { shownBlocks } from "./shownBlocks.ts";
import type { Driver, NodeFacts, Sides } from "./Testbed.ts";

/** All of a walk's setting that is the same for every run. */
export type TerraformOptions = Omit<
  DeploymentSetting,
  keyof WalkSetting | "observer" | "providerOf" | "admit" | "hooks"
> & {
  hooks(type: string): TypeOptions;
  /** Objects that may be somebody else's are generated too. */
  disposable?: boolean;
  /** Takes each state of the real side, while a recording is made. */
  record?: (observation: Observation, real: RealSide) => Promise<void>;
};

export type TerraformDriver = Driver<Walk> & Pick<DeploymentSetting, "providerOf"> & { guard: Guard };

/** Runs cases as Terraform's core would. */
export function terraformDriver(
  providers: Map<string, Sides>,
  { record, disposable, ...options }: TerraformOptions,
): TerraformDriver {
  const providerOf = providerChooser(providers);
  const guard = new Guard(options, disposable);
  const hasBackend = [...providers.values()].some(({ real, shadow }) => real.backend || shadow?.backend);
  const isGated = [...providers.values()].some(candidateOf);
  const shown = new WeakMap<Configuration, { nodes: Map<string, Node>; blocks: Map<string, Block> }>();
  const observerOf = (real: RealSide): Observer | undefined => {
    if (isGated) return new Gate({ ...real, candidateOf: (name) => candidateOf(providers.get(name))?.schema });
    if (!record) return undefined;
    const own = (name: string, { subject }: Observation): Subject => ({
      ...aside(subject),
      handler: real.handler("provider", name),
    });
    return { observed: async (name, seen) => (await record({ ...seen, subject: own(name, seen) }, real), []) };
  };

  const walkerOn =
    (parents?: Parents): TerraformDriver["walker"] =>
    (sequence, setting, real, original) => {
      const admit = (admission: Admission): Promise<string | undefined> => guard.admit(admission, sequence, real);
      const own = { providerOf, parents, observer: observerOf(real), admit: hasBackend ? admit : undefined };
      return new Walk(sequence, { ...options, ...setting, ...own }, original);
    };
  const isGenerated = (sequence: Case, address: string): boolean =>
    sequence.configuration[address]?.generated ?? (address === sequence.focus && guard.watches(sequence));

  function facts(sequence: Case, address: string, step?: number): NodeFacts {
    // The cases of one source have one configuration, and only a given case has nodes in its steps.
    const known = shown.get(sequence.configuration);
    const { nodes, blocks } = known?.nodes.has(address)
      ? known
      : { nodes: new Map(nodesOf(sequence)), blocks: shownBlocks(sequence, { providerOf }) };
    shown.set(sequence.configuration, { nodes, blocks });
    const [name, node] = [
      nameOf(address),
      (step !== undefined && nodeAt(sequence, address, step)) || (nodes.get(address) as Node),
    ];
    const provider = hasProvider(name) ? providerOf(name.type, node).name : undefined;
    return {
      type: provider === undefined ? address : name.type,
      block: blocks.get(address),
      provider,
      place: placeOf(node),
    };
  }

  function within(this: TerraformDriver, parents: Parents): TerraformDriver {
    const inspect: Parents["inspect"] = async () => [
      ...(await parents.inspect()),
      ...((await options.parents?.inspect()) ?? []),
    ];
    return { ...this, walker: walkerOn({ configuration: parents.configuration, scope: parents.scope, inspect }) };
  }

  return {
    ...terraformKeeper,
    providerOf,
    facts,
    guard,
    isWritten: (sequence, address) => !isGenerated(sequence, address),
    isDoubtful(sequence) {
      if (disposable || sequence.focus === undefined || !guard.watches(sequence)) return false;
      const { backend } = providers.get(facts(sequence, sequence.focus).provider ?? "?")?.real ?? {};
      return (
        backend === true &&
        nameOf(sequence.focus).kind === "resource" &&
        (options.only !== undefined || this.collides(sequence))
      );
    },
    withoutCost: (sequence) =>
      withoutCost(sequence, (address) => {
        const { type, provider = "?" } = facts(sequence, address);
        const backend = providers.get(provider)?.real.backend ?? false;
        return { backend, pinned: Object.keys((backend && options.hooks(type).values) || {}) };
      }),
    walker: walkerOn(options.parents),
    // A recorded object has one prefix, so its parents must be those of its own run.
    within: record ? undefined : within,
    isNamed(sequence) {
      const { type, block } = facts(sequence, sequence.focus!);
      const name = ownName(type, block!);
      const isMarked = ([, config]: [string, Input]): boolean =>
        JSON.stringify(getAt(config, name as ConfigPlace) ?? "").includes(UNIQUE);
      return name !== undefined && stepInputs(sequence).every(isMarked);
    },
    secure(sequence, prefix, secrets) {
      const parents = nodesOf(sequence).flatMap(([address, node]) =>
        node.generated ? [[address, node.config] as const] : [],
      );
      for (const [address, input] of [...parents, ...stepInputs(sequence)])
        secrets.allowGenerated(facts(sequence, address).block as Block, expandUnique(input, prefix));
      return [];
    },
    collides(sequence) {
      const { configuration, steps } = sequence;
      const isContended = (address: string): boolean =>
        !options.parents?.configuration[address] && guard.isContended(nameOf(address).type);
      return (
        Object.keys(configuration).some(isContended) ||
        steps.some((step) => {
          if (step.op === "import") return step.id !== undefined && !JSON.stringify(step.id).includes(UNIQUE);
          return (
            step.op === "apply" &&
            mayCollide(graphAt(configuration, step), { providerOf, ...options }, (address) =>
              isGenerated(sequence, address),
            )
          );
        })
      );
    },
  };
}
