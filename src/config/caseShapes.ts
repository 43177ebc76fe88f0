import * as v from "valibot";
import { isInputObject, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { messageOf } from "../values/UsageError.ts";
import type { Case } from "./Case.ts";
import { errorPattern } from "./errorPattern.ts";
import { countShape } from "./manifests/Manifest.ts";
import { isSelector, parseAddress } from "./parseAddress.ts";
import type { ResourceCase } from "./ResourceCase.ts";
import type { StackCase } from "./StackCase.ts";

export const MAX_STEPS = 10_000;

const config = v.custom<InputObject>(isInputObject, "expected an object of attributes");
const anyInput = v.optional(v.custom<Input>(() => true));
const id = v.optional(
  v.custom<Input>((given) => typeof given === "string" || markerOf(given) !== undefined, "expected a string"),
);
const flag = v.optional(v.boolean());
const generated = v.optional(v.literal(true));
const text = v.optional(v.string());
const texts = v.optional(v.array(v.string()));
const paths = v.array(
  v.pipe(
    v.string(),
    v.check((path) => parseAddress(path)?.some(isSelector) === false, "expected an attribute path"),
  ),
);
const address = v.pipe(
  v.string(),
  v.regex(/^[\p{ID_Continue}-]+(\.[\p{ID_Continue}-]+)+$/u, "expected an address such as TYPE.NAME"),
);

export const expectErrorShape = v.pipe(
  v.string(),
  v.nonEmpty('expected a regular expression for the error; "." matches any'),
  v.rawCheck(({ dataset, addIssue }) => {
    try {
      if (dataset.typed) errorPattern(dataset.value);
    } catch (error) {
      addIssue({ message: `not a pattern: ${messageOf(error)}` });
    }
  }),
);
const expectError = v.optional(expectErrorShape);

const plainStep = v.strictObject({ op: v.picklist(["refresh", "handover"]) });
const destroyStep = v.strictObject({ op: v.literal("destroy"), expectError });
const importEntries = { op: v.literal("import"), id, config: v.optional(config), expectError };
const driftEntries = { op: v.literal("drift"), hook: v.string() };
const changes = {
  remove: texts,
  count: v.optional(v.record(v.string(), countShape)),
  config: v.optional(v.record(v.string(), config)),
};

function stepsOf<T>(step: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T[]> {
  return v.pipe(
    v.array(step),
    v.minLength(1, "a case needs at least one step"),
    v.maxLength(MAX_STEPS, `a case may have at most ${MAX_STEPS} steps`),
  );
}

const configuration = v.record(
  address,
  v.strictObject({
    config,
    provider: text,
    count: anyInput,
    forEach: anyInput,
    dependsOn: texts,
    createBeforeDestroy: flag,
    ignoreChanges: v.optional(v.union([paths, v.literal("all")])),
    replaceTriggeredBy: texts,
    expect: v.optional(config),
    provisioners: v.optional(v.array(v.strictObject({ type: v.string(), config }))),
    sensitive: flag,
    generated,
  }),
);

export const resourceCaseShape: v.GenericSchema<unknown, ResourceCase> = v.strictObject({
  format: v.literal(1),
  resource: v.string(),
  generated,
  steps: stepsOf(
    v.variant("op", [
      v.strictObject({ op: v.literal("apply"), config, createBeforeDestroy: flag, expectError }),
      v.strictObject({ op: v.literal("read"), config, expectError }),
      v.strictObject(importEntries),
      v.strictObject(driftEntries),
      destroyStep,
      plainStep,
    ]),
  ),
});

export const stackStepShape = v.strictObject(changes);

export const stackCaseShape: v.GenericSchema<unknown, StackCase> = v.strictObject({
  format: v.literal(1),
  steps: stepsOf(v.strictObject({ ...changes, expectError })),
});

export const caseShape: v.GenericSchema<unknown, Case> = v.strictObject({
  format: v.literal(2),
  providers: v.optional(v.record(v.string(), v.strictObject({ source: text, config: v.optional(config) }))),
  configuration,
  focus: text,
  generated,
  steps: stepsOf(
    v.variant("op", [
      v.strictObject({
        op: v.literal("apply"),
        ...changes,
        nodes: v.optional(configuration),
        createBeforeDestroy: flag,
        expectError,
      }),
      v.strictObject({ ...importEntries, address: text }),
      v.strictObject({ ...driftEntries, address: text }),
      destroyStep,
      plainStep,
    ]),
  ),
});
