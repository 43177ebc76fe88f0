import type { Bindings } from "../../config/Bindings.ts";
import type { Configuration, Node } from "../../config/Configuration.ts";
import { evaluate } from "../../config/evaluate.ts";
import { expressionOf } from "../../config/Expression.ts";
import type { Link } from "../../config/Link.ts";
import { linksIn } from "../../config/linksIn.ts";
import { nameOf } from "../../config/NodeName.ts";
import { isSelector } from "../../config/parseAddress.ts";
import { UNIQUE } from "../../config/unique.ts";
import { joinParts } from "../../config/variables.ts";
import { inferType } from "../../hcl/evaluation/typed.ts";
import { iterate } from "../../hcl/evaluation/iterate.ts";
import { cached } from "../../values/cached.ts";
import { isInputObject, mapLeaves, type Input, type InputObject } from "../../values/Input.ts";
import { mapObject } from "../../values/mapObject.ts";
import { formatPath, stepKey, type Path } from "../../values/Path.ts";
import { UsageError } from "../../values/UsageError.ts";
import type { Typed, Value } from "../../values/Value.ts";

/** How many local values may lead into one another. */
const MAX_DEPTH = 8;
const TOKEN = /@@(\d+)@@/;
/** What a function such as `substr` may leave of one. */
const CUT_TOKEN = /@@\d|\d@@/;

function merged(into: Input | undefined, [step, ...rest]: Path, leaf: Input): Input {
  if (step === undefined) return into ?? leaf;
  if (typeof step === "number")
    return Array.from({ length: Math.min(step, 9) + 1 }, () => merged(undefined, rest, leaf));
  const object = isInputObject(into) ? into : {};
  return { ...object, [stepKey(step)]: merged(object[stepKey(step)], rest, leaf) };
}

/** Works out expressions with a token in place of each value that only a run would know. */
class Tokens {
  /** By token. A variable has no address, and nor has what a module or an ephemeral resource gives. */
  readonly #addresses: (string | undefined)[] = [];
  readonly #configuration: Configuration;
  /** Each local value is worked out once, however many others use it. */
  readonly #locals = new Map<string, Typed>();

  constructor(configuration: Configuration) {
    this.#configuration = configuration;
  }

  /** Null where an expression fails. */
  evaluate(input: Input, each?: Bindings["each"], depth = 0): Input {
    try {
      const links = linksIn(input).map(({ link }) => link);
      const node = (address: string): Typed => this.#node(address, links, depth);
      return evaluate(input, { prefix: UNIQUE, variable: () => this.#token(), node, each });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      const again = (one: Input): Input => this.evaluate(one, each, depth);
      if (!Array.isArray(input)) return isPlain(input) ? mapObject(input, again) : null;
      // A dynamic block means something only in a list.
      if (input.length > 1) return input.flatMap((one) => again([one]) ?? []);
      return isPlain(input[0]) ? [again(input[0])] : null;
    }
  }

  /** The input with a reference for each token. A variable is a hole, or the placeholder if it is part of a text. */
  restore(input: Input): Input {
    return mapLeaves(input, (leaf) => {
      if (typeof leaf !== "string" || this.#addresses.length === 0) return leaf;
      const pieces = leaf.split(TOKEN);
      if (pieces.some((piece) => CUT_TOKEN.test(piece))) return null;
      if (pieces.length === 1) return leaf;
      const hole = pieces.join("") === pieces[1] ? null : UNIQUE;
      const referenceTo = ($ref?: string): Input => ($ref === undefined ? hole : { $ref });
      return joinParts(pieces.map((piece, index) => (index % 2 ? referenceTo(this.#addresses[Number(piece)]) : piece)));
    });
  }

  #token(address?: string): string {
    return `@@${this.#addresses.push(address) - 1}@@`;
  }

  /** As much of a node as the links ask for. Of several instances, one stands for all. */
  #node(address: string, links: Link[], depth: number): Typed {
    if (nameOf(address).kind === "value") {
      const value = depth < MAX_DEPTH ? this.#configuration[address]?.config.value : undefined;
      return cached(this.#locals, address, () =>
        inferType({ value: value === undefined ? this.#token() : this.evaluate(value, undefined, depth + 1) }),
      );
    }
    const own = links.filter(({ target }) => target === address);
    const isOwn = !/^(module|ephemeral)\./.test(address);
    const object = own
      .filter(({ path }) => path.length > 0)
      .reduce<Input>(
        (result, { path }) => merged(result, path, this.#token(isOwn ? `${address}.${formatPath(path)}` : undefined)),
        {},
      );
    const { $type, $value } = inferType(object);
    const instance = own.find((link) => link.instance !== undefined)?.instance;
    if (instance === undefined) return { $type, $value };
    if (typeof instance === "object" && !isSelector(instance))
      return { $type: ["map", $type], $value: { [instance.key]: $value } };
    const length = typeof instance === "number" ? Math.min(instance, 9) + 1 : 1;
    return { $type: ["list", $type], $value: Array.from({ length }, () => $value) };
  }
}

function isPlain(input: Input | undefined): input is InputObject {
  return isInputObject(input) && !expressionOf(input, []);
}

function firstElement(collection: Input): Bindings["each"] {
  try {
    const [[key, value] = []] = iterate(inferType(collection)) ?? [];
    const name = Array.isArray(collection) ? value?.$value : key?.$value;
    // Of the instances of a resource, no key is known.
    return value && { key: typeof name === "object" ? "a" : String(name), value: value as Value };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return undefined;
  }
}

/**
 * The config of an example's node, or of its first instance, with no expression left but references and texts that hold
 * them. What cannot be worked out is null.
 */
export function plainConfig(configuration: Configuration, { config, forEach }: Node): InputObject {
  const tokens = new Tokens(configuration);
  const each = forEach === undefined ? undefined : firstElement(tokens.evaluate(forEach));
  const isKnown = (input: Input): boolean => !JSON.stringify(input).includes('"$unknown"');
  return mapObject(config, (input) => {
    const value = tokens.evaluate(input, each);
    return isKnown(value) ? tokens.restore(value) : null;
  });
}
