import type { CallSubject, Handler, Interceptor } from "../provider/Call.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { errorsIn, type Reply } from "../provider/Reply.ts";
import { equal } from "../values/equal.ts";
import type { Path } from "../values/Path.ts";
import { fieldDifferences, placeOfCall, type FieldDifference, type ShadowError } from "./ShadowError.ts";

export interface TwinListener {
  onError(error: ShadowError): void;
  /** Takes a place that varies by itself, and so is not compared. */
  onMask(subject: CallSubject, path: Path): void;
}

/** Both results, or the first one's error. Neither call is left in flight. */
async function both<T>(first: Promise<T>, second: Promise<T>): Promise<[T, T]> {
  await Promise.allSettled([first, second]);
  return [await first, await second];
}

/** True if two differences concern one attribute. */
function overlap(a: FieldDifference, b: FieldDifference): boolean {
  return a.field === b.field && (a.path.length === 0 || b.path.length === 0 || a.path[0] === b.path[0]);
}

/**
 * Also puts each call that changes nothing to a second instance of the same build, before the real side goes on. Where
 * they differ both are asked again, and what one of them then changes by itself, as a clock does, is masked.
 */
export function liveTwin(twin: Handler, { onError, onMask }: TwinListener): Interceptor {
  return async (call, next) => {
    const { method, row, block } = call;
    if (call.change) return next(call);
    const [real, shadow] = row.reads ? [await next(call), await twin(call)] : await both(next(call), twin(call));
    // No user sees the order or the wording of errors as another answer.
    const visible = (reply: Reply): object =>
      errorsIn(reply.diagnostics).length > 0 ? { failed: true } : (row.visible?.(reply) ?? {});
    const compare = (a: Reply, b: Reply): FieldDifference[] => fieldDifferences(visible(a), visible(b), block?.type);
    const found = equal(real, shadow) ? [] : compare(real, shadow);
    if (found.length === 0) return real;

    const varying = [...compare(real, await next(call)), ...compare(shadow, await twin(call))];
    const refusal = formatDiagnostics(errorsIn([...real.diagnostics, ...shadow.diagnostics]));
    for (const one of found.filter(({ field }) => !refusal || field === "failed")) {
      const message = refusal
        ? `only one side failed in ${method}: ${refusal}`
        : `the sides' ${method} gave another ${one.field}`;
      if (varying.some((other) => overlap(one, other))) onMask(call, one.path);
      else onError({ ...placeOfCall(call), message, ...one });
    }
    return real;
  };
}
