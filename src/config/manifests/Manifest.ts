import * as v from "valibot";
import { isInputObject, type Input, type InputObject } from "../../values/Input.ts";
import { NAME } from "../parseAddress.ts";

/** The most declarations, and the most instances, that a stack may have. */
export const MAX_STACK_SIZE = 100_000;

const name = v.pipe(
  v.string(),
  v.normalize(),
  v.regex(new RegExp(`^${NAME}$`, "u"), "a name has letters, digits, _ and -, and starts with a letter or _"),
);
const text = v.pipe(v.string(), v.nonEmpty("this cannot be empty"));
const object = v.nullish(v.custom<object>(isInputObject, "expected an object"), {}) as v.GenericSchema<
  unknown,
  InputObject
>;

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
      v.normalize(),
      v.regex(new RegExp(String.raw`^${NAME}(\.${NAME})*$`, "u"), "expected names with dots between them"),
    ),
  ),
  annotations: object,
});

const block = {
  type: name,
  provider: v.optional(name),
  count: v.optional(countShape),
  config: object,
  dependsOn: v.nullish(v.array(text), []),
  expect: object,
};

const head = { apiVersion: v.literal("tfshadow/v1"), metadata };

const provider = v.strictObject({ source: v.optional(text), shadow: v.optional(text), config: object, env: object });
const resource = v.strictObject({
  ...block,
  createBeforeDestroy: v.optional(v.boolean()),
  provisioners: v.nullish(v.array(v.strictObject({ type: name, config: object })), []),
});
// The wide type keeps TypeScript 5 from unfolding `Input` without end in the declarations.
const anyValue = v.custom<Input>((given) => given !== undefined) as v.GenericSchema<unknown, Input>;

const output = v.strictObject({
  value: anyValue,
  sensitive: v.optional(v.boolean()),
  expect: v.optional(anyValue),
});

export const manifestShape = v.variant("kind", [
  v.strictObject({ ...head, kind: v.literal("Provider"), spec: v.nullish(provider, { config: {}, env: {} }) }),
  v.strictObject({ ...head, kind: v.literal("Resource"), spec: resource }),
  v.strictObject({ ...head, kind: v.literal("DataSource"), spec: v.strictObject(block) }),
  v.strictObject({ ...head, kind: v.literal("Module"), spec: v.strictObject({ source: text, inputs: object }) }),
  v.strictObject({ ...head, kind: v.literal("Output"), spec: output }),
]);

/** One document of a stack, checked and with its defaults. */
export type Manifest = v.InferOutput<typeof manifestShape>;
