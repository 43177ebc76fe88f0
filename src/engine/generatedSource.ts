import { createHash } from "node:crypto";
import type { Case, Step } from "../config/Case.ts";
import type { Configuration } from "../config/Configuration.ts";
import type { GraphNode } from "../config/Graph.ts";
import { linkGraph } from "../config/linkGraph.ts";
import { hasProvider } from "../config/NodeName.ts";
import { isArbitrary } from "../constraints/UserArbitrary.ts";
import type { CaseSource } from "../generate/CaseSource.ts";
import type { Hints } from "../generate/Generator.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { errorDiagnostic, type Diagnostic } from "../provider/Reply.ts";
import { Refusal } from "../rules/Refusal.ts";
import { Stopped } from "../runtime/Limits.ts";
import type { Worker } from "../runtime/Worker.ts";
import { blockOf, type Parents } from "../terraform/DeploymentSetting.ts";
import { Instance } from "../terraform/Instance.ts";
import { Scope } from "../terraform/Scope.ts";
import { subjectOf } from "../terraform/Subject.ts";
import { allKnown } from "../values/allKnown.ts";
import { copy } from "../values/copy.ts";
import { leavesOf, markerOf, toInput, type InputObject } from "../values/Input.ts";
import { toConfig } from "../values/toConfig.ts";
import { unknown } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { canHandOver } from "./checkCase.ts";
import { messagePattern } from "./messagePattern.ts";
import { RealSide } from "./RealSide.ts";
import type { TerraformTestbed } from "./terraformTestbed.ts";

/** More than this many configs that break validation itself show nothing new. */
const MAX_SUSPECTS = 10;
const MAX_OF_A_KIND = 2;

/** A type's own seed, so that it gets the same sequences whichever others are checked beside it. */
export function seedFor(seed: number, name: string): number {
  return createHash("sha256").update(`${seed} ${name}`).digest().readUInt32BE() >>> 1;
}

function isPlain(hint: unknown): boolean {
  return isArbitrary(hint) || leavesOf(toInput(hint)).every((leaf) => markerOf(leaf) !== "$ref");
}

/** What generation for a Terraform provider runs in. */
export interface Generation {
  testbed: TerraformTestbed;
  seed: number;
  /** In place of those of the type, of which only the values that refer to nothing are used. */
  hints?: Hints;
  /** Has the values that a config may refer to. Without it they are unknown. */
  parents?: Parents;
  /** Takes the errors of each config that is validated. */
  onValidated?(errors: Diagnostic[]): void;
  /** The states are being recorded, so no step is added to the applies. */
  recording?: boolean;
}

/**
 * Loads the generator, which is slow to load. Gives a function that makes the source for one node, which asks the real
 * side what is valid. That source also gives the configs that made validation crash or hang.
 */
export async function generatedSources(
  generation: Generation,
  configuration: Configuration,
): Promise<(focus: string, name: string) => Required<CaseSource>> {
  const { focusedSource } = await import("../generate/focusedSource.ts");
  const { testbed, seed, hints, parents, onValidated, recording } = generation;
  const { harness, driver, providers, workers, optionsFor } = testbed;
  const { validateOnly = false } = testbed.options;
  driver.guard.watch(configuration);
  const graph = linkGraph(configuration);
  const served = graph
    .filter(hasProvider)
    .map(({ type, declared }) => ({ type, ...driver.providerOf(type, declared) }));

  return (focus, name) => {
    const node = graph.find(({ address }) => address === focus) as GraphNode;
    const [{ type }, provider] = [node, driver.providerOf(node.type, node.declared)];
    const { values = {}, drift = {}, createBeforeDestroy = false } = optionsFor(type);
    const suspects: Case[] = [];
    const suspected: string[] = [];
    let real: RealSide;

    async function errorsOf(overlay: InputObject): Promise<Diagnostic[]> {
      const subject = subjectOf(real.handler("provider", provider.name), provider.schema, type, focus);
      const scope = new Scope({ prefix: real.prefix, variable: harness.variable }, parents?.scope);
      const wanted = { index: 0, each: { key: "a", value: unknown() } };
      try {
        const input = scope.input({ node: { ...node, overlay }, address: focus, key: undefined, wanted }, allKnown);
        real.secrets.allowGenerated(subject.block, input);
        await new Instance(subject).validate(toConfig(subject.block, input, "plan"));
        return [];
      } catch (error) {
        if (error instanceof Refusal && !error.isInternal) return real.shownErrors(error.errors);
        if (error instanceof ValueError) return [errorDiagnostic(error.problem, error.path)];
        if (!(error instanceof ProviderFailure || error instanceof Refusal)) throw error;
        const steps: Step[] = [{ op: "apply", config: { [focus]: copy(overlay) } }];
        const kind = messagePattern(error.message);
        if (suspected.length < MAX_SUSPECTS && suspected.filter((one) => one === kind).length < MAX_OF_A_KIND) {
          suspected.push(kind);
          suspects.push({ format: 2, configuration, focus, steps });
        }
        return error instanceof Refusal ? real.shownErrors(error.errors) : [errorDiagnostic(real.shown(error.message))];
      }
    }

    const source = focusedSource({
      configuration,
      focus,
      block: blockOf(node, driver),
      seed: seedFor(seed, name),
      hints: hints ?? { values: Object.fromEntries(Object.entries(values).filter(([, one]) => isPlain(one))) },
      backend: providers.get(provider.name)!.real.backend,
      validateOnly,
      steps: {
        import: !validateOnly && !recording,
        drift: Object.keys(drift),
        handover: !validateOnly && canHandOver(served),
        createBeforeDestroy,
      },
      async validate(overlay) {
        const errors = await errorsOf(overlay);
        onValidated?.(errors);
        return errors;
      },
    });

    async function generate(worker: Worker): Promise<Case | undefined> {
      real = new RealSide(testbed, worker);
      await worker.begin(real.secrets);
      return source.next().catch((error: unknown) => (error instanceof Stopped ? undefined : Promise.reject(error)));
    }
    return { ...source, next: async () => suspects.shift() ?? (await workers.use(generate)) ?? suspects.shift() };
  };
}
