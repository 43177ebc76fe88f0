import { UnmatchedCall } from "../../shadow/CallRecord.ts";
import type { ShadowError } from "../../shadow/ShadowError.ts";
import type { Problem } from "../../stack/Problem.ts";
import type { StackWalk } from "../../stack/StackWalk.ts";
import { toStateData } from "../../stack/State.ts";
import { formatInstance, parseKey } from "../../stack/stateKey.ts";
import { equal } from "../../values/equal.ts";

export type StackCommand = (walk: StackWalk) => Promise<Problem[]>;

/** How a command left one side, each part by address. */
export type Trace = Record<"state" | "diff" | "faults", Record<string, unknown>>;

/** Runs a command, and notes what the other side must also come to. */
export async function traced(command: StackCommand, walk: StackWalk): Promise<{ problems: Problem[]; trace: Trace }> {
  const problems = await command(walk);
  const [state, faults]: [Trace["state"], Record<string, string[]>] = [{}, {}];
  for (const [path, { resources, outputs }] of Object.entries(toStateData(walk.deployment.state))) {
    const module = path === "root" ? "" : path;
    for (const [key, resource] of Object.entries(resources)) state[formatInstance(module, parseKey(key))] = resource;
    for (const [name, value] of Object.entries(outputs))
      state[formatInstance(module, { type: "output", name })] = value;
  }
  for (const { address, fault, ofCandidate } of problems) if (!ofCandidate) (faults[address] ??= []).push(fault.rule);
  return { problems, trace: { state, diff: walk.diff, faults } };
}

/** Runs the real side's commands on the shadow, and gives the places where the first one that ends otherwise does. */
export async function replayWalk(
  shadow: StackWalk,
  done: { command: StackCommand; trace: Trace }[],
): Promise<ShadowError[]> {
  try {
    for (const { command, trace: real } of done) {
      const { trace } = await traced(command, shadow);
      const errors = (["diff", "state", "faults"] as const).flatMap((field) =>
        Object.keys({ ...real[field], ...trace[field] })
          .filter((address) => !equal(real[field][address], trace[field][address]))
          .map((address) => ({
            method: "walk",
            address,
            field,
            path: [],
            message: `the walks ended with another ${field}`,
          })),
      );
      if (errors.length > 0) return errors;
    }
  } catch (error) {
    // The record has made a shadow error of it.
    if (!(error instanceof UnmatchedCall)) throw error;
  }
  return [];
}
