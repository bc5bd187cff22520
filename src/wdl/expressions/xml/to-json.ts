// The mapping is that of Json.NET, whose output Microsoft's examples show.
import type { Element, Node } from "@xmldom/xmldom";
import type { Json, JsonObject } from "../../../core/json.ts";
import { isElement, parseXml } from "./document.ts";

const DECLARED = /(\w+)\s*=\s*["']([^"']*)["']/g;

export function xmlToJson(text: string): JsonObject {
  return readChildren(parseXml(text));
}

/** By name. A name that repeats has an array. */
function readChildren(parent: Node): JsonObject {
  const groups = new Map<string, Json[]>();
  for (const [name, value] of [...parent.childNodes].flatMap(readNode)) {
    const group = groups.get(name);
    if (group) group.push(value);
    else groups.set(name, [value]);
  }
  return Object.fromEntries([...groups].map(([name, all]) => [name, all.length > 1 ? all : (all[0] ?? null)]));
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
