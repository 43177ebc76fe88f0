import { checkProvider, formatHtml, formatReport, Rejection } from "tfshadow";
import { expect, test } from "vitest";
import { configurable, noteCase } from "./support.ts";

const SECRET = "hunter?>two";
const SCHEMA = { attributes: { extra: { type: "dynamic", optional: true } } };

/** What a report makes of a provider's error, given these settings. */
async function shown(extra, message, env?) {
  const { provider } = configurable(SCHEMA, { read: () => Promise.reject(new Rejection(message)) });
  const report = await checkProvider({ provider, providerConfig: { extra }, env, cases: [noteCase("a")] });
  expect(formatReport(report) + formatHtml(report) + JSON.stringify(report)).not.toContain("hunter");
  return report.findings[0].output;
}

test.for([
  { Authorization: `Bearer ${SECRET}` },
  [`Authorization: token ${SECRET}`],
  `Basic ${btoa(`me:${SECRET}`)}`,
  `postgres://me:${encodeURIComponent(SECRET)}@db/app`,
  `me:${SECRET}@tcp(db:3306)/app`,
  `host=db password='${SECRET}' dbname=app`,
  `Server=db;Pwd=${SECRET};`,
  `https://db/v1?a=b&access_token=${encodeURIComponent(SECRET)}`,
  JSON.stringify({ auth: { clientSecret: SECRET } }).replace(">", "\\u003e"),
  JSON.stringify({ dsn: `user=me password=${SECRET}` }),
  btoa(`users:\n- user:\n    token: ${SECRET}\n`),
])("a credential is hidden when it is shown apart from the setting %j", async (setting) => {
  expect(await shown(setting, `${SECRET} is wrong for app on db`)).toBe("(sensitive) is wrong for app on db");
});

test("a password that is a plain word is hidden, unless the setting uses that word too", async () => {
  const settings = ["Bearer hunterhunt", "postgres://me:postgres@db"];
  expect(await shown(settings, "postgres refuses hunterhunt")).toBe("postgres refuses (sensitive)");
});

test("a password is hidden whole, though it has signs that end one elsewhere", async () => {
  const settings = ["host=db password=hunter&a,b;c port=1", "Server=db;Pwd=hunter two&c;"];
  expect(await shown(settings, "hunter&a,b;c or hunter two&c")).toBe("(sensitive) or (sensitive)");
});

test("huge settings and errors are no obstacle", async () => {
  const settings = ["key=".repeat(20_000), "a:".repeat(100_000), "A".repeat(6_000_000), SECRET];
  expect(await shown(settings, `${SECRET} ${"B".repeat(6_000_000)}`)).toMatch(/^\(sensitive\) B+$/);
});

test("a part that looks drawn at random is hidden, but no word beside it", async () => {
  const settings = ["https://hooks.test/services/T0a1B2c3D4e5F6g7H8", '{"type":"service_account","n":"a1b2c3d4"}'];
  expect(await shown(settings, "services: T0a1B2c3D4e5F6g7H8 service_account a1b2c3d4")).toBe(
    "services: (sensitive) service_account (sensitive)",
  );
});

test("a user and a password are hidden together, however plain each is", async () => {
  const message = `admin may not: Basic ${btoa("admin:secret")}`;
  const expected = "admin may not: Basic (sensitive)";
  expect(await shown({ username: "admin", password: "secret" }, message)).toBe(expected);
  expect(await shown(null, message, { API_USER: "admin", API_PASSWORD: "secret" })).toBe(expected);
});

test.for([
  ["plain", (text) => btoa(text)],
  ["for a URL", (text) => Buffer.from(text).toString("base64url")],
  ["in a query", (text) => encodeURIComponent(btoa(text))],
  ["after other letters", (text) => `x${btoa(text)}`],
  ["in lines", (text) => btoa("-".repeat(42) + text).replace(/.{64}(?=.)/g, "$&\n")],
  ["twice", (text) => btoa(JSON.stringify({ auth: btoa(text) }))],
])("base64 that holds a secret anywhere is hidden, and no other: %s", async ([, encode]) => {
  const other = btoa("nothing of interest");
  const encoded = ["", "a", "ab"].map((start) => encode(`${start}${SECRET}, and more`));
  expect(await shown(SECRET, `${encoded.join(", ")}, ${other}`)).toBe("(sensitive), ".repeat(3) + other);
});
