import { checkProvider, defineProvider, Rejection } from "tfshadow";
import { expect, test } from "vitest";
import { argumentAt, argumentsOf } from "../../src/repository/argumentsOf.ts";
import { valuesIn } from "../../src/repository/valuesIn.ts";
import { project } from "../support/run.ts";

const fenced = (text) => `\`\`\`hcl\n${text}\n\`\`\`\n`;
const text = { type: "string", required: true };
const OTHER = { "docs/resources/other.md": fenced('resource "acme_other" "a" {}') };

/** Checks `acme_thing`, which does not say why it refuses a config. Gives those that it took and all that it saw. */
async function check(context, files, attributes, isValid, options = {}) {
  const [seen, valid] = [[], []];
  const judge = (config) => {
    seen.push(config);
    if (!isValid(config)) throw new Rejection("no");
    valid.push(config);
  };
  const objects = new Map();
  const provider = defineProvider({
    config: { attributes: { token: { type: "string", optional: true } } },
    resources: {
      acme_thing: {
        schema: {
          attributes: { id: { type: "string", computed: true }, name: { ...text, forceNew: true }, ...attributes },
        },
        validate: (config) => void (options.validateOnly && judge(config)),
        create: ({ config }) => (
          judge(config),
          objects.set(config.name, { ...config, id: config.name }).get(config.name)
        ),
        read: ({ state }) => objects.get(state.id) ?? null,
        delete: ({ state }) => void objects.delete(state.id),
      },
    },
  });
  const root = project(context, files);
  const common = { resources: ["acme_thing"], examples: [root], ledger: `${root}/ledger`, seed: 1, runs: 6 };
  await checkProvider({ provider, ...common, ...options });
  return { seen, valid };
}

test.for([
  [
    "written by hand",
    "## Argument Reference\n\n* `flavour` - (Required) Which.\n  Possible values are `Plum` and `Mint Chip`.",
  ],
  ["generated", "## Schema\n\n### Required\n\n- `flavour` (String) Must be one of: Plum, Fig."],
  ["a list of its own", "* `flavour` - See below.\n\nThe `flavour` is one\nof these:\n\n* `Plum`\n* `Fig`"],
  ["an example of a sibling", fenced('resource "acme_thing_copy" "a" { flavour = "Plum" }')],
])("a value that only the docs know is used: %s", async ([, page], context) => {
  const files = { ...OTHER, "docs/resources/thing.md": page };
  const { valid } = await check(context, files, { flavour: text }, ({ flavour }) => flavour === "Plum");
  expect(valid).not.toEqual([]);
});

test("each value that a page lists gets its try", async (context) => {
  const files = { ...OTHER, "docs/resources/thing.md": "* `flavour` - Possible values are `Mint`, `Fig` and `Plum`." };
  const { valid } = await check(context, files, { flavour: text }, ({ flavour }) => flavour === "Plum");
  expect(valid).not.toEqual([]);
});

test("a wrong page only costs tries", async (context) => {
  const files = { ...OTHER, "docs/resources/thing.md": "* `word` - (Required) URL to use. Defaults to `A-1`." };
  const { valid } = await check(context, files, { word: text }, ({ word }) => /^[a-z\d]+$/.test(word), { runs: 10 });
  expect(valid).not.toEqual([]);
});

test("the docs lead to no host, and to no object of somebody else", async (context) => {
  const sibling =
    'resource "acme_other" "a" {\nname = "prod"\nowner = "admin"\nwithin = "prod"\nhook = "https://example.com/a"\n}';
  const files = { "docs/resources/thing.md": `${fenced(sibling)}\n* \`name\` - Defaults to \`main\`.` };
  const { seen } = await check(context, files, { owner: text, within: text, hook: text }, () => true);
  expect(JSON.stringify(seen)).toContain("https://127.0.0.1:1/a");
  expect(JSON.stringify(seen)).not.toMatch(/example\.com|"(admin|prod|main)"/);
});

test("nor does a value that looks like a name, or stands under a word that ends in one", async (context) => {
  const values = { groupname: "dba", notify: "ann@corp.test", covers: "*", body: '{"id":"theirs"}' };
  const body = Object.entries(values).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  const files = { "docs/resources/other.md": fenced(`resource "acme_other" "a" {\n${body.join("\n")}\n}`) };
  const attributes = Object.fromEntries(Object.keys(values).map((name) => [name, text]));
  const { seen } = await check(context, files, attributes, () => true);
  expect(seen).not.toEqual([]);
  expect(seen.flatMap(Object.values).filter((value) => Object.values(values).includes(value))).toEqual([]);
});

test("a config that is only validated takes the sample IDs of what it refers to", async (context) => {
  const importing = (type, id) => ({
    [`docs/resources/${type}.md`]: `## Import\n\n$ terraform import acme_${type}.a ${id}\n`,
  });
  const example = `resource "acme_site" "a" { code = "X9" }
resource "acme_thing" "a" {
  name  = "a"
  where = acme_site.a.id
  label = "\${acme_site.a.code}-1"
}`;
  const pages = [importing("site", "site:1"), importing("disk", "disk:1"), importing("thing", "/zones/z/things/a")];
  const files = Object.assign({ "examples/main.tf": example }, ...pages);
  const isValid = (config) =>
    [config.where, config.label, config.boot_disk_id, config.zone_id].join() === "site:1,X9-1,disk:1,/zones/z";
  const attributes = { where: text, label: text, boot_disk_id: text, zone_id: text };
  const { valid } = await check(context, files, attributes, isValid, { validateOnly: true });
  expect(valid).not.toEqual([]);
});

test("an attribute is looked up in the section of its block", () => {
  const page = argumentsOf(
    [
      "## Arguments Reference",
      "* `type` - (Required) Top.",
      "---",
      "A `rule` block supports the following:",
      "* `type` - (Optional) Of a [rule](https://example.com).",
      "### Nested Schema for `a.rule`",
      "Optional:",
      "- `type` (String) Deep.",
      "### Backup Options",
      "* `type` - Of a backup.",
      "## Attributes Reference",
      "* `size` - Exported.",
    ].join("\n\n"),
  );
  const texts = ["type", "rule.type", "a.rule.type", "backup.type", "size"].map(
    (path) => argumentAt(page, path.split("."))?.text,
  );
  expect(texts).toEqual(["Top.", "Of a rule.", "Deep.", "Of a backup.", undefined]);
});

test.for([
  ["Valid values are `a.b`, `c` or `d`. Defaults to `c`.", ["a.b", "c", "d"], ["c"]],
  ["The kind (one of: table, foreign_server).", ["table", "foreign_server"], []],
  ["Allowed values are: RS256 (default), RS384.", ["RS256", "RS384"], []],
  ["There are these kinds: SELECT, INSERT, and USAGE.", ["SELECT", "INSERT", "USAGE"], []],
  ["Possible values are between `4` and `100`. Defaults to 8.", [], ["8", "4"]],
  ["Must not be one of `a`, `b`. A size, e.g. `10Gi`.", [], ["10Gi"]],
])("%s", ([description, options, stated]) => {
  expect(valuesIn(description)).toMatchObject({ options, stated });
});
