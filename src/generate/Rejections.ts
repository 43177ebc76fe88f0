import { culpritsOf, isNotFound } from "../constraints/culpritsOf.ts";
import { mayRefer } from "../constraints/literals.ts";
import type { LocatedDiagnostic } from "../constraints/locateDiagnostic.ts";
import { roleOf } from "../constraints/roleOf.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { Coverage } from "./Coverage.ts";

const MAX_REJECTIONS = 100;
const NAME_WARNING = ", with {{unique}} in it; a literal name needs --disposable, since its object is destroyed";

interface Rejection {
  message: string;
  blamed?: SchemaPart;
  validator: boolean;
  count: number;
}

/** Keeps count of why configs were refused, to say what stands in the way. */
export class Rejections {
  readonly #root: SchemaPart;
  readonly #all = new Map<string, Rejection>();

  constructor(root: SchemaPart) {
    this.#root = root;
  }

  add(diagnostic: LocatedDiagnostic, validator: boolean): void {
    const blamed = this.#blamedBy(diagnostic);
    const key = `${validator} ${blamed?.path ?? diagnostic.text.replace(/".*?"|\d+/g, "").slice(0, 40)}`;
    const rejection = this.#all.get(key) ?? { message: diagnostic.whole, blamed, validator, count: 0 };
    rejection.count++;
    if (this.#all.size < MAX_REJECTIONS) this.#all.set(key, rejection);
  }

  /**
   * The rejection that blocks. One of validation has been got past once the backend has had its say, and one of an
   * attribute that may be left out blocks nothing. Among equals it is the commonest.
   */
  worst(type: string): Coverage["rejection"] {
    const isSpare = ({ blamed }: Rejection): boolean =>
      blamed !== undefined && !mayRefer(blamed) && blamed.chain.some((one) => one.isField && !isRequired(one));
    const weight = (one: Rejection): number => (one.validator ? 0 : 1e6) + one.count / (isSpare(one) ? 4 : 1);
    const [worst] = [...this.#all.values()].sort((a, b) => weight(b) - weight(a));
    if (!worst) return undefined;
    const [path, { backend, name }] = [worst.blamed?.path ?? "", this.#root.context];
    const hint = path ? `values: { ${JSON.stringify(path)}: <a valid value> }` : "examples: [<a valid config>]";
    // A fixed name is that of an object which may exist.
    const override = `types: { ${JSON.stringify(type)}: { ${hint} } }${backend && path === name ? NAME_WARNING : ""}`;
    return { message: worst.message, path, override };
  }

  #blamedBy(diagnostic: LocatedDiagnostic): SchemaPart | undefined {
    const { text, whole, subject, isPlaced } = diagnostic;
    const culprit = culpritsOf(diagnostic)[0]?.part.field;
    let blamed = isPlaced ? subject : (culprit ?? subject);
    if (!isPlaced && isNotFound(text) && (!blamed || blamed.path === this.#root.context.name)) {
      // What is missing is where the object would live, even if that is a default which the config does not set.
      const words = whole.toLowerCase().split(/\W+/);
      const homes = this.#root.members.filter((one) => one.isLeaf && !roleOf(one).naming && mayRefer(one));
      blamed = homes.find((one) => one !== blamed && one.name !== "path" && words.includes(one.name)) ?? blamed;
    }
    // An error that merely has the word "id" in it is no reason to tell the user to set that attribute.
    return blamed && !roleOf(blamed).reserved ? blamed : undefined;
  }
}
