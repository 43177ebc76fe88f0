import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import picomatch from "picomatch";
import { readText } from "../../files/readText.ts";
import { isFile, namesIn } from "./executablesIn.ts";
import type { Store } from "./findInstalled.ts";

const STRING = /"(?:[^"\\]|\\.)*"/g;
const STRING_OR_COMMENT = new RegExp(`(${STRING.source})|(?:#|//).*|/\\*[^]*?\\*/`, "g");

/** The directory that holds the CLIs' config file, and their data directory in it. */
function cliHome(): { home: string; data: string; prefix: string } {
  const { APPDATA } = process.env;
  return process.platform === "win32" && APPDATA
    ? { home: APPDATA, data: join(APPDATA, "terraform.d"), prefix: "" }
    : { home: homedir(), data: join(homedir(), ".terraform.d"), prefix: "." };
}

function configFiles(): string[] {
  const { TF_CLI_CONFIG_FILE, TERRAFORM_CONFIG, XDG_CONFIG_HOME } = process.env;
  const chosen = TF_CLI_CONFIG_FILE || TERRAFORM_CONFIG;
  if (chosen) return [chosen];
  const { home, data, prefix } = cliHome();
  return [
    ...["tofu", "terraform"].map((cli) => join(home, prefix ? `.${cli}rc` : `${cli}.rc`)),
    ...(XDG_CONFIG_HOME ? [join(XDG_CONFIG_HOME, "opentofu", "tofurc")] : []),
    ...namesIn(data).flatMap((name) => (name.endsWith(".tfrc") ? [join(data, name)] : [])),
  ];
}

function impliedMirrors(from: string): string[] {
  const { XDG_DATA_HOME, XDG_DATA_DIRS, APPDATA = homedir() } = process.env;
  const bySystem: Record<string, string[]> = {
    win32: [join(APPDATA, "HashiCorp", "Terraform")],
    darwin: [homedir(), "/"].map((root) => join(root, "Library", "Application Support", "io.terraform")),
  };
  const xdg = [
    XDG_DATA_HOME || join(homedir(), ".local", "share"),
    ...(XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(delimiter),
  ].flatMap((root) => [join(root, "terraform"), join(root, "opentofu")]);
  return [join(from, "terraform.d"), cliHome().data, ...(bySystem[process.platform] ?? xdg)].map((directory) =>
    join(directory, "plugins"),
  );
}

/** The strings of an argument that is a string or a list of them. */
function argument(body: string, name: string): string[] {
  const value = new RegExp(`\\b${name}\\s*=\\s*(${STRING.source}|\\[[^\\]]*\\])`).exec(body)?.[1];
  return (value?.match(STRING) ?? []).map((text) => text.slice(1, -1).replace(/\\(.)/g, "$1"));
}

function mirrorOf(body: string): Store[] {
  const [include, exclude] = ["include", "exclude"].map((name) =>
    argument(body, name).map((pattern) => (pattern.split("/").length === 2 ? `registry.*/${pattern}` : pattern)),
  ) as [string[], string[]];
  const serves = picomatch(include.length > 0 ? include : "**", { ignore: exclude, nocase: true });
  return argument(body, "path").map((path) => ({ path: resolve(path), serves }));
}

/**
 * The plugin caches and filesystem mirrors of the user's CLI config. This is a shortcut that picks out two settings and
 * no HCL parser: what it misses, the CLI finds when it is asked to install.
 */
export async function userStores(from: string): Promise<Store[]> {
  const texts = await Promise.all(configFiles().filter(isFile).map(readText));
  const configs = texts.map((text) => text.replace(STRING_OR_COMMENT, "$1"));
  const caches = configs
    .flatMap((config) => argument(config, "plugin_cache_dir"))
    .map((path) => path.replace(/\$\{(\w+)\}|\$(\w+)/g, (_, a?: string, b = "") => process.env[a ?? b] ?? ""));
  const explicit = configs.filter((config) => /\bprovider_installation\s*\{/.test(config));
  const mirrors = explicit
    .flatMap((config) => config.match(/\bfilesystem_mirror\s*\{[^}]*\}/g) ?? [])
    .flatMap(mirrorOf);
  const implied = explicit.length > 0 ? [] : impliedMirrors(from);
  const paths = [process.env.TF_PLUGIN_CACHE_DIR, ...caches, ...implied];
  return [...paths.flatMap((path) => (path ? [{ path: resolve(path) }] : [])), ...mirrors];
}
