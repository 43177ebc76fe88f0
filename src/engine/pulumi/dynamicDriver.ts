import { stepInputs } from "../../config/Case.ts";
import { expandUnique } from "../../config/unique.ts";
import { sampler } from "../../constraints/sampler.ts";
import type { Interceptor } from "../../provider/Call.ts";
import { defineBlock } from "../../provider/defineBlock.ts";
import { dynamicKeeper } from "../../pulumi/dynamicKeeper.ts";
import { DynamicWalk } from "../../pulumi/DynamicWalk.ts";
import { fromStruct } from "../../pulumi/struct.ts";
import { mutationFaults } from "../../rules/twinFaults.ts";
import type { Harness } from "../../runtime/Harness.ts";
import { leavesOf, mapLeaves, type Input } from "../../values/Input.ts";
import { formatPath, type PathStep } from "../../values/Path.ts";
import type { Driver } from "../Testbed.ts";
import { toFinding } from "../toFinding.ts";
import type { Settled } from "./DynamicOptions.ts";

const SECRET_NAME = /secret|passw|token|credential|(private|api|access)_?key/i;
const SAMPLES = 30;

/** The texts under names that sound like secrets. */
function suspects(data: Input): string[] {
  const found: string[] = [];
  mapLeaves(data, (leaf, path) =>
    typeof leaf === "string" && path.some((step) => SECRET_NAME.test(String(step))) ? found.push(leaf) : 0,
  );
  return found;
}

const quoted = (step: PathStep, index: number): PathStep =>
  index > 0 && typeof step === "string" && !/^[a-z_]\w*$/i.test(step) ? { key: step } : step;

/** Runs cases as Pulumi's engine would. There is no schema, so the user and their names say which values are secrets. */
export function dynamicDriver(
  { secrets: run }: Harness,
  { name: type, secrets: names = [], remote = false, inputs, seed }: Settled,
): Driver {
  const sensitive = { type: "dynamic", optional: true, sensitive: true } as const;
  const block = defineBlock({ attributes: Object.fromEntries(names.map((name) => [name, sensitive])) });
  // A generated value is no secret. One that keeps coming back was put into the arbitrary by the user.
  const draw = sampler(seed);
  const drawn = Array.from({ length: SAMPLES }, () => suspects(fromStruct(draw(inputs)) as Input)).flat();
  for (const [index, text] of drawn.entries()) if (drawn.indexOf(text) < index) run.add(text);

  return {
    ...dynamicKeeper,
    alwaysFresh: true,
    collides: () => false,
    facts: () => ({ type, block }),
    walker: ({ focus = "" }, setting) => new DynamicWalk(setting, { type, address: focus, block }, remote),
    secure(sequence, prefix, secrets) {
      const configs = stepInputs(sequence).map(([, config]) => expandUnique(config, prefix));
      const given = new Set(configs.flatMap(leavesOf));
      for (const config of configs) secrets.addSensitive(block, config);
      const learn: Interceptor = async (call, next) => {
        const reply = await next(call);
        for (const text of suspects((call.row.value?.(reply) ?? null) as Input))
          if (!given.has(text)) secrets.add(text);
        return reply;
      };
      return [learn];
    },
    // Pulumi keeps what check does to its new inputs, and gives every call arguments of its own.
    mutationFaults: (mutations) =>
      mutationFaults(mutations.filter(({ method, field }) => method !== "check" || field !== "news")).map((one) => ({
        ...one,
        severity: "warning",
      })),
    // A map cannot be told from an object, so findings are told apart by the outermost name.
    toFinding(found, ...rest) {
      const paths = [...new Set(found.violations.map(({ path }) => formatPath(path.slice(0, 1))))].filter(Boolean);
      const violations = found.violations.map((one) => ({ ...one, path: one.path.map(quoted) }));
      return { ...toFinding({ ...found, violations }, ...rest), path: paths[0] ?? "", paths };
    },
  };
}
