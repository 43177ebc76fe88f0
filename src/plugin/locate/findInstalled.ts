import { join } from "node:path";
import { providerTypeOf } from "../pluginEnvironment.ts";
import { hostsOf, type Address } from "./Address.ts";
import { executablesIn, namesIn } from "./executablesIn.ts";

const GO_NAMES: Record<string, string> = { win32: "windows", sunos: "solaris", x64: "amd64", ia32: "386" };
/** This machine as provider packages name it, such as `linux_amd64`. */
export const TARGET = [process.platform, process.arch].map((name) => GO_NAMES[name] ?? name).join("_");

/** A directory laid out as `HOST/NAMESPACE/TYPE/VERSION/TARGET`. */
export interface Store {
  path: string;
  /** False for a `HOST/NAMESPACE/TYPE` that must not be taken from it. */
  serves?(source: string): boolean;
}

/** The executable of an address in the first store that has it. Without a version, of the newest release in any. */
export function findInstalled(address: Address, stores: Store[]): string | undefined {
  const { namespace, type, version: wanted } = address;
  const releases = stores.flatMap((store) =>
    hostsOf(address)
      .filter((host) => store.serves?.(`${host}/${namespace}/${type}`) ?? true)
      .flatMap((host) => {
        const directory = join(store.path, host, namespace, type);
        return namesIn(directory)
          .filter((version) => (wanted ? version === wanted : /^[\d.]+$/.test(version)))
          .map((version) => ({ version, directory: join(directory, version, TARGET) }));
      }),
  );
  return releases
    .sort((a, b) => b.version.localeCompare(a.version, "en", { numeric: true }))
    .flatMap(({ directory }) => executablesIn(directory))
    .find((path) => providerTypeOf(path)?.toLowerCase() === type);
}
