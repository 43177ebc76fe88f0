import { chmodSync, copyFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { cached } from "../../src/values/cached.ts";
import { CACHE, ROOT } from "./binaries.ts";

const built = new Map();

/** An executable of `fixtures/FIXTURE.ts`, named for its provider. It is bundled, since a check starts it many times. */
export function bundlePlugin(fixture, name) {
  return cached(built, fixture, async () => {
    const [path, staged] = [join(CACHE, `terraform-provider-${name}.cjs`), join(CACHE, `${name}-${process.pid}.cjs`)];
    await build({
      input: join(ROOT, "fixtures", `${fixture}.ts`),
      platform: "node",
      resolve: { mainFields: ["module", "main"] },
      output: { file: staged, format: "cjs", minify: true, postBanner: `#!${process.execPath}` },
      logLevel: "silent",
    });
    // The bundle looks for the reaper beside itself.
    copyFileSync(join(ROOT, "src", "provider", "reaper.cjs"), `${staged}.reaper`);
    renameSync(`${staged}.reaper`, join(CACHE, "reaper.cjs"));
    chmodSync(staged, 0o755);
    renameSync(staged, path);
    return path;
  });
}
