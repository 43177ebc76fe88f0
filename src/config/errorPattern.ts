/** The regular expression that an `expectError` stands for. As in Go, it may start with flags such as `(?is)`. */
export function errorPattern(text: string): RegExp {
  const [start = "", flags] = /^\(\?([ims]+)\)/.exec(text) ?? [];
  return new RegExp(text.slice(start.length), flags);
}
