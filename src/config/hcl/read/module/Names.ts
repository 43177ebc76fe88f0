import { Budget } from "../../../../hcl/evaluation/Budget.ts";
import { checkCall } from "../../../../hcl/functions/callFunction.ts";
import { addressOf } from "../../../../hcl/syntax/addressOf.ts";
import { parseTemplate, unusedName } from "../../../../hcl/syntax/parseTemplate.ts";
import { outsideSubset, SourceError } from "../../../../hcl/syntax/SourceError.ts";
import {
  literal,
  mapParts,
  referencesOf,
  textOfTerm,
  textTerm,
  withSteps,
  type CallTerm,
  type ReferenceTerm,
  type Term,
} from "../../../../hcl/syntax/Term.ts";
import { ValueError } from "../../../../values/ValueError.ts";
import { callFileFunction, FILE_FUNCTIONS, type FileAccess } from "./callFileFunction.ts";
import { fold, foldPart } from "./fold.ts";
import { printTerm } from "./printTerm.ts";
import { salvage } from "./salvage.ts";

/** Where an expression stands. */
export interface Site {
  file: string;
  /** What is declared around it, such as an iterator or `count.index`, each with its value if that is constant. */
  declared: ReadonlyMap<string, Term | undefined>;
  inTemplateFile?: boolean;
}

export function declare(site: Site, names: string[], value?: Term): Site {
  if (names.length === 0) return site;
  return { ...site, declared: new Map([...site.declared, ...names.map((name) => [name, value] as const)]) };
}

/** What the names of a module stand for. It puts in what is constant, and notes what nothing declares. */
export class Names {
  readonly budget = new Budget();
  /** By address, how the instances of each node are told apart. */
  readonly nodes = new Map<string, "count" | "for_each" | undefined>();
  /** By address, what is put in for variables, constant locals and the like. */
  readonly values = new Map<string, Term>([
    ...["module", "root", "cwd"].map((name) => [`path.${name}`, textTerm(".")] as const),
    ["terraform.workspace", textTerm("default")],
  ]);
  readonly unresolved = new Map<string, { reference: string; place: string }>();
  readonly #access: FileAccess;

  constructor(access: FileAccess) {
    this.#access = access;
  }

  get asExample(): boolean {
    return this.#access.confined;
  }

  /** Runs some work, which in an example is left out if it has a mistake. */
  salvage<T>(work: () => T): T | undefined {
    return salvage(this.asExample, work);
  }

  noteUnresolved(reference: string, { file }: Site, line: number): void {
    this.unresolved.set(`${reference} ${file}:${line}`, { reference, place: `${file}:${line}` });
  }

  /** The term with all that is constant folded. Throws `ValueError`. */
  resolve(term: Term, site: Site): Term {
    return fold(this.#resolve(term, site), this.budget);
  }

  #resolve(written: Term, site: Site): Term {
    if (written.kind === "literal") return written;
    this.budget.spend(1);
    const term = mapParts(written, (part, names) => foldPart(this.#resolve(part, declare(site, names)), this.budget));
    if (term.kind === "reference") return this.#reference(term, site);
    if (term.kind !== "call") return term;
    if (FILE_FUNCTIONS.has(term.name)) return this.#readFile(term, site);
    checkCall(term);
    return term;
  }

  #reference(term: ReferenceTerm, site: Site): Term {
    const { name, steps, line } = term;
    if (site.declared.has(name)) return withSteps(site.declared.get(name) ?? { ...term, steps: [] }, steps);
    const [address, rest] = addressOf(term) ?? [name, steps];
    const value = this.values.get(address);
    if (value) return withSteps(value, rest);
    if (!this.nodes.has(address)) {
      if (!site.declared.has(address)) this.noteUnresolved(address, site, line);
      return term;
    }
    const [[first], repetition] = [rest, this.nodes.get(address)];
    if (first?.kind === "attribute" && repetition)
      throw new SourceError(`${address} has ${repetition}, so an instance in brackets must follow its name`, line);
    if (first?.kind === "index" && !repetition && name !== "local")
      throw new SourceError(`${address} has neither count nor for_each, so it takes no index`, line);
    return term;
  }

  #readFile(call: CallTerm, site: Site): Term {
    const { name, operands, spread, line } = call;
    const [first, variables] = operands;
    const isTemplate = name === "templatefile";
    if (!first || spread || operands.length !== (isTemplate ? 2 : 1))
      throw new SourceError(`${name} takes a path${isTemplate ? " and an object of variables" : ""}`, line);
    if (isTemplate && site.inTemplateFile) throw new SourceError(outsideSubset("templatefile in a template"), line);
    const path = textOfTerm(first);
    if (path === undefined && !this.#access.confined)
      throw new SourceError(outsideSubset(`${name} of a path that is not a constant string`), line);
    const text = path === undefined ? undefined : callFileFunction(name, path, this.#access, line);
    if (text === undefined) {
      this.noteUnresolved(`${name}(${printTerm(first)})`, site, line);
      return call;
    }
    const content = textTerm(text);
    this.budget.visit({ $type: "string", $value: text });
    if (!variables) return content;
    try {
      return this.#render(text, variables, line, site);
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      throw new ValueError(`templatefile: ${path}:${error.line}: ${error.problem}`);
    }
  }

  /** `[for vars in [VARIABLES] : TEMPLATE][0]`, in which the template cannot see or hide any other name. */
  #render(text: string, variables: Term, line: number, { file }: Site): Term {
    const [template, holder] = [parseTemplate(text), unusedName("vars", text)];
    const member = (name: string): Term => ({
      kind: "reference",
      name: holder,
      steps: [{ kind: "attribute", name }],
      line,
    });
    const declared = new Map(referencesOf(template).map(({ name }) => [name, member(name)]));
    const result = foldPart(this.#resolve(template, { file, declared, inTemplateFile: true }), this.budget);
    const once: Term = { kind: "for", names: [holder], collection: { kind: "tuple", operands: [variables] }, result };
    return withSteps(once, [{ kind: "index", key: literal({ $type: "number", $value: 0 }) }]);
  }
}
