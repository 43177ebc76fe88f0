const WINDOW = 256;

let segmenter: Intl.Segmenter | undefined;

/** The characters of a text as core counts them. It is read in windows, since the segmenter takes quadratic time. */
export function graphemes(text: string): string[] {
  if (!/[^ -~\n]/.test(text)) return text.split("");
  segmenter ??= new Intl.Segmenter("en");
  const found: string[] = [];
  for (let [at, size] = [0, WINDOW]; at < text.length;) {
    const segments = Array.from(segmenter.segment(text.slice(at, at + size)), ({ segment }) => segment);
    // The window may have cut a character, which may belong to the one before it.
    if (at + size < text.length) segments.splice(-2);
    size = segments.length === 0 ? size * 2 : WINDOW;
    for (const segment of segments) at += found[found.push(segment) - 1]!.length;
  }
  return found;
}
