import type { Configuration } from "../config/Configuration.ts";

/** One module, or one code block of a page, as it is written. It may refer to what it does not declare. */
export interface Example {
  configuration: Configuration;
  /** The file and line at which it starts. */
  place: string;
  /** The type that its page or folder is about, if that is one. */
  about?: string;
}

/** What a provider's repository says about its types. */
export interface Manual {
  /** In an order that does not depend on the machine. */
  examples: Example[];
  /** By type, the Markdown of its page. */
  pages: Map<string, string>;
  /** By resource type, the sample ID with which the docs import one, such as `default/example`. */
  importIds: Map<string, string>;
}

/** The manual for a provider with these types, if there is one. */
export type ManualFor = (types: string[]) => Promise<Manual | undefined>;
