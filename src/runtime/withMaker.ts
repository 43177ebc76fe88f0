import type { Maker } from "../driver/Keeper.ts";
import { intercept } from "../provider/Call.ts";
import type { Harness, ProviderSetup } from "./Harness.ts";
import type { Secrets } from "./Secrets.ts";
import { Worker } from "./Worker.ts";

/** Lends a provider in a process of its own, for objects whose sequence is over. No limit refuses its calls. */
export async function withMaker<T>(
  harness: Harness,
  setup: ProviderSetup,
  secrets: Secrets,
  work: (maker: Maker) => Promise<T>,
): Promise<T> {
  const worker = new Worker(harness);
  try {
    await worker.begin(secrets);
    const process = worker.process("", setup);
    const interceptors = [harness.limits.interceptor(() => true), secrets.intercept];
    const handler = intercept((call) => process.call(call), interceptors);
    return await work({ handler, schema: setup.schema, renew: () => process.renew() });
  } finally {
    await worker.close();
  }
}
