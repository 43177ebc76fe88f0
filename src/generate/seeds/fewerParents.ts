import { mapStepInputs, stepInputs, type Case } from "../../config/Case.ts";
import type { Configuration } from "../../config/Configuration.ts";
import { parseLink } from "../../config/Link.ts";
import { linkGraph } from "../../config/linkGraph.ts";
import { mapReferences, referencesIn } from "../../config/references.ts";
import { UNIQUE } from "../../config/unique.ts";
import { holdsReference } from "../../constraints/places.ts";
import { mapObject } from "../../values/mapObject.ts";

function generatedIn(configuration: Configuration): string[] {
  return Object.keys(configuration).filter((address) => configuration[address]!.generated);
}

/** The case without some parents. What referred to one has a name of ours that nothing has. */
function without(sequence: Case, gone: string[]): Case {
  const isGone = (address: string): boolean => gone.includes(address);
  const unlinked: Parameters<typeof mapReferences>[1] = ($ref) =>
    isGone(parseLink($ref).target) ? `${UNIQUE}a` : { $ref };
  const kept = Object.entries(sequence.configuration).filter(([address]) => !isGone(address));
  const configuration = mapObject(Object.fromEntries(kept), (node, address) => {
    if (!node.generated && address !== sequence.focus) return node;
    const { dependsOn = [], ...rest } = node;
    const left = dependsOn.filter((other) => !isGone(other));
    return { ...rest, config: mapReferences(node.config, unlinked), ...(left.length > 0 && { dependsOn: left }) };
  });
  return { ...mapStepInputs(sequence, (input) => mapReferences(input, unlinked)), configuration };
}

/** A parent with all that it needs, and nothing else. */
function alone({ configuration, focus }: Case, address: string): Case {
  const needed = new Set([address]);
  for (const node of linkGraph(configuration).toReversed())
    if (needed.has(node.address)) for (const other of node.dependencies) needed.add(other);
  const kept = Object.entries(configuration).filter(
    ([one, node]) => needed.has(one) || (!node.generated && one !== focus),
  );
  return { format: 2, configuration: Object.fromEntries(kept), steps: [{ op: "apply" }] };
}

/** The boldest ways to do without parents: with none at all, or with nothing but the one at fault. */
export function* noParents(sequence: Case, node: string): Iterable<Case> {
  const parents = generatedIn(sequence.configuration);
  if (parents.includes(node)) yield alone(sequence, node);
  else if (parents.length > 0) yield without(sequence, parents);
}

/** The case without each parent in turn, those that no step refers to first. With `settings`, also without what they set. */
export function* fewerParents(sequence: Case, node: string, settings: boolean): Iterable<Case> {
  const parents = generatedIn(sequence.configuration);
  const referred = stepInputs(sequence).flatMap(([, input]) => referencesIn(input).map((one) => parseLink(one).target));
  const others = parents.filter((address) => address !== node).reverse();
  for (const isReferred of [false, true])
    for (const address of others.filter((one) => referred.includes(one) === isReferred))
      yield without(sequence, [address]);
  for (const address of settings ? parents : []) {
    const own = sequence.configuration[address]!;
    // Without its name or its parent, it could be another object.
    const names = Object.keys(own.config).filter(
      (name) => !holdsReference(own.config[name]) && !JSON.stringify(own.config[name]).includes(UNIQUE),
    );
    for (const some of [...(names.length > 1 ? [names] : []), ...names.map((name) => [name])]) {
      const config = Object.fromEntries(Object.entries(own.config).filter(([name]) => !some.includes(name)));
      yield { ...sequence, configuration: { ...sequence.configuration, [address]: { ...own, config } } };
    }
  }
}
