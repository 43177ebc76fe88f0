import { Budget } from "../schedule/Budget.ts";
import { Rota } from "../schedule/Rota.ts";
import type { Turn } from "../schedule/Turn.ts";
import type { Testbed } from "./Testbed.ts";

/**
 * Does a job for each of some types, in turns, and keeps them all to a budget of `seconds`. The first error ends them all.
 * A job starts in its first turn.
 */
export async function inTurns<T>(
  { harness, workers, backend, options }: Testbed,
  types: string[],
  seconds: number | undefined,
  job: (turn: Turn, type: string) => Promise<T>,
): Promise<T[]> {
  const { limits } = harness;
  const budget = new Budget(seconds, limits.unbudgetedSince);
  // Types of one backend may get in each other's way, and one type alone keeps its workers busy enough.
  const rota = new Rota({ budget, workers, atOnce: backend ? 1 : workers.size, rounds: !options.validateOnly });
  const errors: unknown[] = [];
  async function attempt(turn: Turn, index: number): Promise<T | undefined> {
    try {
      await turn.take();
      return errors.length > 0 ? undefined : await job(turn, types[index]!);
    } catch (error) {
      errors.push(error);
      return void harness.interrupt();
    } finally {
      turn.leave();
    }
  }
  limits.budget = budget.isLimited ? budget : undefined;
  const results = await Promise.all(types.map(() => rota.join()).map(attempt));
  [limits.budget, limits.unbudgetedSince] = [undefined, performance.now()];
  if (errors.length > 0) throw errors[0];
  return results as T[];
}
