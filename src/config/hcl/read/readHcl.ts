import { addressOf } from "../../../hcl/syntax/addressOf.ts";
import { loadHclParser } from "../../../hcl/syntax/hclParser.ts";
import { referencesOf } from "../../../hcl/syntax/Term.ts";
import { UsageError } from "../../../values/UsageError.ts";
import type { Configuration, Node, Places, ProviderDeclaration } from "../../Configuration.ts";
import { dependencyOrder } from "../../dependencyOrder.ts";
import { BodyReader } from "./module/BodyReader.ts";
import {
  declarationsOf,
  inFile,
  salvagedDeclarationsOf,
  type HclFile,
  type TopBlock,
} from "./module/declarationsOf.ts";
import { Names } from "./module/Names.ts";
import { readOutput, readResource } from "./module/readNode.ts";
import { providerName, readProviderConfig, readSources } from "./module/readProvider.ts";
import { isSetOutside, readVariable } from "./module/readVariable.ts";

export interface ReadHclOptions {
  /** Where the paths of `file` and the like start. */
  directory: string;
  /**
   * The files are somebody's example, and so only data. No file outside the directory is read, and one that cannot be
   * read is unresolved. Provisioners, the settings of providers and `TF_VAR_` variables are ignored. An attribute or
   * block with a mistake is left out. Default: false.
   */
  asExample?: boolean;
}

export interface HclModule {
  configuration: Configuration;
  /** By `NAME` or `NAME.ALIAS`. */
  providers: Record<string, ProviderDeclaration>;
  /** It also knows `provider.NAME`. */
  places: Places;
  /** What is used and not declared: an address, `provider.NAME.ALIAS`, or in an example a call such as `file("a")`. */
  unresolved: { reference: string; place: string }[];
}

/** Each local value after those that it uses. */
function orderLocals(locals: TopBlock[], asExample: boolean): TopBlock[] {
  const dependants = locals.map((local) => {
    const references = referencesOf(local.attributes.get("value")!.term);
    return { ...local, dependencies: references.flatMap((reference) => addressOf(reference)?.[0] ?? []) };
  });
  return dependencyOrder(dependants, ([first]) => {
    if (!asExample) throw new UsageError(`${first!.file}:${first!.line}: ${first!.address} depends on itself`);
  });
}

/**
 * Reads the files of one module as plain data that needs neither them nor their directory. Throws `UsageError`, with
 * file and line, for a mistake and for anything outside the subset.
 */
export async function readHcl(files: HclFile[], options: ReadHclOptions): Promise<HclModule> {
  const { directory, asExample = false } = options;
  await loadHclParser();
  const declarations = asExample ? salvagedDeclarationsOf(files) : declarationsOf(files);
  const ofType = (...types: string[]): TopBlock[] => declarations.filter(({ type }) => types.includes(type));
  const names = new Names({ directory, confined: asExample });
  const [readers, nodes] = [new Map<string, BodyReader>(), new Map<string, Node>()];
  const read = <T>(block: TopBlock, work: (reader: BodyReader) => T): T | undefined => {
    const reader = new BodyReader(names, { file: block.file, declared: new Map() });
    reader.noteLine([], block.line);
    readers.set(block.address, reader);
    return names.salvage(() => inFile(block.file, () => work(reader)));
  };

  const resources = ofType("resource", "data", "ephemeral");
  for (const { address, attributes } of resources)
    names.nodes.set(
      address,
      (["count", "for_each"] as const).find((name) => attributes.has(name)),
    );
  /** A default is put wherever its variable is used, so a node of its own says that it is a secret. */
  const secrets: [string, Node][] = [];
  for (const block of ofType("variable")) {
    const isSet = !asExample && isSetOutside(block);
    read(block, (reader) => {
      const [term, sensitive] = [readVariable(block, reader, isSet), block.attributes.get("sensitive")];
      names.values.set(block.address, term);
      if (term.kind !== "literal" || !sensitive || !reader.constant(sensitive, "sensitive", "bool").$value) return;
      const value = reader.input(sensitive, ["config", "value"], term);
      secrets.push([`local.sensitive_${block.labels[0]}`, { config: { value }, sensitive: true }]);
    });
  }
  for (const block of orderLocals(ofType("local"), asExample))
    read(block, (reader) => {
      const value = block.attributes.get("value")!;
      const term = reader.resolve(value);
      if (term.kind === "literal") return void names.values.set(block.address, term);
      names.nodes.set(block.address, undefined);
      nodes.set(block.address, { config: { value: reader.input(value, ["config", "value"], term) } });
    });

  const sources = new Map(ofType("terraform").flatMap(readSources));
  const providers = new Map<string, ProviderDeclaration>([...sources].map(([name, source]) => [name, { source }]));
  for (const block of ofType("provider")) {
    const source = sources.get(block.labels[0]!);
    const config = asExample ? undefined : read(block, (reader) => readProviderConfig(block, reader));
    providers.set(providerName(block), { ...(source && { source }), ...(config && { config }) });
  }

  const aliases = new Set(providers.keys());
  for (const block of resources) {
    const blocks = block.blocks.filter(({ type }) => !asExample || (type !== "provisioner" && type !== "connection"));
    read(block, (reader) => nodes.set(block.address, readResource({ ...block, blocks }, reader, aliases)));
  }
  for (const block of ofType("output")) read(block, (reader) => nodes.set(block.address, readOutput(block, reader)));

  const ordered = declarations.flatMap(({ address }) => (nodes.has(address) ? [[address, nodes.get(address)!]] : []));
  return {
    configuration: Object.fromEntries([...secrets, ...ordered]),
    providers: Object.fromEntries(providers),
    places: (address, field = []) => readers.get(address)?.placeOf(field),
    unresolved: [...names.unresolved.values()],
  };
}
