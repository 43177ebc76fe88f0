import { takesConfig } from "../../runtime/Harness.ts";
import { isDataSource, typeNames } from "../../values/Schema.ts";
import type { Detected } from "./detectProvider.ts";

export const CONFIG = "tfshadow.config.mjs";

/** A string literal that also stays inside a line comment. */
const quote = (text: string): string =>
  JSON.stringify(text).replace(/[\u2028\u2029]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16)}`);
const json = (data: object): string => `${JSON.stringify(data, null, 2)}\n`;

function scope({ schema, type }: Detected): string[] {
  const example = quote((schema && typeNames(schema).find((name) => !isDataSource(name))) ?? `${type}_example`);
  const hints = [
    "// What the schema does not say about a type:",
    `// types: { ${example}: { examples: [], values: {} } },`,
  ];
  if (schema && !takesConfig(schema)) return hints;
  const required = Object.entries(schema?.provider.attributes ?? {}).filter(([, attribute]) => attribute.required);
  const config = required.map(([name]) => ` ${quote(name)}: "…"`).join(",");
  return [
    "// A provider that takes config may create and delete real things, so it is applied only for types that you name.",
    `// Point it at a backend that can be thrown away${schema ? ", fill in the next lines and remove validateOnly" : ""}.`,
    ...(schema ? ["validateOnly: true,"] : []),
    `// resources: [${example}],`,
    `// providerConfig: {${config && `${config} `}},`,
    "// env: { API_TOKEN: process.env.API_TOKEN },",
    "",
    ...hints,
  ];
}

function config(detected: Detected): string {
  const { name, main } = detected;
  const options = [
    "provider: build,",
    "// To gate a release, make the last one the real side and this build its shadow:",
    `// provider: plugin(${quote(`NAMESPACE/${detected.type}@1.0.0`)}), shadow: build,`,
    "",
    'baseline: "tfshadow/baseline.json",',
    'regressions: "tfshadow/regressions",',
    "",
    ...scope(detected),
  ];
  return [
    "// The options of both `npx tfshadow check` and the suite in tfshadow/.",
    ...(main ? ['import { execFileSync } from "node:child_process";'] : []),
    'import { plugin } from "tfshadow";',
    "",
    ...(main
      ? [
          "// Every run checks the code as it is now.",
          `const binary = ${quote(name)} + (process.platform === "win32" ? ".exe" : "");`,
          `execFileSync("go", ["build", "-o", binary, ${quote(main)}], { cwd: import.meta.dirname });`,
        ]
      : []),
    `const build = plugin(${main ? "binary" : quote(name)}, import.meta.dirname);`,
    "",
    '/** @type {import("tfshadow").CheckOptions} */',
    "export default {",
    ...options.map((line) => line && `  ${line}`),
    "};",
    "",
  ].join("\n");
}

/** The files of a new suite, by relative path. */
export function suiteFiles(detected: Detected): Record<string, string> {
  return {
    [CONFIG]: config(detected),
    "tfshadow/provider.spec.mjs": [
      'import { describeProvider } from "tfshadow/vitest";',
      `import options from "../${CONFIG}";`,
      "",
      `describeProvider(${quote(detected.type)}, options);`,
      "",
    ].join("\n"),
    "tfshadow/baseline.json": json({ format: 1, accepted: [] }),
    "tfshadow/regressions/.gitkeep": "",
    "package.json": json({ private: true, type: "module", scripts: { test: "vitest run" } }),
  };
}
