/** The wanted name, or that with a number after it, whichever is first not to be taken. It is then taken. */
export function freeName(wanted: string, taken: Set<string>, separator = "_"): string {
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}${separator}${count}`;
  taken.add(name);
  return name;
}
