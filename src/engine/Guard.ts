import type { Case } from "../config/Case.ts";
import type { Configuration } from "../config/Configuration.ts";
import { linksIn } from "../config/linksIn.ts";
import { nameOf } from "../config/NodeName.ts";
import { UNIQUE } from "../config/unique.ts";
import { Inquiry } from "../constraints/ownership/Inquiry.ts";
import { isFitting } from "../constraints/ownership/isFitting.ts";
import { judgeOwnership, type Claim } from "../constraints/ownership/judgeOwnership.ts";
import { attributeKeys, documentKeys, formatKey, keysWhere, textAt, type Key } from "../constraints/ownership/Key.ts";
import { nounsOf, ownName } from "../constraints/ownership/ownName.ts";
import { isAmount, isDescriptive } from "../constraints/roleOf.ts";
import type { Owner } from "../provider/Call.ts";
import type { Plan } from "../rules/planChanges.ts";
import type { Admission, DeploymentSetting } from "../terraform/DeploymentSetting.ts";
import { subjectOf } from "../terraform/Subject.ts";
import { cached } from "../values/cached.ts";
import { equal } from "../values/equal.ts";
import { mapObject } from "../values/mapObject.ts";
import { attributePath } from "../values/Path.ts";
import { schemaOf, type Block, type ProviderSchema } from "../values/Schema.ts";
import type { ValueObject } from "../values/Value.ts";
import type { TypeOptions } from "./CheckOptions.ts";
import type { RealSide } from "./RealSide.ts";

const IDENTIFIES = /^(id|arn|uuid|guid|uid|accessor|self_link)$/;
const REFERS = /_(id|arn|uuid|accessor)$|^(namespace|project|zone|parent)$/;

type GuardSetting = Pick<DeploymentSetting, "parents"> & { hooks(type: string): TypeOptions };

/**
 * The one place that decides whether a create or an update may be sent to a backend. It sees the final config, so no
 * generator, repair or shrink can get round it. What the user wrote is judged too, for cleanup, but never refused.
 */
export class Guard {
  readonly #setting: GuardSetting;
  readonly #disposable: boolean;
  readonly #generated = new WeakSet<Configuration>();
  readonly #answers = new Map<Block, Map<string, Promise<unknown>>>();
  readonly #nouns = new Map<ProviderSchema, Set<string>>();
  readonly #keys = new WeakMap<Owner, Key[]>();
  /** What may identify each object that the user's own configuration has made. */
  readonly #written = new Set<string>();
  readonly #contended = new Set<string>();

  constructor(setting: GuardSetting, disposable = false) {
    this.#setting = setting;
    this.#disposable = disposable;
  }

  /** Says that whatever steps change in this configuration from now on is generated. */
  watch(configuration: Configuration): void {
    this.#generated.add(configuration);
  }

  /** True for a case that was generated, in this run or in one that saved it before it had been judged. */
  watches({ configuration, generated }: Case): boolean {
    return generated === true || this.#generated.has(configuration);
  }

  /** True once two runs have been seen to mean, perhaps, one object of the type. */
  isContended(type: string): boolean {
    return this.#contended.has(type);
  }

