import { hclBlock, quote } from "../../config/hcl/syntax.ts";

const RESERVED = /^(source|version|providers?|count|for_each|lifecycle|depends_on|locals)$/;

/** The input variables of a reproduction: secrets, and values that came from elsewhere. */
export class Variables {
  readonly #declared = new Map<string, { name: string; declaration: string }>();

  /** Their names, each of which the user sets as `TF_VAR_name`. */
  get names(): string[] {
    return [...this.#declared.values()].map(({ name }) => name);
  }

  get declarations(): string[] {
    return [...this.#declared.values()].map(({ declaration }) => declaration);
  }

  /** Declares a variable once, and gives the expression for it. A `string` is converted where it is used. */
  use(wanted: string, type: "string" | "any", description?: string): string {
    if (!this.#declared.has(wanted)) {
      const base = wanted.replace(/[^\w]+/g, "_").replace(/^(?![a-z_])/i, "_");
      let name = RESERVED.test(base) ? `${base}_value` : base;
      for (let count = 2; this.names.includes(name); count++) name = `${base}_${count}`;
      const declaration = hclBlock(`variable "${name}"`, [
        ...(description ? [["description", quote(description)] as [string, string]] : []),
        ["type", type],
        ["sensitive", "true"],
      ]);
      this.#declared.set(wanted, { name, declaration });
    }
    return `var.${this.#declared.get(wanted)?.name}`;
  }
}
