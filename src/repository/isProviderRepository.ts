import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "../plugin/locate/executablesIn.ts";

const SIGNS = ["terraform-registry-manifest.json", "docs/resources", "website/docs/r"];
const PROVIDER_MODULE = /^[ \t]*module\s.*terraform-provider-|\/terraform-plugin-(?:sdk|framework|go)\b/m;

function goModule(directory: string): string {
  try {
    return isFile(join(directory, "go.mod")) ? readFileSync(join(directory, "go.mod"), "utf8") : "";
  } catch {
    return "";
  }
}

export function isProviderRepository(directory: string): boolean {
  return SIGNS.some((sign) => existsSync(join(directory, sign))) || PROVIDER_MODULE.test(goModule(directory));
}
