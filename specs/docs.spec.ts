import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { providerBinary, ROOT } from "./support/binaries.ts";
import { CLI, outsideCi, userProject, VITEST } from "./support/run.ts";

const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page) =>
  [...read(page).matchAll(/^```(\w*)\n([^]*?)^```/gm)].map(([, language, text]) => ({ language, text }));
const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** A block whose first line is a comment with a file name is that file. */
const filesOf = (page) =>
  Object.fromEntries(
    blocksOf(page).flatMap(
      ({ text }) =>
        /^(?:\/\/|#) ([\w.-]+\.\w+)\n/
          .exec(text)
          ?.slice(1)
          .map((name) => [name, text]) ?? [],
    ),
  );

/** The commands of the `console` blocks, each with a pattern for its output, in which `…` stands for anything. */
function commandsOf(page) {
  const sessions = blocksOf(page).filter(({ language }) => language === "console");
  return sessions
    .flatMap(({ text }) => text.split(/^\$ /m).slice(1))
    .map((session) => {
      const [command, ...output] = session.trim().split("\n");
      return {
        command,
        pattern: new RegExp(
          output
            .join("\n")
            .split(/\s*…\s*/)
            .map(escaped)
            .join("[^]*"),
        ),
      };
    });
}

test.for(pages.filter((page) => commandsOf(page).length > 0))(
  "the examples of %s run as shown",
  async (page, context) => {
    const npx = `#!/bin/sh\ncase $1 in tfshadow) script='${CLI}' ;; vitest) script='${VITEST}' ;; esac\nshift\nexec '${process.execPath}' "$script" "$@"\n`;
    const cwd = userProject(context, { ...filesOf(page), "bin/npx": npx });
    symlinkSync(await providerBinary(context, "random", "3.4.1"), join(cwd, "terraform-provider-random"));
    for (const [, name, version] of new Map(
      [...read(page).matchAll(/hashicorp\/(\w+)@([\d.]+\d)/g)].map((match) => [match[0], match]),
    ).values()) {
      const platform = dirname(await providerBinary(context, name, version));
      const cached = join(cwd, "plugins", "registry.terraform.io", "hashicorp", name, version);
      mkdirSync(dirname(cached), { recursive: true });
      symlinkSync(dirname(platform), cached);
    }
    const env = outsideCi({
      PATH: join(cwd, "bin") + delimiter + process.env.PATH,
      TF_PLUGIN_CACHE_DIR: join(cwd, "plugins"),
    });
    for (const { command, pattern } of commandsOf(page)) {
      const { stdout, stderr } = spawnSync("sh", ["-c", command], { cwd, env, encoding: "utf8" });
      expect(stdout + stderr, command).toMatch(pattern);
    }
  },
);

describe.each(pages)("%s", (page) => {
  test("links only to pages and headings that exist", () => {
    const anchorsOf = (path) =>
      [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const prose = read(page).replace(/^```[^]*?^```|`.*?`/gm, "");
    const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
      const path = file ? resolve(ROOT, dirname(page), file) : join(ROOT, page);
      return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

test("the README lists every page", () => {
  expect(pages.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});
