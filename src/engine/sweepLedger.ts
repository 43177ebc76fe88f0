import { prefixesIn } from "../config/unique.ts";
import type { Keeper, Maker, Stored } from "../driver/Keeper.ts";
import { plugin } from "../plugin/plugin.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { dynamicKeeper } from "../pulumi/dynamicKeeper.ts";
import type { DynamicFactory } from "../pulumi/dynamicSource.ts";
import { describeObject } from "../runtime/describeObject.ts";
import type { Harness, ProviderSetup } from "../runtime/Harness.ts";
import type { LedgerEntry } from "../runtime/Ledger.ts";
import { errorOf, isGoneWith } from "../runtime/isGoneWith.ts";
import { Secrets } from "../runtime/Secrets.ts";
import { withMaker } from "../runtime/withMaker.ts";
import { terraformKeeper } from "../terraform/terraformKeeper.ts";
import { schemaOf } from "../values/Schema.ts";
import { parseStateJson } from "../values/stateJson.ts";
import { messageOf } from "../values/UsageError.ts";
import { member, type Value } from "../values/Value.ts";
import { isSource } from "./optionShapes.ts";
import { dynamicSides } from "./pulumi/dynamicSides.ts";
import type { SweepOptions, SweepReport } from "./sweep.ts";

/** One entry of a ledger, with the provider that it takes to sweep it. */
class Sweeper {
  readonly entry: LedgerEntry;
  readonly #harness: Harness;
  readonly #options: SweepOptions;
  readonly #report: SweepReport;
  readonly #secrets: Secrets;
  readonly #keeper: Keeper;
  /** Why each of its objects is still there. */
  readonly #reasons = new Map<Stored, string>();
  readonly #readErrors = new Map<Stored, string | undefined>();
  /** Its objects that are there, and may be somebody else's. */
  readonly #suspects = new Set<Stored>();
  #setup?: ProviderSetup;

  constructor(harness: Harness, entry: LedgerEntry, options: SweepOptions, report: SweepReport) {
    this.entry = entry;
    this.#harness = harness;
    this.#options = options;
    this.#report = report;
    this.#secrets = new Secrets(harness.secrets);
    this.#keeper = entry.provider.dynamic ? dynamicKeeper : terraformKeeper;
  }

