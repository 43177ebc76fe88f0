import type { Case } from "../config/Case.ts";
import type { Configuration } from "../config/Configuration.ts";
import type { GraphNode } from "../config/Graph.ts";
import { linkGraph } from "../config/linkGraph.ts";
import type { NamedCase } from "../config/readCases.ts";
import { referencesIn } from "../config/references.ts";
import { toCase } from "../config/storedCase.ts";
import { referringTo } from "../config/withParents.ts";
import { isArbitrary } from "../constraints/UserArbitrary.ts";
import type { CaseSource } from "../generate/CaseSource.ts";
import type { GeneratorOptions, Hints } from "../generate/Generator.ts";
import type { Manual } from "../repository/Manual.ts";
import type { Parents } from "../terraform/DeploymentSetting.ts";
import { toInput, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { canHandOver, checkReference } from "./checkCase.ts";
import { defaultRuns } from "./generation.ts";
import { generatorOptions, seedFor } from "./generatorOptions.ts";
import { neverCreated } from "./neverCreated.ts";
import type { Prepared } from "./prepare.ts";
import type { Finding } from "./Report.ts";
import type { Tally } from "./Tally.ts";
import type { TerraformTestbed } from "./terraformTestbed.ts";
import { UNDER_TEST } from "./Testbed.ts";
import { Validator } from "./Validator.ts";

/** One provider under test, with all that its types' loops need. */
export interface Check {
  testbed: TerraformTestbed;
  options: Prepared["options"];
  tally: Tally;
  cases: NamedCase[];
  manual?: Manual;
  /** The user's fixture. */
  parents?: Parents;
  /** The types that may be made as parents. */
  allowed: Set<string>;
  /** The states are being recorded, so no step is added to the applies. */
  recording?: boolean;
}

/** The generated sequences of one type. */
export interface TypeGeneration {
  source: CaseSource;
  runs: number;
  /** Call this once, after the last sequence. It gives the findings that no case is involved in. */
  conclude(): Finding[];
}

/** A type's hints, with their references checked and made whole. */
function withReferences({ parents, testbed }: Check, configuration: Configuration, node: GraphNode): Hints {
  const nodes = new Map(linkGraph(configuration).map((one) => [one.address, one]));
  const resolve = <T>(hint: T): T => {
    if (isArbitrary(hint) || hint === undefined) return hint;
    const input = parents ? referringTo(parents.configuration, toInput(hint)) : toInput(hint);
    for (const reference of referencesIn(input)) checkReference(reference, node, nodes, testbed);
    return input as T;
  };
  const { examples, values } = testbed.optionsFor(node.type);
  return { examples: examples?.map(resolve), values: values && mapObject(values, resolve) };
}

/** Sets up generation for one type `among` some. */
export async function generateType(check: Check, type: string, among: number): Promise<TypeGeneration> {
  // The generator is slow to load, and given cases do without it.
  const { typeSource } = await import("../generate/seeds/typeSource.ts");
  const { testbed, options, parents, tally, manual, allowed, recording } = check;
  const [report, validator] = [tally.of(type), new Validator(testbed, parents)];

  function optionsOf(own: string, isFocus: boolean): GeneratorOptions {
    const { configuration } = toCase({ format: 1, resource: own, steps: [] }, parents?.configuration);
    const graph = linkGraph(configuration);
    const node = graph.at(-1)!;
    const caseOf = (config: InputObject): Case => source.caseOf(own, config);
    const plain = generatorOptions(testbed, graph, node);
    return {
      ...plain,
      manual,
      seed: seedFor(options.seed, own),
      hints: withReferences(check, configuration, node),
      steps: { ...plain.steps, import: plain.steps.import && !recording },
      async validate(config) {
        const errors = await validator.errorsOf(node, config, caseOf);
        if (isFocus) report[errors.length > 0 ? "rejected" : "accepted"]++;
        return errors;
      },
    };
  }

  const focus = optionsOf(type, true);
  const source = typeSource({
    focus,
    schema: testbed.providers.get(UNDER_TEST)!.real.schema,
    fixture: parents?.configuration ?? {},
    allows: (other) => allowed.has(other),
    survives: (other) => canHandOver([{ type: other, ...testbed.driver.providerOf(other, { config: {} }) }]),
    optionsOf: (other) => optionsOf(other, false),
    onConfiguration: (configuration) => testbed.driver.guard.watch(configuration),
  });
  return {
    source: validator.serve(source),
    runs: options.runs ?? defaultRuns(among, focus.validateOnly, focus.block),
    conclude: () =>
      neverCreated(report, testbed, `Give an example config in types["${type}"].examples`, source.obstacles()),
  };
}
