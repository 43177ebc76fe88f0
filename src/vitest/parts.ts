import { inject, test, expect } from "vitest";

declare module "vitest" {
  interface ProvidedContext {
    /** Which of how many parts of each suite this project runs, counted from 0. */
    tfshadowPart?: { index: number; count: number };
  }
}

/** The items of a suite that belong to the running project's part. Outside `shardedProjects`, all of them. */
export function ownPart<T>(items: T[]): T[] {
  const { index = 0, count = 1 } = inject("tfshadowPart") ?? {};
  const own = items.filter((_, position) => position % count === index);
  // vitest fails a suite that has no test, and a part is rightly empty only if the others hold everything.
  if (own.length === 0)
    test(`part ${index + 1} of ${count} has nothing to check`, () => expect(items.length).toBeGreaterThan(0));
  return own;
}