  /** Destroys its objects and what its leads find, and gives the states of those that are gone. */
  async destroy(): Promise<Stored[]> {
    const { entry } = this;
    const gone: Stored[] = [];
    for (const stored of [...entry.objects]) {
      await this.#with(async (maker) => {
        if (await this.#isOurs(maker, stored)) {
          if (await this.#keeper.tearDown(maker, entry.type, stored)) entry.creating = undefined;
          gone.push(stored);
          this.#strike(stored, true);
        } else if (await this.#keeper.exists(maker, entry.type, stored).catch(() => true)) this.#suspects.add(stored);
        else this.#strike(stored, false);
      }).catch(async (error: unknown) => {
        this.#reasons.set(stored, this.#secrets.scrub(messageOf(error)));
        if (this.#setup) this.#readErrors.set(stored, await errorOf(this.#exists(stored)));
      });
    }
    await this.#search().catch(() => {});
    return gone;
  }

  /** Strikes out what has gone with a parent, and reports the rest. */
  async finish(gone: Stored[]): Promise<void> {
    const { entry } = this;
    const { type: resource, creating: object } = entry;
    for (const stored of [...entry.objects]) {
      if (this.#suspects.has(stored)) {
        if (this.#listOrDismiss(this.#describe(stored))) this.#strike(stored, false);
      } else if (
        this.#setup &&
        (await isGoneWith(stored, gone, () => this.#exists(stored), this.#readErrors.get(stored)))
      )
        this.#strike(stored, true);
      else this.#report.leaks.push({ resource, object: this.#describe(stored), reason: this.#reasons.get(stored)! });
    }
    if (object !== undefined && this.#listOrDismiss(object)) entry.creating = undefined;
    if (entry.creating === undefined && entry.objects.length === 0) entry.leads = undefined;
  }

  /** Reports what is in doubt. True if it is dismissed. */
  #listOrDismiss(object: string): boolean {
    const [{ dismiss = false }, resource] = [this.#options, this.entry.type];
    const isDismissed = typeof dismiss === "string" ? `${resource} ${object}`.includes(dismiss) : dismiss;
    this.#report[isDismissed ? "dismissed" : "unknownCreates"].push({ resource, object });
    return isDismissed;
  }

  /** What came with an error may be the object that was in the create's way, and not every ledger says whether it is. */
  async #isOurs(maker: Maker, stored: Stored): Promise<boolean> {
    const id = member(parseStateJson(stored.json) as Value, "id");
    if (!stored.tainted || this.entry.ours || (typeof id === "string" && prefixesIn(id).length > 0)) return true;
    for (const text of new Set(prefixesIn(stored.json)))
      if (await this.#keeper.searcher?.claims(maker, this.entry.type, stored, { text }).catch(() => false)) return true;
    return false;
  }

  #exists(stored: Stored): Promise<boolean> {
    return this.#with((maker) => this.#keeper.exists(maker, this.entry.type, stored));
  }

  async #search(): Promise<void> {
    const { entry } = this;
    for (const lead of entry.objects.length > 0 ? [] : (entry.leads ?? [])) {
      const blind = entry.creating === undefined ? 1 : Infinity;
      const result = await this.#with(async (maker) => this.#keeper.searcher?.follow(maker, entry.type, lead, blind));
      if (result === "destroyed") this.#strike(lead.state, true);
      else if (typeof result !== "object") continue;
      else {
        Object.assign(entry, { objects: [...entry.objects, result], ours: true });
        this.#reasons.set(result, "it was found, and its delete fails");
      }
      entry.creating = undefined;
    }
  }

  #strike(stored: Stored, isDestroyed: boolean): void {
    this.entry.objects = this.entry.objects.filter((one) => one !== stored);
    if (isDestroyed) this.#report.destroyed.push({ resource: this.entry.type, object: this.#describe(stored) });
  }

  #describe({ json }: Stored): string {
    if (!this.#setup) return "(it cannot be shown without its provider's schema)";
    const { block } = schemaOf(this.#setup.schema, this.entry.type) ?? {};
    const state = parseStateJson(json) as Value;
    // Nothing says which outputs of a dynamic provider are secrets.
    return describeObject(block ? state : { id: member(state, "id") }, block, this.#secrets);
  }

  async #with<T>(work: (maker: Maker) => Promise<T>): Promise<T> {
    const { type, provider, objects, leads = [] } = this.entry;
    const setup = this.#setup ?? (await setupOf(this.#harness, this.entry, this.#options));
    const { block } = schemaOf(setup.schema, type) ?? {};
    if (!block && !provider.dynamic) throw new Error(`the provider has no type ${type}`);
    for (const { json } of [...objects, ...leads.map(({ state }) => state)])
      if (block) this.#secrets.addSensitive(block, parseStateJson(json));
    return withMaker(this.#harness, (this.#setup = setup), this.#secrets, work);
  }
}

/** Destroys the objects of one ledger, dependants first, and gives its entries with what is left of each. */
export async function sweepLedger(
  harness: Harness,
  entries: LedgerEntry[],
  options: SweepOptions,
  report: SweepReport,
): Promise<LedgerEntry[]> {
  const rank = (entry: LedgerEntry): number => entry.rank ?? Number.MAX_SAFE_INTEGER;
  const ordered = entries.toSorted((a, b) => rank(a) - rank(b));
  const sweepers = ordered.map((entry) => new Sweeper(harness, entry, options, report)).reverse();
  const gone: Stored[] = [];
  for (const sweeper of sweepers) gone.push(...(await sweeper.destroy()));
  for (const sweeper of sweepers) await sweeper.finish(gone);
  return ordered;
}

async function setupOf(
  harness: Harness,
  entry: LedgerEntry,
  { provider, name = "dynamic" }: SweepOptions,
): Promise<ProviderSetup> {
  const { executable, config, env, dynamic } = entry.provider;
  if (dynamic && provider && !isSource(provider) && name === entry.type)
    return (await dynamicSides(harness, provider as DynamicFactory, config as Record<string, string>)).real;
  if (dynamic) throw new Error(`its provider ran in-process; call sweep({ provider, name: "${entry.type}" }) with it`);
  if (!isSource(provider) && !executable)
    throw new Error("its provider ran in-process; call sweep({ provider }) with it");
  return harness.setUp(isSource(provider) ? (provider as ProviderSource) : plugin(executable as string), config, env);
}
