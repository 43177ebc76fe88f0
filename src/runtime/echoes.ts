// How a secret can be recognised in a provider's free text.

/** Shorter text, or a loopback host, cannot be told from what a message would say anyway. */
export function isDistinct(text: string): boolean {
  if (text === "127.0.0.1" || text === "localhost") return false;
  return text.length >= 8 || (text.length >= 6 && /\d/.test(text) && /\D/.test(text));
}

/** The ways in which a provider may echo a text. */
export function spellings(text: string): string[] {
  const bytes = Buffer.from(text);
  const quoted = JSON.stringify(text).slice(1, -1);
  const goQuoted = quoted.replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  const query = new URLSearchParams({ q: text }).toString().slice(2);
  const encoded = [
    query,
    encodeURIComponent(bytes.toString()),
    bytes.toString("base64").replace(/=+$/, ""),
    bytes.toString("hex"),
  ];
  const lines = text.split("\n").map((line) => line.trim());
  return [
    text,
    text.normalize(),
    quoted,
    goQuoted,
    ...encoded,
    ...lines.filter((line) => line.length >= 16 && !line.startsWith("-----")),
  ];
}

/**
 * Matches a quoted value that follows one of the names, as in a dump of JSON, HCL or a Go struct. That finds a secret
 * which the provider has printed but never returned. The first group is all that comes before the value.
 */
export function labelledValues(names: Iterable<string>): RegExp {
  const labels = [...names].map((name) => name.replace(/\W/g, "").replaceAll("_", "[_-]?"));
  return new RegExp(
    `((?<![a-z\\d_])(?:${labels.join("|")})(?:\\\\?")? ?[:=] ?(\\\\?"))(?:(?!\\2)(?:\\\\.|[^\\\\\\n]))+`,
    "gi",
  );
}
