import { parseLink } from "../../config/Link.ts";
import { hasProvider, nameOf } from "../../config/NodeName.ts";
import { referencesIn } from "../../config/references.ts";
import type { Example, Manual } from "../../repository/Manual.ts";
import { cached } from "../../values/cached.ts";
import { mapLeaves, type InputObject } from "../../values/Input.ts";
import { attributePath, formatPath } from "../../values/Path.ts";
import { plainConfig } from "./plainConfig.ts";

/** One resource or data source of an example. */
export interface Sample {
  example: Example;
  address: string;
  type: string;
  /** Its only expressions are references and texts that hold them. They may lead to nothing. */
  config: InputObject;
  /** The addresses in its `depends_on`. */
  after: string[];
  /** The references that examples make to it, and the nodes that say that they come after it. */
  users: Sample[];
}

/** A reference that an example makes. */
export interface Usage {
  user: Sample;
  /** The attribute that holds it. */
  path: string;
  type: string;
  attribute: string;
  /** Unset if the example does not declare it. */
  target?: Sample;
}

const catalogues = new WeakMap<Manual, Catalogue>();

/** The resources of all examples, by what they are and by what they refer to. */
export class Catalogue {
  readonly #byType = new Map<string, Sample[]>();
  readonly #byExample = new Map<Example, Map<string, Sample>>();
  /** By the last name of the attribute. */
  readonly #usages = new Map<string, Usage[]>();

  private constructor(examples: Example[]) {
    for (const example of examples) {
      const { configuration } = example;
      const own = cached(this.#byExample, example, () => new Map());
      for (const [address, node] of Object.entries(configuration).filter(([one]) => hasProvider(nameOf(one)))) {
        const [{ type }, config] = [nameOf(address), plainConfig(configuration, node)];
        own.set(address, { example, address, type, config, after: node.dependsOn ?? [], users: [] });
        cached(this.#byType, type, () => []).push(own.get(address)!);
      }
    }
    for (const sample of [...this.#byType.values()].flat()) this.#index(sample);
  }

  static of(manual?: Manual): Catalogue {
    return manual ? cached(catalogues, manual, () => new Catalogue(manual.examples)) : new Catalogue([]);
  }

  /** Those of the type's own page or folder come first. */
  samplesOf(type: string): Sample[] {
    const rank = ({ example }: Sample): number => Number(example.about !== type);
    return (this.#byType.get(type) ?? []).toSorted((a, b) => rank(a) - rank(b));
  }

  /** Everything that a sample's example declares. */
  beside({ example }: Sample): Sample[] {
    return [...this.#byExample.get(example)!.values()];
  }

  /** What an address means to a sample. One example of a page often goes on from another. */
  declared({ example }: Sample, address: string): Sample | undefined {
    const isOnPage = (other: Sample): boolean =>
      other.address === address && example.about !== undefined && other.example.about === example.about;
    return this.#byExample.get(example)!.get(address) ?? this.#byType.get(nameOf(address).type)?.find(isOnPage);
  }

  /** The attributes that examples of a type leave to its children to change, with `ignore_changes`. */
  ignoredIn(type: string): string[] {
    const all = this.samplesOf(type).map(({ example, address }) => example.configuration[address]!.ignoreChanges);
    return [
      ...new Set(all.flatMap((paths) => (Array.isArray(paths) ? paths : [])).map((path) => path.split(/[.[]/)[0]!)),
    ];
  }

  usagesOf(name: string): Usage[] {
    return this.#usages.get(name) ?? [];
  }

  #index(user: Sample): void {
    const targets = new Set(user.after.map((address) => this.declared(user, address)));
    mapLeaves(user.config, (leaf, at) => {
      for (const { target: address, path: steps } of referencesIn(leaf).map(parseLink)) {
        const [target, path] = [this.declared(user, address), attributePath(at)];
        const usage = { user, path, type: nameOf(address).type, attribute: formatPath(steps), target };
        targets.add(target);
        // A part of a text is not what the attribute takes.
        if (typeof leaf === "object" && "$ref" in leaf!)
          cached(this.#usages, path.split(".").at(-1)!, () => []).push(usage);
      }
      return leaf;
    });
    for (const target of targets) target?.users.push(user);
  }
}
