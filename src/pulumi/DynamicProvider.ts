export interface DynamicConfig {
  get(key: string): string | undefined;
  /** Throws if the key is not set. */
  require(key: string): string;
}

/** Any `pulumi.dynamic.ResourceProvider` is one of these, so this package needs nothing of Pulumi's. */
export interface DynamicProvider<Inputs = object, Outputs = unknown> {
  configure?(request: { config: DynamicConfig }): Promise<void>;
  check?(
    olds: Inputs,
    news: Inputs,
  ): Promise<{ inputs?: unknown; failures?: readonly { property: string; reason: string }[] }>;
  diff?(
    id: string,
    olds: Outputs,
    news: Inputs,
  ): Promise<{ changes?: boolean; replaces?: readonly string[]; deleteBeforeReplace?: boolean }>;
  create(inputs: Inputs): Promise<{ id: string; outs?: unknown }>;
  read?(id: string, props?: Outputs): Promise<{ id?: string; props?: unknown; inputs?: unknown }>;
  update?(id: string, olds: Outputs, news: Inputs): Promise<{ outs?: unknown } | void>;
  delete?(id: string, props: Outputs): Promise<unknown>;
}
