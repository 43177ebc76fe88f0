import * as v from "valibot";
import { isInputObject, type Input, type InputObject } from "../values/Input.ts";

/** The most declarations, and the most instances, that a stack may have. */
export const MAX_STACK_SIZE = 100_000;

const NAME = /^[A-Za-z_][\w-]*$/;
const name = v.pipe(v.string(), v.regex(NAME, "a name has letters, digits, _ and -, and starts with a letter or _"));
const text = v.pipe(v.string(), v.nonEmpty("this cannot be empty"));
const object = v.nullish(v.custom<object>(isInputObject, "expected an object"), {}) as v.GenericSchema<
  unknown,
  InputObject
>;
const list = <S extends v.GenericSchema>(item: S) => v.nullish(v.array(item), () => []);

export const countShape = v.pipe(
  v.number(),
  v.integer("expected a whole number"),
  v.minValue(0, "a count cannot be negative"),
  v.maxValue(MAX_STACK_SIZE, `a count may be at most ${MAX_STACK_SIZE}`),
);

const metadata = v.strictObject({
  name,
  /** The module that it belongs to, such as `a` or `a.b`, below that of its file. */
  module: v.optional(
    v.pipe(
      v.string(),
      v.check((path) => path.split(".").every((one) => NAME.test(one)), "expected names with dots between them"),
    ),
  ),
  annotations: object,
});

const block = {
  type: name,
  provider: v.optional(name),
  count: v.optional(countShape),
  config: object,
  dependsOn: list(text),
  expect: object,
};

function manifest<const K extends string, S extends v.GenericSchema>(kind: K, spec: S) {
  return v.strictObject({ apiVersion: v.literal("tfshadow/v1"), kind: v.literal(kind), metadata, spec });
}

const provider = v.strictObject({ source: v.optional(text), shadow: v.optional(text), config: object, env: object });

export const manifestShape = v.variant("kind", [
  manifest("Provider", v.nullish(provider, { config: {}, env: {} })),
  manifest(
    "Resource",
    v.strictObject({
      ...block,
      createBeforeDestroy: v.optional(v.boolean()),
      provisioners: list(v.strictObject({ type: name, config: object })),
    }),
  ),
  manifest("DataSource", v.strictObject(block)),
  manifest("Module", v.strictObject({ source: text, inputs: object })),
  manifest(
    "Output",
    v.strictObject({
      value: v.custom<Input>((given) => given !== undefined),
      sensitive: v.optional(v.boolean()),
      expect: v.optional(v.custom<Input>(() => true)),
    }),
  ),
]);

/** One document of a stack, checked and with its defaults. */
export type Manifest = v.InferOutput<typeof manifestShape>;
export type ManifestOf<K extends Manifest["kind"]> = Extract<Manifest, { kind: K }>;
