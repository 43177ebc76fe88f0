import { mapStepInputs, stepInputs, type Case } from "../../config/Case.ts";
import type { Configuration } from "../../config/Configuration.ts";
import { parseLink } from "../../config/Link.ts";
import { linkGraph } from "../../config/linkGraph.ts";
import { mapReferences, referencesIn } from "../../config/references.ts";
import { UNIQUE } from "../../config/unique.ts";
import { holdsReference } from "../../constraints/places.ts";
import { mapObject } from "../../values/mapObject.ts";
import type { CaseSource } from "../CaseSource.ts";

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

type Fault = Parameters<NonNullable<CaseSource["shrink"]>>[1];

/** The parent that is at fault with nothing but what it needs, if one is. */
export function onlyParent(sequence: Case, { node }: Fault): Case[] {
  return sequence.focus && sequence.configuration[node]?.generated ? [alone(sequence, node)] : [];
}

/** The case without all the parents that it may not need, and without each. For an error, also without what they set. */
export function* fewerParents(sequence: Case, { node, severity, halts }: Fault): Iterable<Case> {
  const parents = generatedIn(sequence.configuration);
  const inputs = [
    ...stepInputs(sequence).map(([, input]) => input),
    ...parents.map((one) => sequence.configuration[one]!.config),
  ];
  const referred = referencesIn(inputs).map((one) => parseLink(one).target);
  // Only a fault that keeps the object from being made can do without what it refers to.
  const isEarly = halts === true && sequence.steps.length === 1 && node === sequence.focus;
  const spare = parents.filter((address) => address !== node && (isEarly || !referred.includes(address))).reverse();
  if (spare.length > 1) yield without(sequence, spare);
  for (const address of spare) yield without(sequence, [address]);
  for (const address of severity === "error" ? parents : []) {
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
