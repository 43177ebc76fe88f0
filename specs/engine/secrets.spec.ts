import { checkStack } from "tfshadow";
import { expect, test } from "vitest";
import { directory, manifest, ref, thing, world } from "../stack/support.ts";
import { hcl, named, steps } from "./hclSupport.ts";

const SECRET = "hunter2-secret";
const faulty = (...lines) => named("a", "size = 1", ...lines);

test.for([
  [
    "a local value",
    () => steps(`${named("p")}locals {\n  x = "${SECRET}\${thing.p.id}"\n}\n${faulty("password = local.x")}`),
  ],
  [
    "each.value",
    () => steps(hcl("a", `for_each = { k = "${SECRET}" }`, "name = each.key", "size = 1", "password = each.value")),
  ],
  [
    "a sensitive default",
    () => steps(`variable "x" {\n  default = "${SECRET}"\n  sensitive = true\n}\n${faulty("note = var.x")}`),
  ],
  ["a sensitive output", () => [thing("a", { size: 1 }), manifest("Output", "o", { value: SECRET, sensitive: true })]],
  ["an expectation", () => [thing("a", { size: 1, password: "another one" }, { expect: { password: SECRET } })]],
  [
    "a module's input",
    () =>
      directory({
        "main.yaml": [manifest("Module", "m", { source: "./m", inputs: { x: SECRET } })],
        "m/main.yaml": [thing("a", { size: 1, password: ref("var.x") })],
      }),
  ],
])("a secret in %s stays out of the report and its cases", async ([, manifests]) => {
  const { providers } = world((objects) => ({
    read: ({ state }) => (objects.has(state.id) ? { ...state, size: null } : null),
  }));
  const report = await checkStack({ manifests: manifests(), providers });
  expect(report.findings.map(({ rule }) => rule)).toContain("perpetual-diff");
  expect(JSON.stringify(report)).not.toContain(SECRET);
});
