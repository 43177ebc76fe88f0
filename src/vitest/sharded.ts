import type { ViteUserConfig } from "vitest/config";
import type { Reporter, TestSequencer, TestSpecification, Vitest } from "vitest/node";

export interface ShardedOptions {
  /** How many parts each suite is cut into. Any number of shards up to this will do. */
  parts: number;
  /** The spec files with tfshadow suites. Each runs once per part, so keep other tests out of them. */
  include: string[];
}

const nameOf = (index: number): string => `part-${index + 1}`;

/** Deals the parts out in turn. vitest's own order goes by path, which all the parts of a file share. */
class PartSequencer implements TestSequencer {
  readonly #vitest: Vitest;

  constructor(vitest: Vitest) {
    this.#vitest = vitest;
  }

  sort(files: TestSpecification[]): TestSpecification[] {
    const key = ({ moduleId, project }: TestSpecification): string => `${moduleId} ${project.name}`;
    return files.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
  }

  shard(files: TestSpecification[]): TestSpecification[] {
    const { index, count } = this.#vitest.config.shard as { index: number; count: number };
    return this.sort(files).filter((_, position) => position % count === index - 1);
  }
}

/** Fails a merge of reports that lacks a part of any file, which vitest alone would call a pass. */
function completeMerge(vitest: Vitest, parts: number): Reporter {
  return {
    onTestRunEnd(modules) {
      const names = Array.from({ length: parts }, (_, index) => nameOf(index));
      for (const file of new Set(modules.map(({ moduleId }) => moduleId))) {
        const missing = names.filter(
          (name) => !modules.some((one) => one.moduleId === file && one.project.name === name),
        );
        if (missing.length === 0) continue;
        vitest.logger.error(
          `tfshadow: the merged reports lack ${missing.join(", ")} of ${file}; a shard has not reported.`,
        );
        process.exitCode = 1;
      }
    },
  };
}

/**
 * A vitest config under which `--shard` divides the resource types of a suite, even one in a single file.
 *
 * @example export default sharded({ parts: 4, include: ["conformance.spec.ts"] });
 */
export function sharded({ parts, include }: ShardedOptions): ViteUserConfig {
  if (!Number.isInteger(parts) || parts < 1)
    throw new Error(`sharded: parts must be a whole number from 1, not ${parts}`);
  const projects = Array.from({ length: parts }, (_, index) => ({
    extends: true as const,
    test: { name: nameOf(index), include, provide: { tfshadowPart: { index, count: parts } } },
  }));
  const watchMerge = {
    name: "tfshadow:sharded",
    configureVitest({ vitest, project }: { vitest: Vitest; project: { name: string } }): void {
      if (vitest.config.mergeReports && project.name === nameOf(0))
        vitest.config.reporters.push(completeMerge(vitest, parts));
    },
  };
  // Parts of one machine would share its backend, and each keeps the cores busy anyway.
  return { plugins: [watchMerge], test: { projects, fileParallelism: false, sequence: { sequencer: PartSequencer } } };
}
