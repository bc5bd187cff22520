// Parses XML within the limits of an evaluation, and escapes XML's names and values.

import { createRequire } from "node:module";
import type * as xmldom from "@xmldom/xmldom";
import type { JsonObject } from "../../../core/json.ts";
import { formatNumber } from "../../../core/text.ts";
import { invalidValue } from "../error.ts";
import { MAX_XML_DEPTH, MAX_XML_LENGTH, spend } from "../limits.ts";
import { replaceEach } from "../values/search.ts";
import { envelope } from "../values/text.ts";

/** The budget steps for parsing one tag or one attribute. */
const STEPS_PER_NODE = 10;
/**
 * Matches tags. Comments, CDATA sections and processing instructions are matched whole, since they may hold what looks
 * like a tag.
 */
const MARKUP =
  /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:]]>|$)|<\?.*?(?:\?>|$)|<!DOCTYPE|<((?:[^<>"']|"[^<"]*"|'[^<']*')*)>/gs;
const XML_TYPE = /[/+]xml\s*(?:;|$)/i;

/** The characters that an XML name may not start with, and those that it may not hold anywhere. */
const NOT_IN_NAME = /^[^\p{L}_:]|[^\p{L}\p{M}\p{Nd}_:.\u00B7-]/gu;
const NAME_ESCAPE = /_x([\da-f]{8}|[\da-f]{4})_/gi;
const REFERENCE = /&(?:#(\d{1,7})|#x([\da-fA-F]{1,6})|[a-z]+);/g;
const LAST_CODE_POINT = 0x10ffff;

const ENTITIES = new Map([
  ["&", "&amp;"],
  ["<", "&lt;"],
  [">", "&gt;"],
  ['"', "&quot;"],
  ["'", "&apos;"],
]);
const CHARACTERS = new Map([...ENTITIES].map(([character, entity]) => [entity, character]));

/**
 * The parser is loaded on first use, since most configurations never meet XML. Evaluation is synchronous, so `import()`
 * will not do.
 */
const load = createRequire(import.meta.url);

export function isXmlType(contentType: string): boolean {
  return XML_TYPE.test(contentType);
}

export function xmlEnvelope(text: string): JsonObject {
  return envelope(Buffer.from(text), "application/xml;charset=utf-8");
}

/** Throws a problem unless the text is well-formed, within the limits and free of a DTD. */
export function parseXml(text: string): xmldom.Document {
  if (text.length > MAX_XML_LENGTH) {
    const limit = formatNumber(MAX_XML_LENGTH);
    throw invalidValue(`The XML has more than ${limit} characters.`, "Work on a smaller part.");
  }
  checkMarkup(text);
  return parse(text.trimStart());
}

export function isElement(node: xmldom.Node): node is xmldom.Element {
  return node.nodeType === node.ELEMENT_NODE;
}

/** As in .NET's XmlConvert, an underscore that would read as the start of an escape is itself escaped. */
export function encodeName(text: string): string {
  return toName(replaceEach(text, /_(?=x(?:[\da-f]{4}){1,2}(?![\da-z]))/gi, () => "_x005F_"));
}

/** Escapes only the characters that an XML name may not hold. */
export function toName(text: string): string {
  return replaceEach(text, NOT_IN_NAME, ([character]) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `_x${code.padStart(character.length * 4, "0")}_`;
  });
}

export function decodeName(name: string): string {
  return replaceEach(name, NAME_ESCAPE, ([written, hex = ""]) => characterAt(Number.parseInt(hex, 16)) ?? written);
}

export function encodeValue(text: string, special = /[&<>"']/g): string {
  return replaceEach(text, special, ([character]) => ENTITIES.get(character) ?? character);
}

export function decodeValue(text: string): string {
  return replaceEach(text, REFERENCE, ([written, decimal, hex]) => {
    return CHARACTERS.get(written) ?? characterAt(Number(decimal ?? `0x${hex}`)) ?? written;
  });
}

/** Checks the depth before parsing, because the parser's time grows with the square of the depth. */
function checkMarkup(text: string): void {
  spend(text.length / 4);
  let depth = 0;
  for (const { 0: markup, 1: tag } of text.matchAll(MARKUP)) {
    spend(STEPS_PER_NODE * (tag?.split("=").length ?? 1));
    if (markup === "<!DOCTYPE")
      throw invalidValue("The XML has a DTD, which is never read.", "Take out its <!DOCTYPE>.");
    if (tag !== undefined && !tag.endsWith("/")) depth += tag.startsWith("/") ? -1 : 1;
    if (depth > MAX_XML_DEPTH) throw invalidValue(`The XML is more than ${MAX_XML_DEPTH} levels deep.`, "Flatten it.");
  }
}

function parse(text: string): xmldom.Document {
  const { DOMParser, onWarningStopParsing }: typeof xmldom = load("@xmldom/xmldom");
  // The default follows XML 1.1, which would also turn U+0085 and U+2028 into line feeds.
  const normalizeLineEndings = (source: string): string => source.replace(/\r\n?/g, "\n");
  try {
    return new DOMParser({ onError: onWarningStopParsing, normalizeLineEndings }).parseFromString(text, "text/xml");
  } catch {
    // The parser's own message is dropped, since it quotes the text, which may be a payload.
    throw invalidValue("The XML is not well-formed.", "Give it one root, close each tag, and write & as &amp;.");
  }
}

function characterAt(codePoint: number): string | undefined {
  return codePoint <= LAST_CODE_POINT ? String.fromCodePoint(codePoint) : undefined;
}
