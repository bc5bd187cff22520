// Parses XML within the limits of an evaluation, and escapes XML's names and values.
import { createRequire } from "node:module";
import type * as xmldom from "@xmldom/xmldom";
import type { JsonObject } from "../../../core/json.ts";
import { invalidValue } from "../error.ts";
import { MAX_XML_DEPTH, MAX_XML_LENGTH, spend } from "../limits.ts";
import { replaceEach } from "../values/search.ts";
import { envelope } from "../values/text.ts";

/** What the parser takes for each tag and each attribute. */
const STEPS_PER_NODE = 10;
/** Comments, character data and instructions are stepped over, since they may hold what looks like a tag. */
const MARKUP =
  /<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:]]>|$)|<\?.*?(?:\?>|$)|<!DOCTYPE|<((?:[^<>"']|"[^<"]*"|'[^<']*')*)>/gs;
const XML_TYPE = /[/+]xml\s*(?:;|$)/i;

/** What a name may not start with, and what it may not hold at all. */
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

/** Evaluation cannot wait for an `import()`, and most configurations never meet XML. */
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
    const limit = MAX_XML_LENGTH.toLocaleString("en-US");
    throw invalidValue(`The XML has more than ${limit} characters.`, "Work on a smaller part.");
  }
  checkMarkup(text);
  return parse(text.trimStart());
}

/** It comes before the parser, which takes time with the square of the depth. */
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
    // The parser's own message quotes the text.
    throw invalidValue("The XML is not well-formed.", "Give it one root, close each tag, and write & as &amp;.");
  }
}

export function isElement(node: xmldom.Node): node is xmldom.Element {
  return node.nodeType === node.ELEMENT_NODE;
}

/** As .NET's XmlConvert: an underscore that would read as the start of an escape is escaped itself. */
export function encodeName(text: string): string {
  return toName(replaceEach(text, /_(?=x(?:[\da-f]{4}){1,2}(?![\da-z]))/gi, () => "_x005F_"));
}

/** Escapes only what no name may hold. */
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

function characterAt(codePoint: number): string | undefined {
  return codePoint <= LAST_CODE_POINT ? String.fromCodePoint(codePoint) : undefined;
}
