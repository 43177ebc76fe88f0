import type { ResourceStep } from "../config/ResourceCase.ts";
import type { Dice } from "../constraints/Dice.ts";
import type { InputObject } from "../values/Input.ts";
import type { GeneratorOptions } from "./Generator.ts";

/** Applies the configs in order, with other steps between them. `thorough` adds each kind of step for certain. */
export function toSteps(
  configs: InputObject[],
  allowed: GeneratorOptions["steps"],
  dice: Dice,
  thorough: boolean,
): ResourceStep[] {
  const steps: ResourceStep[] = [];
  const sometimes = (probability: number): boolean => thorough || dice.chance(probability);
  const handover = allowed.handover && sometimes(0.5) ? dice.below(configs.length) : -1;
  configs.forEach((config, index) => {
    const createsFirst = allowed.createBeforeDestroy && index > 0 && dice.chance(0.15);
    steps.push(createsFirst ? { op: "apply", config, createBeforeDestroy: true } : { op: "apply", config });
    if (sometimes(0.1)) steps.push({ op: "refresh" });
    if (allowed.import && sometimes(index === 0 ? 0.3 : 0.1)) steps.push({ op: "import" });
    const hooks = thorough ? allowed.drift : allowed.drift.filter(() => dice.chance(0.3 / allowed.drift.length));
    steps.push(...hooks.map((hook): ResourceStep => ({ op: "drift", hook })));
    if (index === handover) steps.push({ op: "handover" });
    const isLast = index === configs.length - 1;
    if (isLast ? sometimes(0.1) : dice.chance(0.02)) steps.push({ op: "destroy" });
  });
  return steps;
}
