import type TurndownService from "turndown";
import { callRefused } from "../shared/live/replies.ts";

const MAX_HTML_LENGTH = 100_000;
/** A card's Markdown has no headings, quotes, code blocks, rules or hard line breaks, so these become paragraphs. */
const AS_PARAGRAPHS: TurndownService.Filter = ["h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "hr", "br"];

/** A message's HTML as the Markdown of an Adaptive Card: paragraphs, lists, links and emphasis, and else plain text. */
export async function markdownOf(html: string): Promise<string> {
  if (html.length > MAX_HTML_LENGTH) throw callRefused("The message is too long for Teams.", "Shorten it.");

  const { default: Turndown } = await import("turndown");
  const turndown = new Turndown({ bulletListMarker: "-" })
    .remove(["style", "script"])
    .addRule("paragraphs", { filter: AS_PARAGRAPHS, replacement: (text) => `\n\n${text}\n\n` })
    .addRule("cells", { filter: ["td", "th"], replacement: (text) => `${text} ` })
    .addRule("plain text", { filter: ["code", "img"], replacement: (text) => text });
  // Markdown that the flow's author has written into the message is passed on unescaped.
  turndown.escape = (text) => text;

  try {
    return turndown
      .turndown(html)
      .replace(/(?<=\S)[^\S\n]+/g, " ")
      .replace(/ ?\n\n\s*/g, "\n\n");
  } catch {
    // Tags that are nested thousands deep overflow the stack.
    return html.replace(/<\/?[a-z][^<>]*>/gi, " ").trim();
  }
}
