import { execFile } from "node:child_process";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { readText } from "../../files/readText.ts";
import { executablesIn, isFile, namesIn } from "../../plugin/locate/executablesIn.ts";
import { plugin } from "../../plugin/plugin.ts";
import { providerTypeOf } from "../../plugin/pluginEnvironment.ts";
import { Harness } from "../../runtime/Harness.ts";
import type { ProviderSchema } from "../../values/Schema.ts";
import { messageOf, UsageError } from "../../values/UsageError.ts";

/** The provider that a suite is written for. */
export interface Detected {
  /** Its type, such as `random`. */
  type: string;
  /** What to give to `plugin`. */
  name: string;
  /** The Go package that it is built from. */
  main?: string;
  /** Unset if it could not be started. `problem` then says why. */
  schema?: ProviderSchema;
  problem?: string;
}

/** The module's `main` package: the root as a rule, and otherwise the one under `cmd`. */
function mainPackage(root: string): string {
  if (isFile(join(root, "main.go"))) return ".";
  const commands = namesIn(join(root, "cmd")).filter((name) => isFile(join(root, "cmd", name, "main.go")));
  const command = commands.find((name) => name.includes("provider")) ?? commands[0];
  return command ? `./cmd/${command}` : isFile(join(root, "cmd", "main.go")) ? "./cmd" : ".";
}

async function goModule(root: string): Promise<(Detected & { main: string }) | undefined> {
  const path = join(root, "go.mod");
  if (!isFile(path)) return undefined;
  const module = /^\s*module\s+"?([^\s"]+)/m.exec(await readText(path))?.[1] ?? "";
  const main = mainPackage(root);
  const names = [basename(module.replace(/\/v\d+$/, "")), basename(main), basename(root)];
  const type = names.map(providerTypeOf).find(Boolean) ?? (names[0] || "local");
  return { type, name: `./.tfshadow/bin/terraform-provider-${type}`, main };
}

function schemaOf(name: string, root: string): Promise<ProviderSchema> {
  return Harness.run({}, async (harness) => (await harness.setUp(plugin(name, root))).schema);
}

/** Finds the provider of a repository, builds it if it is a Go module, and asks for its schema. Nothing is configured. */
export async function detectProvider(root: string, given?: string): Promise<Detected> {
  const [executable, ...others] = executablesIn(root);
  const built = executable && others.length === 0 ? `./${basename(executable)}` : undefined;
  const module = given === undefined ? await goModule(root) : undefined;
  if (module) {
    try {
      const binary = module.name + (process.platform === "win32" ? ".exe" : "");
      await promisify(execFile)("go", ["build", "-o", binary, module.main], { cwd: root });
      return { ...module, schema: await schemaOf(module.name, root) };
    } catch (error) {
      const hasGo = (error as NodeJS.ErrnoException).code !== "ENOENT";
      if (hasGo || !built) return { ...module, problem: hasGo ? messageOf(error).trim() : "there is no go on PATH" };
    }
  }
  const name = given ?? built;
  if (name === undefined) {
    throw new UsageError(
      `${root} has neither a go.mod nor one terraform-provider-* executable. Run this at the root of a provider's ` +
        "repository, or name the provider: tfshadow init PATH-OR-ADDRESS",
    );
  }
  const type = providerTypeOf(name) ?? basename(name).replace(/@.*/, "");
  return { type, name, schema: await schemaOf(name, root) };
}
