import type { Document } from "@xmldom/xmldom";
import type { Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { spend } from "../budget.ts";
import { invalidValue } from "../error.ts";
import { checkTextLength } from "../limits.ts";
import { fromNumeric } from "../values/numbers.ts";
import { xmlEnvelope } from "./document.ts";
import { numberNodes } from "./order.ts";
import { type XPathResult, xpathLibrary } from "./xpath.ts";

/** What it takes to set the library up, and to parse a character of the path. */
const STEPS_PER_PATH = 500;
const STEPS_PER_CHARACTER = 10;

/** XPath 1.0. A set of nodes is an array, also of one: XML for each element, and text for the rest. */
export function selectXml(document: Document, path: string): Json {
  numberNodes(document);
  const selected = evaluate(document, path);
  if (typeof selected === "number") return Number.isSafeInteger(selected) ? selected : fromNumeric(selected);
  if (!Array.isArray(selected)) return selected;

  let length = 0;
  return selected.map((node) => {
    const text = node.nodeValue ?? node.toString();
    spend(10 + text.length / 2);
    length += text.length;
    checkTextLength(length);
    return node.nodeValue ?? xmlEnvelope(text);
  });
}

function evaluate(document: Document, path: string): XPathResult {
  const xpath = xpathLibrary();
  spend(STEPS_PER_PATH + STEPS_PER_CHARACTER * path.length);
  try {
    return xpath.select(path, document);
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw invalidValue("The path is not valid XPath 1.0.", 'Match a name in a namespace with *[local-name()="name"].');
  }
}
