import { stepInputs } from "../config/Case.ts";
import { nameOf } from "../config/NodeName.ts";
import type { NamedCase } from "../config/readCases.ts";
import type { Recording } from "../gate/recording.ts";
import type { RecordingFile } from "../gate/RecordingFile.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { takesConfig, type Harness } from "../runtime/Harness.ts";
import { allKnown } from "../values/allKnown.ts";
import { equal } from "../values/equal.ts";
import { isInputObject } from "../values/Input.ts";
import { typeNames } from "../values/Schema.ts";
import { typesIn } from "./Portion.ts";
import type { Prepared } from "./prepare.ts";
import { listTypes, namesTypes, selectTypes } from "./selectTypes.ts";
import { setUpSides } from "./setUpSides.ts";
import { mainType, typeOfCase, typesToCheck } from "./typesToCheck.ts";

interface Side {
  source: ProviderSource | Recording;
  /** Every type of it. */
  has: string[];
  /** It may be driven only for types that the user names. */
  takesConfig?: boolean;
  /** The content of a recording. */
  file?: RecordingFile;
  /** It is the candidate, by itself, for the types that no release has. */
  isNew?: boolean;
}

/** What one real side is to check. */
export interface Share extends Side {
  types: string[];
  cases: NamedCase[];
}

export interface Division {
  shares: Share[];
  /** What was asked for and falls to no side. */
  incomplete: string[];
  /** What might be taken to be checked, and is not. */
  notChecked: string[];
}

async function sideOf(harness: Harness, prepared: Prepared, source: Side["source"], isRelease: boolean): Promise<Side> {
  const { options, providerConfig: config } = prepared;
  if (source.kind === "recording") {
    // What only recordings need is loaded when there is one, since a single case is mostly start-up.
    const file = await (await import("./recordings/openRecording.ts")).openRecording(source, options);
    return { source, file, has: Object.keys(file.types) };
  }
  const own = (isRelease && source.detached) || source;
  const { schema } = (await setUpSides(harness, { source: own, config, env: options.env })).real;
  return { source, has: typeNames(schema), takesConfig: takesConfig(schema) };
}

/** A recording that lists no cases holds one if it has an object of each of its configs. */
function holds({ cases, types }: RecordingFile, { digest = "", sequence }: NamedCase): boolean {
  if (cases) return cases.includes(digest);
  const inputs = stepInputs(sequence).filter(([, input]) => isInputObject(input));
  const isHeld = ([address, input]: (typeof inputs)[number]): boolean | undefined =>
    types[nameOf(address).type]?.objects.some(({ config }) => equal(allKnown(config), allKnown(input)));
  return inputs.length > 0 && inputs.every(isHeld);
}

/** Says which side checks which types and cases. A type that the user names need not be in every release. */
export async function divideCheck(harness: Harness, prepared: Prepared): Promise<Division> {
  const { options, candidate } = prepared;
  const sides: Side[] = [];
  for (const source of [options.provider].flat()) sides.push(await sideOf(harness, prepared, source, !!candidate));
  const next = candidate && { ...(await sideOf(harness, prepared, candidate, false)), isNew: true };
  const known = new Set([...sides, ...(next ? [next] : [])].flatMap(({ has }) => has));
  const guarded = sides.find((side) => side.takesConfig);
  const types = typesToCheck(prepared, (guarded ?? sides[0]!).source.name, [...known], guarded !== undefined);
  const selected = new Set(options.resources ? selectTypes([...known], options.resources) : known);
  const asked = prepared.cases.filter(({ sequence }) => typeOfCase(sequence, selected));

  function shareOf(side: Side, offered: string[], offeredCases: NamedCase[]): Share {
    const [has, own] = [new Set(side.has), new Set(offered.filter((type) => selected.has(type)))];
    const cases = offeredCases.filter(
      (one) => typeOfCase(one.sequence, own) && typesIn(one).every((type) => has.has(type) || !known.has(type)),
    );
    const ofCases = new Set(cases.map(({ sequence }) => typeOfCase(sequence, own)));
    return { ...side, cases, types: [...own].filter((type) => !options.cases || ofCases.has(type)) };
  }
  const shares = sides.map((side) => shareOf(side, side.has, asked));
  const isUntaken = (one: NamedCase): boolean => !shares.some(({ cases }) => cases.includes(one));
  const released = new Set(sides.flatMap(({ has }) => has));
  const added = [...known].filter((type) => !released.has(type));
  const isLive = sides.some(({ file }) => !file);
  if (next && isLive && (!next.takesConfig || namesTypes(options.resources) || options.cases || options.validateOnly))
    shares.push(shareOf(next, added, asked.filter(isUntaken)));

  const taken = new Set(shares.flatMap((share) => share.types));
  const left = types.filter((type) => !taken.has(type) && !released.has(type) && !options.cases);
  const why = isLive ? "only the candidate has them, and it takes config, so name them" : "no recording has them";
  const isOwed = taken.size === 0 || left.some((type) => options.resources?.includes(type));
  const skipped = left.length > 0 ? [`The types ${listTypes(left)}: ${why}.`] : [];
  const incomplete = [
    ...(isOwed ? skipped : []),
    ...prepared.cases
      .filter(({ sequence }) => !typeOfCase(sequence, known))
      .map((one) => `${one.name} was not run: the provider has no type "${mainType(one.sequence)}".`),
    ...asked
      .filter((one) => isLive && isUntaken(one))
      .map(({ name }) => `${name} was not run: no build has all of its types.`),
    ...sides.flatMap(({ source, file }) =>
      asked
        .filter((one) => file && !holds(file, one))
        .map(({ name }) => `${name} was not checked: ${source.name} does not hold it. Record again with that case.`),
    ),
  ];
  return { shares, incomplete, notChecked: isOwed ? [] : skipped };
}
