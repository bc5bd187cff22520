import type { Attr, Document, Node } from "@xmldom/xmldom";
import { spend } from "../budget.ts";
import { invalidValue } from "../error.ts";
import { MAX_XPATH_NODES } from "../limits.ts";
import { isElement } from "./document.ts";

/**
 * XPath sorts what it selects, and the DOM searches all siblings for each comparison: a few thousand take minutes.
 * So the nodes of this document are made to compare by number.
 */
export function numberNodes(document: Document): void {
  const numbers = new Map<Node | null, number>();
  // The nodes that XPath makes for namespaces come right after their element.
  const numberOf = (node: Node) => numbers.get(node) ?? (numbers.get((node as Attr).ownerElement) ?? 0) + 0.5;

  function compareDocumentPosition(this: Node, other: Node): number {
    spend(1);
    return numberOf(other) < numberOf(this) ? this.DOCUMENT_POSITION_PRECEDING : this.DOCUMENT_POSITION_FOLLOWING;
  }

  function number(node: Node): void {
    if (numbers.size === MAX_XPATH_NODES) {
      const limit = MAX_XPATH_NODES.toLocaleString("en-US");
      throw invalidValue(`The XML has more than ${limit} nodes.`, "Work on a smaller part, or read it with json().");
    }
    spend(4);
    numbers.set(node, numbers.size);
    node.compareDocumentPosition = compareDocumentPosition;
    for (const attribute of isElement(node) ? node.attributes : []) number(attribute);
    for (const child of node.childNodes) number(child);
  }
  number(document);
}
