// Every string is a legal map key in Terraform, but `__proto__` and `constructor` mislead rfdc and fast-deep-equal,
// the rest of Object.prototype misleads lookups, and our own markers would be ambiguous. Such keys gain a `$`.
const INHERITED = new Set(Object.getOwnPropertyNames(Object.prototype));
const MARKERS = new Set(["unknown", "number", "type", "value", "variable", "ref"]);

function dollars(key: string): number {
  let count = 0;
  while (key.charCodeAt(count) === 36) count++;
  return count;
}

/** The key under which a Terraform map key or attribute name is held. */
export function escapeKey(key: string): string {
  const count = dollars(key);
  const word = key.slice(count);
  return INHERITED.has(word) || (count > 0 && MARKERS.has(word)) ? `$${key}` : key.normalize();
}

/** The key as Terraform spells it. */
export function unescapeKey(key: string): string {
  const count = dollars(key);
  if (count === 0) return key;
  const word = key.slice(count);
  return INHERITED.has(word) || (count > 1 && MARKERS.has(word)) ? key.slice(1) : key;
}

/** Like `escapeKey` for a key that a user wrote, which may be escaped already or be a marker. */
export function inputKey(key: string): string {
  return INHERITED.has(key) ? `$${key}` : key.normalize();
}
