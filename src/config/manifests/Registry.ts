import { resolve } from "node:path";
import { safeParse } from "valibot";
import { describeIssue } from "../../files/checkShape.ts";
import { isInputObject, toInput, type Input } from "../../values/Input.ts";
import type { Path } from "../../values/Path.ts";
import { messageOf, UsageError } from "../../values/UsageError.ts";
import { linkGraph } from "../linkGraph.ts";
import { hasProvider } from "../NodeName.ts";
import { inModule } from "../parseAddress.ts";
import { mistakeIn, type Declaration, type Origin } from "./Declaration.ts";
import type { ManifestSource } from "./loadManifests.ts";
import { manifestShape, MAX_STACK_SIZE, type Manifest } from "./Manifest.ts";
import { toConfiguration } from "./toConfiguration.ts";

const MAX_MODULE_DEPTH = 32;
/** Words that start another kind of address. */
const RESERVED = new Set(["data", "module", "output", "local", "provider", "var", "self", "count"]);

function localAddress({ kind, metadata, spec }: Manifest): string {
  if (kind === "Resource") return `${spec.type}.${metadata.name}`;
  return `${kind === "DataSource" ? `data.${spec.type}` : kind.toLowerCase()}.${metadata.name}`;
}

/**
 * The manifests of a stack, by address. Fill it with `register` or `load`, and run it with `checkStack` or
 * `withStack`.
 */
export class Registry {
  readonly #declarations = new Map<string, Declaration>();

  /** In the order of registration. */
  get declarations(): Declaration[] {
    return [...this.#declarations.values()];
  }

  /** Adds one manifest; a `Module` needs `load`. Throws `UsageError` if it is malformed or its address is taken. */
  register(data: unknown, given: Partial<Origin> = {}): Declaration {
    const number = this.#declarations.size + 1;
    const origin: Origin = { directory: process.cwd(), module: "", place: () => `manifest ${number}`, ...given };
    const fail = (path: Path, problem: string): never => {
      throw new UsageError(mistakeIn(origin, path, problem));
    };
    let input: Input = null;
    try {
      input = toInput(data);
    } catch (error) {
      fail([], messageOf(error));
    }
    if (!isInputObject(input)) fail([], "expected a manifest: an object with apiVersion, kind, metadata and spec");
    const result = safeParse(manifestShape, input);
    if (!result.success) {
      // A misspelt field is also a missing one, and the spelling is what has a line.
      const { path, problem } = describeIssue(
        result.issues.find((one) => one.expected === "never") ?? result.issues[0],
      );
      return fail(path, problem);
    }
    const manifest = result.output;
    const inner = manifest.metadata.module?.split(".") ?? [];
    const module = inner.reduce((path, name) => inModule(path, `module.${name}`), origin.module);
    const address = inModule(module, localAddress(manifest));
    const earlier = this.#declarations.get(address);
    if (earlier) fail(["metadata", "name"], `duplicate of ${address}, which is declared at ${earlier.place()}`);
    if (number > MAX_STACK_SIZE) fail([], `a stack may have at most ${MAX_STACK_SIZE} manifests`);
    if (module.split(".").length > 2 * MAX_MODULE_DEPTH) fail([], `modules may nest ${MAX_MODULE_DEPTH} deep at most`);
    if (manifest.kind === "Provider" && module)
      fail(["kind"], "a provider serves every module; declare it in the root");
    if (manifest.kind === "Resource" && RESERVED.has(manifest.spec.type))
      fail(["spec", "type"], `"${manifest.spec.type}" is a reserved word, not a resource type`);
    const declaration = { ...origin, module, address, manifest };
    this.#declarations.set(address, declaration);
    return declaration;
  }

  /** Adds the manifests of YAML files, of directories of them, or of standard input for `-`, with their modules. */
  async load(...sources: ManifestSource[]): Promise<this> {
    // YAML is slow to load, and most users of the library never need it.
    const { loadManifests } = await import("./loadManifests.ts");
    await loadManifests(sources, (data, origin) => this.register(data, origin));
    return this;
  }

  lookup(address: string): Declaration | undefined {
    return this.#declarations.get(address);
  }

  /** A path as the manifest at `address` means it: an absolute one as it is, a relative one from its file. */
  resolvePath(address: string, path: string): string {
    const declaration = this.lookup(address);
    if (!declaration) throw new UsageError(`there is no ${address} in the stack`);
    return resolve(declaration.directory, path);
  }

  /** The resources and data sources in the order of apply. Throws `UsageError` for a cycle or a missing reference. */
  order(): string[] {
    return linkGraph(toConfiguration(this.declarations)).flatMap((node) => (hasProvider(node) ? [node.address] : []));
  }
}
