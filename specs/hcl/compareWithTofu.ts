// Reads and evaluates expressions, and has OpenTofu plan and apply the same as outputs.
import assert from "node:assert";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { evaluate } from "../../src/config/evaluate.ts";
import { readHcl } from "../../src/config/hcl/read/readHcl.ts";
import { linksIn } from "../../src/config/linksIn.ts";
import { inferType, typedToInput } from "../../src/hcl/evaluation/typed.ts";
import { convert } from "../../src/values/convert.ts";
import { equal } from "../../src/values/equal.ts";
import { escapeKey } from "../../src/values/escapeKey.ts";
import { mapObject } from "../../src/values/mapObject.ts";
import { parseJson } from "../../src/values/parseJson.ts";
import { UsageError } from "../../src/values/UsageError.ts";
import { hasUnknown, isObject, isTyped, isUnknown, unknown } from "../../src/values/Value.ts";
import { DECLARATIONS, VARIABLES } from "./expressions.ts";

const PREFIX = "tfs4abc123";
const FAILED = "failed";

function bindingsOf(configuration, phase) {
  const bindings = { prefix: PREFIX, variable: (name) => VARIABLES[name], node };
  function node(address) {
    const { config, count, forEach } = configuration[address];
    if (address.startsWith("local.")) return inferType(evaluate(config, bindings));
    const instance = (own) => {
      const given = evaluate(config.input, { ...bindings, ...own });
      // An input holds a null without its type, which in a real resource the schema gives.
      const input = inferType(isObject(given) ? { ...given, nothing: { $type: "string", $value: null } } : given);
      return { input, output: phase === "plan" ? { ...input, $value: unknown() } : input };
    };
    const type = ["object", { input: "dynamic", output: "dynamic" }];
    if (count)
      return { $type: ["list", type], $value: Array.from({ length: count }, (_, index) => instance({ index })) };
    if (!forEach) return { $type: type, $value: instance({}) };
    return { $type: ["map", type], $value: mapObject(forEach, (value, key) => instance({ each: { key, value } })) };
  }
  return bindings;
}

async function orFailed(work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return FAILED;
  }
}

/** Our values at plan and at apply, and the `$hcl` that the reader made of the whole expression, if it made one. */
async function ours(expression) {
  const text = `${DECLARATIONS}\noutput "it" {\n value = [${expression}]\n}`;
  const read = await orFailed(() => readHcl([{ name: "main.tf", text }], { directory: "." }));
  if (read === FAILED) return { plan: FAILED, apply: FAILED };
  const { value } = read.configuration["output.it"].config;
  linksIn(value);
  const at = (phase) => orFailed(() => typedToInput(inferType(evaluate(value, bindingsOf(read.configuration, phase)))));
  const plan = await at("plan");
  // Core evaluates again only what its plan left unknown. To a stored text, every variable is a string.
  const apply = hasUnknown(plan) ? await at("apply") : plan;
  return { plan, apply, rewritten: value[0]?.$hcl?.replaceAll("var.given_list", "jsonencode($&)") };
}

function withoutTypes(value) {
  if (isTyped(value)) return withoutTypes(value.$value);
  if (Array.isArray(value)) return value.map(withoutTypes);
  return isObject(value) ? mapObject(value, withoutTypes) : value;
}

function withUnknowns(after, unknowns) {
  if (unknowns === true) return unknown();
  if (Array.isArray(unknowns)) return unknowns.map((inner, index) => withUnknowns(after[index], inner));
  return unknowns ? { ...after, ...mapObject(unknowns, (inner, key) => withUnknowns(after[key], inner)) } : after;
}

/** OpenTofu's values at plan, where it shows no types, and at apply. Each file holds one output. */
function theirs(tofu, expressions) {
  const cwd = mkdtempSync(join(tmpdir(), "tfshadow-hcl-"));
  const variables = Object.entries(VARIABLES).map(([name, value]) => [`TF_VAR_${name}`, value]);
  const env = { HOME: cwd, CHECKPOINT_DISABLE: "1", ...Object.fromEntries(variables) };
  const run = (...flags) => spawnSync(tofu, flags, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28 }).stdout;
  const write = (name, text) => writeFileSync(join(cwd, `${name}.tf`), text.replaceAll("{{unique}}", PREFIX));
  const failuresOf = (...flags) =>
    run(...flags)
      .split("\n")
      .filter((line) => line.includes('"@level":"error"'))
      .map((line) => JSON.parse(line).diagnostic)
      .map(({ range, summary }) => /^(e\d+)\.tf$/.exec(range?.filename)?.[1] ?? assert.fail(summary));
  try {
    write("main", DECLARATIONS);
    for (const [index, one] of expressions.entries())
      write(`e${index}`, `output "e${index}" {\n value = [${one}]\n}\n`);
    run("init", `-plugin-dir=${cwd}`);
    // Mistakes of syntax, of validation and of the plan each stop the run.
    for (let failed; (failed = failuresOf("plan", "-json", "-out=plan")).length > 0;)
      for (const name of failed) rmSync(join(cwd, `${name}.tf`), { force: true });
    const planned = parseJson(run("show", "-json", "plan"), escapeKey).output_changes;
    const failed = failuresOf("apply", "-json", "plan");
    const { outputs } = parseJson(readFileSync(join(cwd, "terraform.tfstate"), "utf8"), escapeKey);
    return expressions.map((_, index) => {
      const [change, output] = [planned[`e${index}`], outputs[`e${index}`]];
      if (!change) return { plan: FAILED, apply: FAILED };
      const plan = withUnknowns(change.after, change.after_unknown);
      if (failed.includes(`e${index}`)) return { plan, apply: FAILED };
      return { plan, apply: typedToInput({ $type: output.type, $value: convert(output.type, output.value, "plan") }) };
    });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** True if `own` says what `other` says, or leaves parts of it unknown. */
function allows(own, other) {
  if (isUnknown(own) || equal(own, other)) return true;
  if (typeof own !== "object" || typeof other !== "object" || !own || !other) return false;
  return (
    equal(Object.keys(own).sort(), Object.keys(other).sort()) &&
    Object.keys(own).every((key) => allows(own[key], other[key]))
  );
}

function verdictOf(own, other) {
  if (!equal(own.apply, other.apply)) return "differs";
  const plan = withoutTypes(own.plan);
  if (!equal(plan, other.plan)) {
    if (allows(plan, other.plan) || other.plan === FAILED) return "known later";
    return allows(other.plan, plan) || plan === FAILED ? "known sooner" : "differs";
  }
  if (own.apply === FAILED) return "same error";
  return equal(plan, withoutTypes(own.apply)) ? "same value" : "same unknowns, then value";
}

/**
 * A verdict for each expression. `known later` and `known sooner` agree at apply, and differ in how much the plan
 * shows. OpenTofu must also give the same for the text that the reader stores.
 */
export async function compareWithTofu(tofu, expressions) {
  const results = [];
  for (const expression of expressions) results.push({ expression, own: await ours(expression) });
  const stored = results.filter(({ own }) => own.rewritten && own.apply !== FAILED);
  const answers = theirs(tofu, [...expressions, ...stored.map(({ own }) => own.rewritten)]);
  for (const [index, result] of stored.entries()) result.stored = answers[expressions.length + index];
  return results.map((result, index) => {
    const isStoredAlike = !result.stored || equal(result.stored.apply, result.own.apply);
    return {
      ...result,
      tofu: answers[index],
      verdict: isStoredAlike ? verdictOf(result.own, answers[index]) : "differs",
    };
  });
}
