import { replaceEach } from "../values/search.ts";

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
