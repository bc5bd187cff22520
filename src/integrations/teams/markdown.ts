// Turns the HTML of a Teams message into the Markdown of an Adaptive Card, which shows no HTML.
import type TurndownService from "turndown";
import { callRefused } from "../shared/live/replies.ts";

const MAX_HTML_LENGTH = 100_000;
/** Turndown blocks the event loop for seconds on tags that are nested thousands deep. */
const MAX_DEPTH = 200;
/** An opening or closing tag, other than the common ones that are never closed. */
const PAIRED_TAG = /<(\/?)(?!(?:br|hr|img)[\s/>])([a-z][^\s/>]*)/g;
/** A card's Markdown has no headings, quotes, code blocks, rules or hard line breaks, so these become paragraphs. */
const AS_PARAGRAPHS: TurndownService.Filter = ["h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "hr", "br"];

/** Keeps paragraphs, lists, links and emphasis. Of any other element, only the text is kept. */
export async function markdownOf(html: string): Promise<string> {
  if (html.length > MAX_HTML_LENGTH) throw callRefused("The message is too long for Teams.", "Shorten it.");
  if (isTooDeep(html)) return withoutTags(html);

  const { default: Turndown } = await import("turndown");
  const turndown = new Turndown({ bulletListMarker: "-" })
    .remove(["style", "script"])
    .addRule("paragraphs", { filter: AS_PARAGRAPHS, replacement: (text) => `\n\n${text}\n\n` })
    .addRule("cells", { filter: ["td", "th"], replacement: (text) => `${text} ` })
    .addRule("plain text", { filter: ["code", "img"], replacement: (text) => text });
  // Markdown that the flow's author has written into the message is passed on unescaped.
  turndown.escape = (text) => text;

  try {
    const markdown = turndown.turndown(html);
    return markdown.replace(/(?<=\S)[^\S\n]+/g, " ").replace(/ ?\n\n\s*/g, "\n\n");
  } catch {
    // HTML that cannot be converted must not keep the message from being posted.
    return withoutTags(html);
  }
}

function isTooDeep(html: string): boolean {
  const open: string[] = [];
  for (const [, slash, name = ""] of html.toLowerCase().matchAll(PAIRED_TAG)) {
    if (!slash) open.push(name);
    else if (open.at(-1) === name) open.pop();
    if (open.length > MAX_DEPTH) return true;
  }
  return false;
}

function withoutTags(html: string): string {
  return html.replace(/<\/?[a-z][^<>]*>/gi, " ").trim();
}
