// Markup in which a value is text unless it has come from this tag itself.
import { printable } from "../../core/printable.ts";

export class Html {
  readonly markup: string;

  /** Only for markup that holds nothing of a user's. */
  constructor(markup: string) {
    this.markup = markup;
  }
}

/** `false` and `undefined` give nothing, so that a part can be left out with `&&`. */
export type Content = Html | string | number | false | null | undefined | Content[];

/** Values may stand in text and in quoted attributes, though not as a whole URL or style. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, index) => part + markupOf(values[index])).join(""));
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join("");
  if (content === false || content === null || content === undefined) return "";
  const text = String(content).toWellFormed().split("\n").map(printable).join("\n");
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