  /** Says on the owner whether its object is ours. Gives the reason if the change must not be sent. */
  async admit(admission: Admission, sequence: Case, real: RealSide): Promise<string | undefined> {
    const { change, owner, provider, handedOver } = admission;
    const { setup, handler, schema } = real.maker(provider, handedOver ? "shadow" : "real", "inquiry");
    if (!setup.backend) return void (owner.ours = true);
    const [subject, plan] = [subjectOf(handler, schema, change.node.type, change.address), change.plan as Plan];
    const answers = cached(this.#answers, subject.block, () => new Map());
    const inquiry = new Inquiry(subject, change.config as ValueObject, plan, answers);
    const isSame = (key: Key): boolean => textAt(plan.prior, key) === textAt(inquiry.object, key);
    if (plan.action === "update" && this.#keys.get(owner)?.every(isSame)) return undefined;

    const claim = this.#claim(admission, inquiry, schema, real.prefix, sequence);
    const ownership = await judgeOwnership(claim);
    if (!ownership.ours || !ownership.distinct) this.#contended.add(subject.type);
    if (!ownership.ours && !this.#disposable && !(await this.#isWritten(admission, sequence, claim)))
      return ownership.doubt;
    owner.ours = this.#disposable || (ownership.ours && owner.ours !== false);
    if (ownership.ours) this.#keys.set(owner, ownership.keys);
    else this.#keys.delete(owner);
    return undefined;
  }

  /** True if the user's own configuration names the object, and no generated step has changed what may identify it. */
  async #isWritten({ change, written }: Admission, sequence: Case, claim: Claim): Promise<boolean> {
    const { address, altered, overlay = {} } = change.node;
    if (change.node.declared.generated) return false;
    const isGenerated = this.watches(sequence);
    if (sequence.focus !== undefined) return !isGenerated || address !== sequence.focus;
    const identity = await possibleIdentity(claim);
    if (!isGenerated || !altered) this.#written.add(identity);
    if (!this.#written.has(identity)) return false;
    if (!isGenerated || Object.keys(overlay).length === 0) return true;
    const before = written();
    return (await claim.inquiry.forcingFrom(mapObject(overlay, (_, name) => before[name] ?? null)))?.length === 0;
  }

  #claim(
    { change, blockAt }: Admission,
    inquiry: Inquiry,
    schema: ProviderSchema,
    prefix: string,
    { configuration }: Case,
  ): Claim {
    const { type, declared, overlay } = change.node;
    const { hooks, parents } = this.#setting;
    const { importId, values = {} } = hooks(type);
    const links = linksIn({ ...declared.config, ...overlay });
    const nouns = cached(this.#nouns, schema, () => new Set(Object.keys(schema.resources).flatMap(nounsOf)));
    const linksAt = ({ path }: Key): typeof links =>
      links.filter((one) => one.path[0] === path[0] && one.path.includes(path.at(-1)!));
    const isGenerated = (address: string): boolean => configuration[address]?.generated === true;
    const parentAt = (key: Key): string | undefined => {
      const parent = linksAt(key).find(({ link: { target, path: at } }) => {
        const [block, other] = [blockAt(target), nameOf(target).type];
        if (isGenerated(target) && !isFitting(key, textAt(inquiry.object, key), [type, other], schema)) return false;
        return block && (IDENTIFIES.test(at.join(".")) || equal(at, ownName(other, block)));
      });
      return parent && nameOf(parent.link.target).type;
    };
    return {
      type,
      schema: schemaOf(schema, type)!,
      inquiry,
      identity: (change.plan as Plan).identity,
      prefix,
      sharedPrefix: parents?.scope?.prefix,
      isLinked: (key) => linksAt(key).length > 0,
      isGuessed: (key) => linksAt(key).some(({ link }) => isGenerated(link.target)),
      parentAt,
      isReference: ({ name }) => REFERS.test(name) || nouns.has(name.replace(/_(name|path)$/, "")),
      isPinned: ({ path }) => Object.hasOwn(values, attributePath(path)),
      importId: typeof importId === "string" ? importId : undefined,
    };
  }
}

/** All that may identify an object, as text that is the same in every run. */
async function possibleIdentity({ type, schema, inquiry, prefix, parentAt, isReference }: Claim): Promise<string> {
  const name = ownName(type, schema.block);
  const keys = await keysWhere(
    attributeKeys(schema.block).filter((key) => textAt(inquiry.object, key)),
    (key) =>
      equal(key.path, name) ||
      isReference(key) ||
      (key.required && !isAmount(key.name) && !isDescriptive(key.name)) ||
      inquiry.forcesReplacement(key.path),
  );
  const texts = [...keys, ...documentKeys(schema.block, ["id", "name"])].map((key) => [
    formatKey(key),
    parentAt(key) ?? textAt(inquiry.object, key).replaceAll(prefix, UNIQUE),
  ]);
  return JSON.stringify([type, texts]);
}
