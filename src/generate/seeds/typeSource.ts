import type { Case } from "../../config/Case.ts";
import type { Configuration } from "../../config/Configuration.ts";
import { nameOf } from "../../config/NodeName.ts";
import { mapReferences } from "../../config/references.ts";
import { resourceConfigs, type ResourceCase } from "../../config/ResourceCase.ts";
import { focusCase, toCase } from "../../config/storedCase.ts";
import { UNIQUE } from "../../config/unique.ts";
import { allKnown } from "../../values/allKnown.ts";
import { cached } from "../../values/cached.ts";
import type { InputObject } from "../../values/Input.ts";
import type { CaseSource } from "../CaseSource.ts";
import { fewerParents, onlyParent } from "./fewerParents.ts";
import { groundOf, type TypeSetting } from "./Ground.ts";
import { Household } from "./Household.ts";
import { Search } from "./Search.ts";
import { seedsOf } from "./seedsOf.ts";

/** What has kept a type from being created, as far as the user can change it. */
export interface Obstacles {
  /** Types that would have been made as its parents, had they been allowed. */
  lacking: string[];
  /** Why the guard held back a config of it, or of a parent. */
  doubt?: string;
  /** Some config of it has got past the guard. */
  hasSent: boolean;
}

export interface TypeSource extends Required<CaseSource> {
  obstacles(): Obstacles;
  /** The case that applies one config of a type, with no generated parent. */
  caseOf(type: string, config: InputObject): Case;
}

/**
 * The cases of one type, each with the parents that it needs. Until one has been created they are a search, in which each
 * refusal changes a value or a parent.
 */
export function typeSource(setting: TypeSetting): TypeSource {
  const { focus: options, fixture, onConfiguration } = setting;
  const { type, hints } = options;
  const ground = groundOf(setting);
  const household = new Household(ground);
  const search = new Search(household, options, seedsOf(household, type, (hints.examples ?? []).length > 0));
  const { generator } = search;
  const configurations = new Map<string, Configuration>();

  const isOwn = ({ focus }: Case): boolean => focus !== undefined && nameOf(focus).type === type;

  function lift(short: ResourceCase, needed = household.neededBy(resourceConfigs(short), search.after)): Case {
    const parents = household.nodesOf(needed);
    const canHandOver = needed.every((parent) => setting.survives(parent.type));
    const steps = short.steps.filter(({ op }) => canHandOver || op !== "handover");
    const sequence = toCase({ ...short, steps }, { ...fixture, ...parents });
    const configuration = cached(
      configurations,
      JSON.stringify([short.resource, parents]),
      () => sequence.configuration,
    );
    onConfiguration(configuration);
    return { ...sequence, configuration };
  }

  return {
    next: () => search.next().then((short) => short && lift(short)),
    observe(sequence, results, halted) {
      if (!isOwn(sequence)) return;
      const [short, wasCreated] = [focusCase(sequence), search.created !== undefined];
      const [config = {}] = resourceConfigs(short);
      if (!household.observe(sequence.configuration, results, halted))
        search.observe(
          short,
          results.filter(({ node }) => node === sequence.focus),
        );
      else if (!wasCreated) generator.offer(allKnown(config));
      if (search.created && !wasCreated) search.allowMoves();
    },
    *shrink(sequence, fault) {
      const watched = (one: Case): Case => (onConfiguration(one.configuration), one);
      yield* onlyParent(sequence, fault).map(watched);
      for (const short of isOwn(sequence) ? generator.shrink(focusCase(sequence)) : [])
        yield { ...toCase(short), configuration: sequence.configuration };
      for (const one of fewerParents(sequence, fault)) yield watched(one);
    },
    caseOf(resource, linked) {
      const config = mapReferences(linked, ($ref) => (household.target($ref) ? `${UNIQUE}a` : { $ref }));
      return lift({ format: 1, resource, steps: [{ op: "apply", config }] }, []);
    },
    avoid(sequence, slow, again) {
      if (isOwn(sequence)) return generator.avoid(focusCase(sequence), slow, again);
      const parent = household.at(sequence.focus ?? "");
      if (parent && slow) household.dropSlow(parent);
    },
    explains: (sequence) => !isOwn(sequence) || generator.explains(focusCase(sequence)),
    coverage: () => new Map([[type, generator.coverage()]]),
    obstacles: () => ({
      lacking: [...household.lacking],
      doubt: search.doubt ?? household.doubt,
      hasSent: search.hasSent,
    }),
  };
}
