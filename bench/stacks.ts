// How the time of a stack grows with its size: npx tsx bench/stacks.ts
// Each figure is the median processor time of five runs of checkStack, from reading the YAML to the verdict of the
// replay twin. The work never waits, and other load on the machine moves this less than it moves the clock.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkStack } from "../src/engine/stack/checkStack.ts";
import { defineProvider } from "../src/provider/defineProvider.ts";

const [SMALL, LARGE, LIMIT, RUNS] = [1000, 10_000, 12, 5];

let made = 0;
const bench = defineProvider({
  resources: {
    link: {
      schema: { attributes: { id: { type: "string", computed: true }, parent: { type: "string", optional: true } } },
      create: ({ config }) => ({ id: `id${made++}`, parent: config.parent }),
    },
  },
});

const SHAPES = {
  chain: (index: number): string => (index === 0 ? "null" : `{ $ref: link.r${index - 1}.id }`),
  "side by side": (): string => "none",
};

function manifests(size: number, parentOf: (index: number) => string): string {
  const document = (index: number): string =>
    `apiVersion: tfshadow/v1\nkind: Resource\nmetadata: { name: r${index} }\n` +
    `spec: { type: link, config: { parent: ${parentOf(index)} } }\n`;
  // Last first, so that the order has to be worked out.
  return Array.from({ length: size }, (_, index) => document(size - 1 - index)).join("---\n");
}

async function seconds(file: string, size: number): Promise<number> {
  const before = process.cpuUsage();
  const report = await checkStack({ manifests: file, providers: { bench } });
  if (!report.ok || report.resources[0]?.creates !== size) throw new Error(`the stack of ${size} did not pass`);
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000) / 1000;
}

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] as number;

const directory = mkdtempSync(join(tmpdir(), "stacks-"));
try {
  for (const [shape, parentOf] of Object.entries(SHAPES)) {
    const sizes = [SMALL, LARGE].map((size) => ({
      size,
      file: join(directory, `${size}.yaml`),
      times: [] as number[],
    }));
    for (const { size, file } of sizes) writeFileSync(file, manifests(size, parentOf));
    // The first round only warms the compiler up, which would flatter the ratio.
    for (let round = 0; round <= RUNS; round++)
      for (const { size, file, times } of sizes) times.push(await seconds(file, size));
    const [small, large] = sizes.map(({ times }) => median(times.slice(1))) as [number, number];
    console.log(
      `${shape}: ${SMALL} in ${small} s, ${LARGE} in ${large} s, ${(large / small).toFixed(1)} times as long`,
    );
    if (large / small > LIMIT) process.exitCode = 1;
  }
  console.log(`peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB`);
} finally {
  rmSync(directory, { recursive: true });
}
