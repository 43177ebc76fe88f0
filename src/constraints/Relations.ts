import type { InputObject } from "../values/Input.ts";
import type { LocatedDiagnostic } from "./locateDiagnostic.ts";
import type { ConfigPlace } from "./places.ts";
import { Agreement, agreementsIn, readAgreement } from "./relations/Agreement.ts";
import { Group, readGroup } from "./relations/Group.ts";
import { keyRules } from "./relations/keyRules.ts";
import { readConditions } from "./relations/readConditions.ts";
import { readOrder } from "./relations/readOrder.ts";
import { readPointer } from "./relations/readPointer.ts";
import type { Rule } from "./relations/Rule.ts";
import type { SchemaPart } from "./SchemaPart.ts";

const MAX_RULES = 500;

/** The rules that tie attributes of one type to each other. */
export class Relations {
  readonly #root: SchemaPart;
  readonly #rules = new Map<string, Rule>();
  /** Values that are equal in an example, perhaps by chance. They become a rule if parting them is refused. */
  readonly #suspected = new Map<string, Agreement>();
  readonly #disproved = new Set<string>();

  constructor(root: SchemaPart) {
    this.#root = root;
  }

  /** True if the diagnostic states a rule, new or not, that the config breaks. Like words are used of other matters. */
  learn(diagnostic: LocatedDiagnostic, config: InputObject): boolean {
    const isBroken = (rule: Rule): boolean => rule.settle(config, []) !== config;
    const single = [readAgreement(diagnostic), readOrder(diagnostic), readGroup(diagnostic, config)];
    const readings = [
      readConditions(diagnostic),
      readPointer(diagnostic),
      ...single.map((rule) => (rule ? [rule] : [])),
    ];
    const stated = readings.find((rules) => rules.some(isBroken)) ?? [];
    for (const rule of stated) this.#add(rule);
    return stated.length > 0;
  }

  /** Takes the rules that a config to start from suggests. */
  noteExample(config: InputObject): void {
    for (const rule of keyRules(this.#root, config)) this.#add(rule);
    for (const agreement of agreementsIn(this.#root, config)) {
      if (this.#disproved.has(agreement.key) || this.#rules.has(agreement.key)) continue;
      if (agreement.isClose) this.#add(agreement);
      else this.#suspected.set(agreement.key, agreement);
    }
    this.#drop(config);
  }

  /** Notes a config that was applied, which no true rule can forbid. */
  noteApplied(config: InputObject): void {
    this.#drop(config);
  }

  /** True if the config parts values that an example has equal, and the diagnostic may be about that. */
  suspect({ subject }: LocatedDiagnostic, config: InputObject): boolean {
    const broken = [...this.#suspected.values()].filter(
      (one) => one.isBrokenBy(config) && one.parts.some((part) => subject?.holds(part) ?? true),
    );
    for (const agreement of broken) this.#add(agreement);
    return broken.length > 0;
  }

  /** The parts that can stand in for this one. */
  alternatives(part: SchemaPart): SchemaPart[] {
    const groups = this.#groups.filter(({ kind, parts }) => kind === "atLeastOne" && parts.includes(part));
    return groups.flatMap(({ parts }) => parts.filter((other) => other !== part));
  }

  /** The parts that cannot be set beside this one, or beside a block around it. */
  rivals(part: SchemaPart): SchemaPart[] {
    const groups = this.#groups.filter(({ kind }) => kind === "atMostOne" || kind === "exactlyOne");
    return groups.flatMap(({ parts }) =>
      parts.some((one) => one.holds(part)) ? parts.filter((one) => !one.holds(part)) : [],
    );
  }

  /** The config changed so that it keeps every rule. What is at the places in `keep` stays, or stays absent, if it can. */
  settle(config: InputObject, keep: ConfigPlace[] = []): InputObject {
    let result = config;
    for (let pass = 0; pass < 3; pass++) {
      const before = result;
      for (const rule of this.#rules.values()) result = rule.settle(result, keep);
      if (result === before) break;
    }
    return result;
  }

  get #groups(): Group[] {
    return [...this.#rules.values()].filter((rule) => rule instanceof Group);
  }

  #add(rule: Rule): void {
    this.#suspected.delete(rule.key);
    if (this.#rules.size < MAX_RULES) this.#rules.set(rule.key, rule);
  }

  #drop(config: InputObject): void {
    for (const rule of [...this.#suspected.values(), ...this.#rules.values()]) {
      if (!(rule instanceof Agreement) || !rule.isBrokenBy(config)) continue;
      this.#disproved.add(rule.key);
      this.#suspected.delete(rule.key);
      this.#rules.delete(rule.key);
    }
  }
}
