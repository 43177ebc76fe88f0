import { afterEach, expect, test, vi } from "vitest";
import { checkProvider, plugin } from "tfshadow";
import { serveProvider } from "../../fixtures/serveProvider.ts";
import { storeProvider } from "../../fixtures/storeProvider.ts";
import { Scratch } from "../../src/provider/Scratch.ts";
import { providerBinary } from "../support/binaries.ts";
import { errorsOf } from "../support/run.ts";

afterEach(() => vi.unstubAllEnvs());

/** Serves a provider as one under a debugger is served, and names it in the environment. */
async function debugged(
  context,
  { address = "registry.terraform.io/acme/store", change = undefined, ...options } = {},
) {
  const store = storeProvider(change);
  const onShutdown = vi.fn();
  const served = await serveProvider(await store.provider.start({ scratch: new Scratch() }), {
    ...options,
    onShutdown,
  });
  context.onTestFinished(() => served.close());
  vi.stubEnv("TF_REATTACH_PROVIDERS", JSON.stringify({ [address]: served.reattach }));
  return { ...store, served, onShutdown };
}

test.for([
  ["acme/store", { network: "unix", protocol: 6 }],
  ["acme/store@1.0.0", { network: "tcp", protocol: 5 }],
  ["./not-built/terraform-provider-store", {}],
])("%s attaches, and the process is left running", async ([name, options], context) => {
  const { onShutdown, objects } = await debugged(context, options);
  for (const seed of [1, 2]) {
    const report = await checkProvider({ provider: plugin(name), runs: 3, seed });
    expect(report).toMatchObject({ ok: true, twin: "replay", resources: [{ sequences: 3 }] });
    expect(report.notChecked.join()).toContain("Fresh processes");
  }
  expect(onShutdown).not.toHaveBeenCalled();
  expect(objects.size).toBe(0);
});

test("a fault of an attached provider is found", async (context) => {
  const change = (correct) => ({
    create: (request) => correct.create({ ...request, planned: { ...request.planned, size: 77 } }),
  });
  await debugged(context, { change });
  const report = await checkProvider({ provider: plugin("acme/store"), runs: 3, seed: 1 });
  expect(errorsOf(report)).toContain("inconsistent-result size");
});

test("in a gate only the candidate attaches", async (context) => {
  const release = await providerBinary(context, "random", "3.6.0");
  await debugged(context, { address: "hashicorp/random" });
  const options = {
    provider: plugin(release),
    shadow: plugin("hashicorp/random"),
    resources: ["random_uuid"],
    runs: 1,
  };
  const report = await checkProvider(options);
  expect(report.providers.map(({ executable }) => executable)).toEqual([release, undefined]);
  expect(report.findings).toContainEqual(expect.objectContaining({ rule: "schema-change", resource: "random_uuid" }));
});

test("other providers do not attach", async (context) => {
  await debugged(context);
  for (const name of ["other/store", "acme/other", "example.com/acme/store", "./terraform-provider-other"])
    expect(plugin(name).detached).toBeUndefined();
});

test("a process that has gone, or a variable that is malformed, is named as the cause", async (context) => {
  await (await debugged(context)).served.close();
  await expect(checkProvider({ provider: plugin("acme/store") })).rejects.toThrow(
    "not running where TF_REATTACH_PROVIDERS says",
  );
  vi.stubEnv("TF_REATTACH_PROVIDERS", '{"acme/store":{"Pid":1}}');
  expect(() => plugin("acme/store")).toThrow("TF_REATTACH_PROVIDERS: acme/store.Addr: this field is required");
});
