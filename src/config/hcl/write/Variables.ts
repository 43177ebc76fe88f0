import { hclBlock, quote, type Assignment } from "../syntax.ts";
import { freeName } from "./freeName.ts";

const RESERVED = [
  "source",
  "version",
  "provider",
  "providers",
  "count",
  "for_each",
  "lifecycle",
  "depends_on",
  "locals",
];

/** The input variables of a configuration. All are sensitive. */
export class Variables {
  readonly #declared = new Map<string, { name: string; declaration: string }>();
  readonly #taken = new Set<string>();

  /** Their names, each of which the user sets as `TF_VAR_name`. */
  get names(): string[] {
    return [...this.#taken];
  }

  get declarations(): string[] {
    return [...this.#declared.values()].map(({ declaration }) => declaration);
  }

  /** Declares a variable once, and gives the expression for it. A `string` is converted where it is used. */
  use(wanted: string, type: "string" | "any", description?: string): string {
    if (!this.#declared.has(wanted)) {
      const base = wanted.replace(/[^\w]+/g, "_").replace(/^(?![a-z_])/i, "_");
      const name = freeName(RESERVED.includes(base) ? `${base}_value` : base, this.#taken);
      const described: Assignment[] = description ? [["description", quote(description)]] : [];
      const declaration = hclBlock(`variable "${name}"`, [...described, ["type", type], ["sensitive", "true"]]);
      this.#declared.set(wanted, { name, declaration });
    }
    return `var.${this.#declared.get(wanted)?.name}`;
  }
}
