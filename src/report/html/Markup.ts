/** HTML that is safe as it stands. Only `markup` makes it from other people's text. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;" };

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  if (content === false || content === undefined) return "";
  return String(content).replace(/[&<>"\r]/g, (sign) => ENTITIES[sign] as string);
}

/** A template in which every value is text, unless it is `Markup`. Attributes must be in double quotes. */
export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + sourceOf(contents[index])).join(""));
}

/** Content that the browser parses only when its `details` is opened. Text holds no `<`, so it cannot end the script. */
export function deferred(content: Markup): Markup {
  return markup`<script type="text/html">${content}</script>`;
}
