import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./binaries.ts";
import { PACKAGE } from "./run.ts";

const LIBRARY = join("report", "hcl", "lib.sh");

/** Builds the package into the cache, for the specs that start the CLI or a user's vitest. `dist` is left alone. */
export default function buildPackage(project) {
  const build = () => {
    mkdirSync(PACKAGE, { recursive: true });
    copyFileSync(join(ROOT, "package.json"), join(PACKAGE, "package.json"));
    const compiler = join(ROOT, "node_modules", "typescript", "bin", "tsc");
    execFileSync(process.execPath, [compiler, "-p", ROOT, "--noCheck", "--outDir", join(PACKAGE, "dist")], {
      stdio: "inherit",
    });
    copyFileSync(join(ROOT, "src", LIBRARY), join(PACKAGE, "dist", LIBRARY));
  };
  build();
  project?.onTestsRerun(build);
}
