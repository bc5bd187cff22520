import type { Element, Node } from "@xmldom/xmldom";
import { refusal } from "../flow/live/sent.ts";

const MAX_HTML_LENGTH = 100_000;
const BLOCK = /^(?:p|div|br|tr|ul|ol|table|blockquote|h\d)$/;

/** A card shows no HTML. Paragraphs, lists, links and emphasis are kept, and of the rest its text. */
export async function markdownOf(html: string): Promise<string> {
  if (html.length > MAX_HTML_LENGTH) throw refusal("The message is too long for Teams.", "Shorten it.");
  const { DOMParser } = await import("@xmldom/xmldom");
  try {
    const document = new DOMParser({ onError() {} }).parseFromString(`<div>${html}</div>`, "text/html");
    return textOf(document)
      .replace(/ ?\n\n[\n ]*/g, "\n\n")
      .trim();
  } catch {
    // Its tags do not nest, as they need not in a message.
    return html.replace(/<\/?[a-z][^<>]*>/gi, " ").trim();
  }
}

function textOf(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return (node.nodeValue ?? "").replace(/\s+/g, " ");
  const tag = node.nodeName.toLowerCase();
  const text = Array.from(node.childNodes, textOf).join("");
  const href = tag === "a" && (node as Element).getAttribute("href");
  if (href) return `[${text}](${href})`;
  if (tag === "b" || tag === "strong") return `**${text}**`;
  if (tag === "i" || tag === "em") return `_${text}_`;
  if (tag === "li") return `- ${text}\n`;
  if (tag === "td" || tag === "th") return `${text} `;
  if (tag === "style" || tag === "script") return "";
  return BLOCK.test(tag) ? `\n\n${text}\n\n` : text;
}
