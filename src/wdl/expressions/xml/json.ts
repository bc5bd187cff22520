// Converts between XML and JSON. The mapping is Json.NET's, whose output Microsoft's examples show.

import type { Element, Node } from "@xmldom/xmldom";
import { groupBy } from "../../../core/collections.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../core/json.ts";
import { invalidValue } from "../error.ts";
import { spend, stepsIn } from "../limits.ts";
import { toText } from "../values/text.ts";
import { encodeValue, isElement, parseXml, toName } from "./document.ts";

type JsonMember = [name: string, value: Json];

const DECLARED = /(\w+)\s*=\s*["']([^"']*)["']/g;

export function xmlToJson(text: string): JsonObject {
  return readChildren(parseXml(text));
}

/** The child nodes by name. Nodes that share a name become an array. */
function readChildren(parent: Node): JsonObject {
  const groups = groupBy([...parent.childNodes].flatMap(readNode), ([name]) => name);
  const members = [...groups].map(([name, group]) => {
    const values = group.map(([, value]) => value);
    return [name, values.length > 1 ? values : values[0]];
  });
  return Object.fromEntries(members);
}

function readNode(node: Node): [string, Json][] {
  if (isElement(node)) return [[node.nodeName, readElement(node)]];
  const text = node.nodeValue ?? "";
  switch (node.nodeType) {
    case node.PROCESSING_INSTRUCTION_NODE:
      return [[`?${node.nodeName}`, node.nodeName === "xml" ? readDeclaration(text) : text]];
    case node.CDATA_SECTION_NODE:
      return [["#cdata-section", text]];
    case node.TEXT_NODE:
      return text.trim() === "" ? [] : [["#text", text]];
    default:
      return [];
  }
}

function readDeclaration(text: string): JsonObject {
  return Object.fromEntries(Array.from(text.matchAll(DECLARED), ([, name, value = ""]) => [`@${name}`, value]));
}

function readElement(element: Element): Json {
  const attributes = Array.from(element.attributes, ({ name, value }) => [`@${name}`, value]);
  const members: JsonObject = { ...Object.fromEntries(attributes), ...readChildren(element) };
  const names = Object.keys(members);
  if (names.length === 0) return null;
  const text = members["#text"];
  return names.length === 1 && typeof text === "string" ? text : members;
}

/** The reverse of `xmlToJson`. */
export function jsonToXml(object: JsonObject): string {
  const roots = Object.entries(object).filter(([name]) => !name.startsWith("?"));
  if (roots.length === 1 && !Array.isArray(roots[0]?.[1])) return Object.entries(object).map(writeNode).join("");
  throw invalidValue(
    "XML has one root, so the object must have one property, and that no array.",
    'Wrap it, as in {"root": …}.',
  );
}

function writeNode([name, value]: JsonMember): string {
  // Budget steps are spent on the name each time it is written, because an array repeats the name for each of its
  // items.
  spend(4 * stepsIn(name));
  if (Array.isArray(value))
    return value.map((item) => writeNode([name, Array.isArray(item) ? { [name]: item } : item])).join("");
  if (name === "#text") return writeCharacters(value);
  if (name === "#cdata-section") return `<![CDATA[${scalarText(value).replaceAll("]]>", "]]]]><![CDATA[>")}]]>`;
  if (name.startsWith("?")) return writeInstruction(toName(name.slice(1)), value);
  return writeElement(toName(name), value);
}

function writeInstruction(target: string, value: Json): string {
  return `<?${target}${isJsonObject(value) ? writeAttributes(value) : ` ${writeCharacters(value)}`}?>`;
}

function writeElement(name: string, value: Json): string {
  if (value === null) return `<${name} />`;
  if (!isJsonObject(value)) return `<${name}>${writeCharacters(value)}</${name}>`;
  const inside = Object.entries(value).filter((member) => !isAttribute(member));
  const start = `<${name}${writeAttributes(value)}`;
  return inside.length === 0 ? `${start} />` : `${start}>${inside.map(writeNode).join("")}</${name}>`;
}

function writeAttributes(object: JsonObject): string {
  return Object.entries(object)
    .filter(isAttribute)
    .map(([name, value]) => ` ${toName(name.slice(1))}="${encodeValue(scalarText(value), /[&<>"]/g)}"`)
    .join("");
}

function isAttribute([name]: JsonMember): boolean {
  return name.startsWith("@");
}

function writeCharacters(value: Json): string {
  return encodeValue(scalarText(value), /[&<>]/g);
}

function scalarText(value: Json): string {
  return typeof value === "boolean" ? String(value) : toText(value);
}
