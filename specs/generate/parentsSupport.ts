import { checkProvider, defineProvider, Rejection } from "tfshadow";
import { project } from "../support/run.ts";

export const text = (flags = {}) => ({ type: "string", optional: true, ...flags });
export const needed = (flags = {}) => ({ type: "string", required: true, ...flags });
export const fixed = (flags = {}) => needed({ forceNew: true, ...flags });

export function refuse(message) {
  throw new Rejection(message);
}

/**
 * A provider over one store. Each type has `attributes`, and may have `idOf`, `check(values, world)`, which refuses, and
 * `hooks`. `theirs` has the objects that were there before, by `TYPE/ID`.
 */
export function world(types, theirs = {}) {
  const [store, creates] = [new Map(Object.entries(theirs)), []];
  const all = (type) => [...store].filter(([key]) => key.startsWith(`${type}/`)).map(([, one]) => one);
  const resource = (type, { attributes, blocks, idOf = ({ name }) => name, check, hooks }) => {
    const write = (values) => {
      check?.(values, { get: (other, id) => store.get(`${other}/${id}`), all });
      const object = { ...values, id: idOf(values) };
      store.set(`${type}/${object.id}`, object);
      return object;
    };
    return {
      schema: { attributes: { id: { type: "string", computed: true }, ...attributes }, blocks },
      create({ planned }) {
        const object = write(planned);
        creates.push({ type, values: object });
        return object;
      },
      read: ({ state }) => store.get(`${type}/${state.id}`) ?? null,
      update({ prior, planned }) {
        const object = write(planned);
        if (object.id !== prior.id) store.delete(`${type}/${prior.id}`);
        return object;
      },
      delete: ({ state }) => void store.delete(`${type}/${state.id}`),
      ...hooks,
    };
  };
  const provider = defineProvider({
    config: { attributes: { endpoint: text() } },
    resources: Object.fromEntries(Object.entries(types).map(([type, one]) => [type, resource(type, one)])),
  });
  const made = (type) => creates.filter((one) => one.type === type).map(({ values }) => values);
  return { provider, store, made, madeTypes: () => [...new Set(creates.map(({ type }) => type))].sort() };
}

/** Checks a type with some examples, which are given by the name of their folder. */
export function checkWith(context, { provider }, type, examples, options = {}) {
  const files = Object.entries(examples).map(([name, hcl]) => [`examples/resources/${name}/resource.tf`, hcl]);
  const directory = project(context, Object.fromEntries(files));
  const given = { provider, resources: [type], runs: 20, seed: 1, ledger: project(context) };
  return checkProvider({ ...given, examples: files.length > 0 ? [directory] : [], ...options });
}

export const SPACE = { attributes: { name: fixed(), kind: fixed(), note: text() } };

/** A type that lives in a space of one kind. */
export const within = (kind, attributes = {}, check = () => {}) => ({
  attributes: { space: fixed(), name: fixed(), ...attributes },
  idOf: ({ space, name }) => `${space}/${name}`,
  check(values, store) {
    if (store.get("x_space", values.space)?.kind !== kind) refuse(`404: no route to ${values.space}/${kind}`);
    check(values, store);
  },
});
