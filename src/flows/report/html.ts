// The `html` template tag, which escapes every value except markup that the tag itself has produced.
import { printable } from "../../core/text.ts";

export class Html {
  readonly markup: string;

  /** The markup is not escaped, so it must hold no text from a user. */
  constructor(markup: string) {
    this.markup = markup;
  }
}

/** `false` and `undefined` give nothing, so that a part can be left out with `&&`. */
export type HtmlContent = Html | string | number | false | null | undefined | HtmlContent[];

/** The escaping is safe in text and in quoted attributes, but not for a value that is a whole URL or style. */
export function html(parts: TemplateStringsArray, ...values: HtmlContent[]): Html {
  return new Html(parts.map((part, index) => part + markupOf(values[index])).join(""));
}

function markupOf(content: HtmlContent): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join("");
  if (content === false || content === null || content === undefined) return "";
  const text = String(content).toWellFormed().split("\n").map(printable).join("\n");
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
