import type { Case } from "../config/Case.ts";
import type { GraphNode } from "../config/Graph.ts";
import type { CaseSource } from "../generate/CaseSource.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { errorDiagnostic, type Diagnostic } from "../provider/Reply.ts";
import { Refusal } from "../rules/Refusal.ts";
import { Stopped } from "../runtime/Limits.ts";
import type { Worker } from "../runtime/Worker.ts";
import type { Parents } from "../terraform/DeploymentSetting.ts";
import { Instance } from "../terraform/Instance.ts";
import { Scope } from "../terraform/Scope.ts";
import { subjectOf } from "../terraform/Subject.ts";
import { allKnown } from "../values/allKnown.ts";
import { copy } from "../values/copy.ts";
import type { InputObject } from "../values/Input.ts";
import { toConfig } from "../values/toConfig.ts";
import { unknown } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { messagePattern } from "./messagePattern.ts";
import { RealSide } from "./RealSide.ts";
import type { TerraformTestbed } from "./terraformTestbed.ts";

/** More than this many configs that break validation itself show nothing new. */
const MAX_SUSPECTS = 10;
const MAX_OF_A_KIND = 2;

/** Asks the real side what is valid, for one source of cases. */
export class Validator {
  readonly #testbed: TerraformTestbed;
  readonly #parents?: Parents;
  /** The cases whose config made validation crash or hang, and the kinds of all such failures so far. */
  readonly #suspects: Case[] = [];
  readonly #suspected: string[] = [];
  #real!: RealSide;

  /** @param parents Has the values that a config may refer to. Any other is unknown. */
  constructor(testbed: TerraformTestbed, parents?: Parents) {
    this.#testbed = testbed;
    this.#parents = parents;
  }

  /** The source with a worker to validate on while it makes a case. It then also gives the configs that broke validation. */
  serve<S extends CaseSource>(source: S): S {
    const generate = async (worker: Worker): Promise<Case | undefined> => {
      this.#real = new RealSide(this.#testbed, worker);
      await worker.begin(this.#real.secrets);
      return source.next().catch((error: unknown) => (error instanceof Stopped ? undefined : Promise.reject(error)));
    };
    const suspects = this.#suspects;
    return {
      ...source,
      next: async () => suspects.shift() ?? (await this.#testbed.workers.use(generate)) ?? suspects.shift(),
    };
  }

  /**
   * The errors of a node's config, with something laid over it.
   *
   * @param caseOf The case that would apply it.
   */
  async errorsOf(node: GraphNode, overlay: InputObject, caseOf: (overlay: InputObject) => Case): Promise<Diagnostic[]> {
    const [real, { driver, harness }, { address, type, declared }] = [this.#real, this.#testbed, node];
    const provider = driver.providerOf(type, declared);
    const subject = subjectOf(real.handler("provider", provider.name), provider.schema, type, address);
    const scope = new Scope({ prefix: real.prefix, variable: harness.variable }, this.#parents?.scope);
    const wanted = { index: 0, each: { key: "a", value: unknown() } };
    try {
      const input = scope.input({ node: { ...node, overlay }, address, key: undefined, wanted }, allKnown);
      real.secrets.allowGenerated(subject.block, input);
      await new Instance(subject).validate(toConfig(subject.block, input, "plan"));
      return [];
    } catch (error) {
      if (error instanceof Refusal && !error.isInternal) return real.shownErrors(error.errors);
      if (error instanceof ValueError) return [errorDiagnostic(error.problem, error.path)];
      if (!(error instanceof ProviderFailure || error instanceof Refusal)) throw error;
      const [kind, suspected] = [messagePattern(error.message), this.#suspected];
      if (suspected.length < MAX_SUSPECTS && suspected.filter((one) => one === kind).length < MAX_OF_A_KIND) {
        suspected.push(kind);
        this.#suspects.push(caseOf(copy(overlay)));
      }
      return error instanceof Refusal ? real.shownErrors(error.errors) : [errorDiagnostic(real.shown(error.message))];
    }
  }
}
