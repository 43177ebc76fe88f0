import type { Method, RequestOf, Target } from "../provider/Provider.ts";
import { schemaOf, type ProviderSchema } from "../values/Schema.ts";
import type { CallRecord } from "./CallRecord.ts";
import type { CallInfo } from "./MutationWatch.ts";
import type { Mutation, ShadowError } from "./ShadowError.ts";

/** The real side of something that has a twin, and the verdict on the two. */
export interface Twinned<T> {
  real: T;
  /** Ends the comparison. It closes neither the provider nor the provisioner. */
  close(): void;
  /** Throws before `close`. */
  errors(): ShadowError[];
  mutations(): Mutation[];
}

/** A real side, and a shadow that answers from the record of its calls and changes nothing. */
export interface Pair<T> extends Twinned<T> {
  shadow: T;
}

export function pairOf<T>(record: CallRecord, real: T, shadow: T): Pair<T> {
  return {
    real,
    shadow,
    close: () => record.close(),
    errors: () => record.errors(),
    mutations: () => record.mutations(),
  };
}

export function providerCall<M extends Method>(method: M, request: RequestOf<M>, schema?: ProviderSchema): CallInfo {
  const { type, address = "provider" } = request as Partial<Target>;
  return { method, address, type: schema && (type ? schemaOf(schema, type)?.block : schema.provider)?.type };
}
