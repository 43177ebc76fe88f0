import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { checkProvider, plugin } from "tfshadow";
import { TARGET } from "../../src/plugin/locate/findInstalled.ts";
import { providerBinary, tofuBinary } from "../support/binaries.ts";
import { project, tfshadow } from "../support/run.ts";

afterEach(() => vi.unstubAllEnvs());

const packaged = (version, host = "registry.terraform.io") =>
  `${host}/acme/thing/${version}/${TARGET}/terraform-provider-thing_v${version}`;

/** A project on a machine with no CLI config, cache or CLI. In place of the CLI a script notes that it was run. */
function machine(context, files = {}) {
  const root = project(context, {
    cli: `#!/bin/sh\necho ran >> "$HOME/../installs"\nexit 1\n`,
    "home/.keep": "",
    ...files,
  });
  for (const name of Object.keys(process.env)) if (/^(TF_|TERRAFORM_|XDG_)/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("HOME", join(root, "home"));
  vi.stubEnv("TFSHADOW_CACHE", join(root, "cache"));
  vi.stubEnv("TFSHADOW_CLI", join(root, "cli"));
  return { root, locate: (name) => plugin(name, root).locate(), installed: () => existsSync(join(root, "installs")) };
}

describe("an address is found", () => {
  test.for([
    ["the project", ".terraform/providers"],
    ["the project's implied mirror", "terraform.d/plugins"],
    ["the user's implied mirror", "home/.terraform.d/plugins"],
    ["our cache", "cache/providers"],
  ])("in %s", async ([, store], context) => {
    const { root, locate } = machine(context, { [`${store}/${packaged("1.2.0")}`]: "" });
    for (const name of [
      "acme/thing@1.2.0",
      "Acme/Thing@v1.2.0",
      "registry.terraform.io/acme/thing@1.2.0",
      "acme/thing",
    ])
      expect(await locate(name)).toBe(join(root, store, packaged("1.2.0")));
  });

  test("in the plugin cache of the environment", async (context) => {
    const { root, locate } = machine(context, { [`shared/${packaged("1.2.0", "registry.opentofu.org")}`]: "" });
    vi.stubEnv("TF_PLUGIN_CACHE_DIR", join(root, "shared"));
    expect(await locate("acme/thing@1.2.0")).toContain("shared");
  });

  test("in the plugin cache and the mirrors of a CLI config with a BOM, CRLF and comments", async (context) => {
    const stores = {
      "home/shared": "1.0.0",
      "a#b": "2.0.0",
      old: "3.0.0",
      excluded: "4.0.0",
      other: "5.0.0",
      "terraform.d/plugins": "6.0.0",
    };
    const { root, locate } = machine(
      context,
      Object.fromEntries(Object.entries(stores).map(([store, version]) => [`${store}/${packaged(version)}`, ""])),
    );
    const config = `\uFEFFplugin_cache_dir = "$HOME/shared"
      provider_installation {
        filesystem_mirror {
          path    = "${root}/a#b" # a comment with a }
          include = ["acme/*"]
        }
        /* filesystem_mirror { path = "${root}/old" } */
        filesystem_mirror {
          path    = "${root}/excluded"
          exclude = ["registry.terraform.io/*/*"]
        }
        filesystem_mirror {
          path    = "${root}/other"
          include = ["example.com/*/*"]
        }
      }`;
    writeFileSync(join(root, "home/.terraformrc"), config.replaceAll("\n", "\r\n"));
    expect(await locate("acme/thing@1.0.0")).toContain("shared");
    expect(await locate("acme/thing")).toContain(packaged("2.0.0"));
  });

  test("without a version, as the locked release, and otherwise as the newest", async (context) => {
    const versions = ["1.9.0", "1.10.0", "2.0.0-beta.1"];
    const { root, locate } = machine(
      context,
      Object.fromEntries(versions.map((one) => [`.terraform/providers/${packaged(one)}`, ""])),
    );
    expect(await locate("acme/thing")).toContain("1.10.0");
    expect(await locate("acme/thing@2.0.0-beta.1")).toContain("beta");
    writeFileSync(
      join(root, ".terraform.lock.hcl"),
      'provider "registry.terraform.io/acme/thing" {\n  version     = "1.9.0"\n}\n',
    );
    expect(await locate("acme/thing")).toContain("1.9.0");
  });

  test("only under the host that it names", async (context) => {
    const { locate, installed } = machine(context, { [`.terraform/providers/${packaged("1.2.0")}`]: "" });
    await expect(locate("example.com/acme/thing@1.2.0")).rejects.toThrow(
      "did not install example.com/acme/thing@1.2.0",
    );
    expect(installed()).toBe(true);
  });
});

describe("a path", () => {
  test("wins over the address that it looks like", async (context) => {
    const { root, locate } = machine(context, {
      "acme/thing@1.2.0": "",
      [`.terraform/providers/${packaged("1.2.0")}`]: "",
    });
    expect(await locate("acme/thing@1.2.0")).toBe(join(root, "acme/thing@1.2.0"));
  });

  test.for([
    "./acme/thing",
    "terraform-provider-x",
    "acme/terraform-provider-x",
    "bin/thing",
    "home/thing",
    "a/b/c",
    "../a/b",
  ])("that is mistyped as %s starts no install", async (name, context) => {
    const { locate, installed } = machine(context);
    await expect(locate(name)).rejects.toThrow("no such file");
    expect(installed()).toBe(false);
  });

  test("may be a directory with one provider in it", async (context) => {
    const names = [
      "one/terraform-provider-a_v1",
      "one/terraform-provider-a_1_manifest.json",
      "two/terraform-provider-a",
      "two/terraform-provider-b",
    ];
    const { root, locate } = machine(context, Object.fromEntries(names.map((name) => [name, ""])));
    expect(await locate("one")).toBe(join(root, names[0]));
    await expect(locate("two")).rejects.toThrow("name one of terraform-provider-a, terraform-provider-b");
    await expect(locate("home")).rejects.toThrow("holds no terraform-provider-* executable");
  });

  test("may leave out .exe on Windows", async (context) => {
    const { root, locate } = machine(context, { "terraform-provider-a.exe": "" });
    const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
    const located = locate("./terraform-provider-a");
    platform.mockRestore();
    expect(await located).toBe(join(root, "terraform-provider-a.exe"));
  });
});

describe("installing", () => {
  /** The real CLI, whose only way to install is a mirror that holds random 3.6.0 as a zip file. */
  async function packedMirror(context, extra = () => "") {
    const [binary, tofu] = [await providerBinary(context, "random", "3.6.0"), await tofuBinary(context)];
    const made = machine(context);
    const directory = join(made.root, "mirror/registry.opentofu.org/hashicorp/random");
    mkdirSync(directory, { recursive: true });
    const store =
      "import sys, zipfile as z; f = z.ZipFile(sys.argv[1], 'w'); f.write(sys.argv[2], 'terraform-provider-random_v3.6.0'); f.close()";
    execFileSync("python3", ["-c", store, join(directory, `terraform-provider-random_3.6.0_${TARGET}.zip`), binary]);
    const config = `provider_installation {\n${extra(binary)}\nfilesystem_mirror {\npath = "${made.root}/mirror"\n}\n}\n`;
    writeFileSync(join(made.root, "tofurc"), config);
    vi.stubEnv("TF_CLI_CONFIG_FILE", join(made.root, "tofurc"));
    vi.stubEnv("TFSHADOW_CLI", undefined);
    vi.stubEnv("PATH", dirname(tofu));
    return { ...made, binary };
  }

  test("goes through the user's CLI once, and the check then runs without it", async (context) => {
    const { root, locate, binary } = await packedMirror(context);
    const [first, second] = await Promise.all([locate("hashicorp/random@3.6.0"), locate("hashicorp/random")]);
    expect(second).toBe(first);
    expect(readFileSync(first).equals(readFileSync(binary))).toBe(true);
    expect(readdirSync(join(root, "cache/providers"))).toEqual(["registry.opentofu.org"]);

    const args = ["check", "hashicorp/random@3.6.0", "-r", "random_uuid", "--runs", "2", "--json"];
    const { stdout } = await tfshadow(args, { cwd: root, env: { PATH: "" } });
    expect(JSON.parse(stdout)).toMatchObject({ providers: [{ executable: first }], resources: [{ sequences: 2 }] });
  });

  test("gives the release, and not the build under dev_overrides", async (context) => {
    const { root, locate } = await packedMirror(
      context,
      (binary) => `dev_overrides {\n"hashicorp/random" = "${dirname(binary)}"\n}`,
    );
    expect(await locate("hashicorp/random@3.6.0")).toContain(join(root, "cache"));
  });

  test("shows the CLI's own words when it fails, and leaves nothing behind", async (context) => {
    const { root, locate } = await packedMirror(context);
    await expect(locate("hashicorp/random@9.9.9")).rejects.toThrow(/tofu did not install[^]*no\s+available\s+releases/);
    expect(readdirSync(join(root, "cache/providers"))).toEqual([]);
  });

  test("needs a CLI and an exact version", async (context) => {
    const { locate } = machine(context);
    vi.stubEnv("TFSHADOW_CLI", undefined);
    vi.stubEnv("PATH", "");
    await expect(locate("acme/thing@1.2.0")).rejects.toThrow("no tofu or terraform on PATH");
    await expect(locate("acme/thing@~> 1.2")).rejects.toThrow("expected an exact version");
  });
});

test("an address and a directory are the two sides of a gate", async (context) => {
  const [release, candidate] = [
    await providerBinary(context, "random", "3.6.0"),
    await providerBinary(context, "random", "3.6.1"),
  ];
  const { root } = machine(context);
  const link = join(root, ".terraform/providers/registry.terraform.io/hashicorp/random/3.6.0", TARGET);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(dirname(release), link, "junction");
  const report = await checkProvider({
    provider: plugin("hashicorp/random@3.6.0", root),
    shadow: plugin(dirname(candidate)),
    resources: ["random_uuid"],
    runs: 2,
  });
  expect(report.providers.map(({ executable }) => executable)).toEqual([
    join(link, "terraform-provider-random_v3.6.0"),
    candidate,
  ]);
  expect(report.resources[0].creates).toBeGreaterThan(0);
});
