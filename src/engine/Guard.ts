import type { Case } from "../config/Case.ts";
import type { Configuration } from "../config/Configuration.ts";
import { linksIn } from "../config/linksIn.ts";
import { nameOf } from "../config/NodeName.ts";
import { Inquiry } from "../constraints/ownership/Inquiry.ts";
import { judgeOwnership, type Claim } from "../constraints/ownership/judgeOwnership.ts";
import { attributeKeys, documentKeys, textAt, type Key } from "../constraints/ownership/Key.ts";
import { nounsOf, ownName } from "../constraints/ownership/ownName.ts";
import type { Owner } from "../provider/Call.ts";
import type { Plan } from "../rules/planChanges.ts";
import type { Admission, DeploymentSetting } from "../terraform/DeploymentSetting.ts";
import { subjectOf } from "../terraform/Subject.ts";
import { cached } from "../values/cached.ts";
import { equal } from "../values/equal.ts";
import { schemaOf, type Block, type ProviderSchema } from "../values/Schema.ts";
import type { ValueObject } from "../values/Value.ts";
import type { RealSide } from "./RealSide.ts";

const IDENTIFIES = /^(id|arn|uuid|guid|uid|accessor|self_link)$/;
const REFERS = /_(id|arn|uuid|accessor)$|^(namespace|project|zone|parent)$/;

/**
 * The one place that decides whether a create or an update may be sent to a backend. It sees the final config, so no
 * generator, repair or shrink can get round it. What the user wrote is judged too, for cleanup, but never refused.
 */
export class Guard {
  readonly #setting: Pick<DeploymentSetting, "hooks" | "parents">;
  readonly #disposable: boolean;
  readonly #generated = new WeakSet<Configuration>();
  readonly #answers = new Map<Block, Map<string, Promise<unknown>>>();
  readonly #nouns = new Map<ProviderSchema, Set<string>>();
  readonly #keys = new WeakMap<Owner, Key[]>();
  readonly #contended = new Set<string>();

  constructor(setting: Pick<DeploymentSetting, "hooks" | "parents">, disposable = false) {
    this.#setting = setting;
    this.#disposable = disposable;
  }

  /** Says that whatever steps change in this configuration from now on is generated. */
  watch(configuration: Configuration): void {
    this.#generated.add(configuration);
  }

  watches(configuration: Configuration): boolean {
    return this.#generated.has(configuration);
  }

  /** True once two runs have been seen to mean, perhaps, one object of the type. */
  isContended(type: string): boolean {
    return this.#contended.has(type);
  }

  /** Says on the owner whether its object is ours. Gives the reason if the change must not be sent. */
  async admit(admission: Admission, { configuration, focus }: Case, real: RealSide): Promise<string | undefined> {
    const { change, owner, provider, handedOver } = admission;
    const { setup, handler, schema } = real.maker(provider, handedOver ? "shadow" : "real", "inquiry");
    if (!setup.backend) return void (owner.ours = true);
    const [subject, plan] = [subjectOf(handler, schema, change.node.type, change.address), change.plan as Plan];
    const answers = cached(this.#answers, subject.block, () => new Map());
    const inquiry = new Inquiry(subject, change.config as ValueObject, plan, answers);
    const isSame = (key: Key): boolean => textAt(plan.prior, key) === textAt(inquiry.object, key);
    if (plan.action === "update" && this.#keys.get(owner)?.every(isSame)) return undefined;

    const claim = this.#claim(admission, inquiry, schema, real.prefix);
    const ownership = await judgeOwnership(claim);
    if (!ownership.ours || !ownership.distinct) this.#contended.add(subject.type);
    const isHeld = !ownership.ours && !this.#disposable && this.watches(configuration);
    if (isHeld && (focus === change.node.address || (await departs(admission, claim)))) return ownership.doubt;
    owner.ours = this.#disposable || (ownership.ours && owner.ours !== false);
    if (ownership.ours) this.#keys.set(owner, ownership.keys);
    else this.#keys.delete(owner);
    return undefined;
  }

  #claim({ change, blockAt }: Admission, inquiry: Inquiry, schema: ProviderSchema, prefix: string): Claim {
    const { type, declared, overlay } = change.node;
    const { hooks, parents } = this.#setting;
    const { importId } = hooks(type);
    const links = linksIn({ ...declared.config, ...overlay });
    const nouns = cached(this.#nouns, schema, () => new Set(Object.keys(schema.resources).flatMap(nounsOf)));
    const parentAt = ({ path, name }: Key): string | undefined => {
      const own = links.filter((one) => one.path[0] === path[0] && one.path.includes(name));
      const parent = own.find(({ link: { target, path: at } }) => {
        const block = blockAt(target);
        return block && (IDENTIFIES.test(at.join(".")) || equal(at, ownName(nameOf(target).type, block)));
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
      parentAt,
      isReference: (name) => REFERS.test(name) || nouns.has(name.replace(/_(name|path)$/, "")),
      importId: typeof importId === "string" ? importId : undefined,
    };
  }
}

/** True unless the object is one that the user's own configuration names, with nothing changed that may identify it. */
async function departs(
  { change, written }: Admission,
  { type, schema, inquiry, isReference }: Claim,
): Promise<boolean> {
  const { node, wanted, config = null } = change;
  const { count = 1 } = node.declared;
  if (node.count !== node.declared.count && (wanted?.index ?? 0) >= (typeof count === "number" ? count : 1))
    return true;
  if (!node.overlay) return false;
  const [before, name] = [written(), ownName(type, schema.block)];
  const naming = [
    ...attributeKeys(schema.block).filter((key) => equal(key.path, name) || isReference(key.name)),
    ...documentKeys(schema.block, ["id", "name"]),
  ];
  if (naming.some((key) => textAt(before, key) !== textAt(config, key))) return true;
  const forcing = await inquiry.forcingFrom(
    Object.fromEntries(Object.keys(node.overlay).map((key) => [key, before[key] ?? null])),
  );
  return forcing === undefined || forcing.length > 0;
}
