import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { forwardCalls, invoke } from "../provider/forwardCalls.ts";
import {
  errorsIn,
  type Method,
  type Provider,
  type Reply,
  type ReplyOf,
  type RequestOf,
} from "../provider/Provider.ts";
import { copy } from "../values/copy.ts";
import { equal } from "../values/equal.ts";
import { formatPath, type Path } from "../values/Path.ts";
import type { ProviderSchema } from "../values/Schema.ts";
import { MutationWatch } from "./MutationWatch.ts";
import { providerCall, type Twinned } from "./Pair.ts";
import { fieldDifferences, type FieldDifference, type ShadowError } from "./ShadowError.ts";

const READS = new Set<Method>(["refresh", "import", "read"]);

/** Both results, or the first one's error. Neither call is left in flight. */
async function both<T>(first: Promise<T>, second: Promise<T>): Promise<[T, T]> {
  await Promise.allSettled([first, second]);
  return [await first, await second];
}

/** What a user could see of a reply: not its private bytes, nor the order or wording of its errors. */
function visible(reply: Reply): object {
  if (errorsIn(reply.diagnostics).length > 0) return { failed: true };
  const { planned, state, identity, requiresReplace, objects } = reply as Partial<
    ReplyOf<"diff"> & ReplyOf<"refresh"> & ReplyOf<"import">
  >;
  const replace = requiresReplace && [...new Set(requiresReplace.map(formatPath))].sort();
  return { planned, state: state ?? objects?.[0]?.state, identity, requiresReplace: replace };
}

/** True if two differences concern one attribute. */
function overlap(a: FieldDifference, b: FieldDifference): boolean {
  return a.field === b.field && (a.path.length === 0 || b.path.length === 0 || a.path[0] === b.path[0]);
}

/**
 * A provider whose every call but `apply` is also put to a second instance of the same build, before the real side
 * goes on. Where they differ both are asked again, and what one of them then changes by itself, as a clock does, is
 * masked and passed to `onMask`.
 */
export function liveTwin(
  provider: Provider,
  twin: Provider,
  schema: ProviderSchema,
  onMask: (path: Path) => void = () => {},
): Twinned<Provider> {
  const watch = provider.isolated ? undefined : new MutationWatch();
  const errors: ShadowError[] = [];
  let closed = false;

  async function call<M extends Method>(method: M, request: RequestOf<M>): Promise<ReplyOf<M>> {
    const info = providerCall(method, request, schema);
    const ask = async (side: Provider): Promise<ReplyOf<M>> =>
      watch
        ? copy(await watch.call(info, copy(request), (own) => invoke(side, method, own)))
        : invoke(side, method, request);
    const compare = (a: Reply, b: Reply): FieldDifference[] => fieldDifferences(visible(a), visible(b), info.type);

    if (method === "apply") return ask(provider);
    // A read may write a file as it goes, so the sides take turns.
    const [real, shadow] = READS.has(method)
      ? [await ask(provider), await ask(twin)]
      : await both(ask(provider), ask(twin));
    const found = equal(real, shadow) ? [] : compare(real, shadow);
    if (found.length === 0) return real;

    const varying = [...compare(real, await ask(provider)), ...compare(shadow, await ask(twin))];
    const refusal = formatDiagnostics(errorsIn([...real.diagnostics, ...shadow.diagnostics]));
    for (const one of found.filter(({ field }) => !refusal || field === "failed")) {
      if (varying.some((other) => overlap(one, other))) onMask(one.path);
      else {
        const message = refusal
          ? `only one side failed in ${method}: ${refusal}`
          : `the sides' ${method} gave another ${one.field}`;
        errors.push({ method, address: info.address, message, ...one });
      }
    }
    return real;
  }

  return {
    real: {
      ...forwardCalls(call),
      schema: () => provider.schema(),
      stop: async () => void (await Promise.all([provider.stop(), twin.stop()])),
      close: async () => void (await Promise.all([provider.close(), twin.close()])),
    },
    close: () => void (closed = true),
    errors() {
      if (!closed) throw new Error("shadow errors can be read only after close");
      return [...errors];
    },
    mutations: () => watch?.mutations() ?? [],
  };
}
