// Evaluates XPath within an expression's budget. Even a short path can take quadratic time or worse, so the XPath
// library is patched to spend budget steps.

import { createRequire } from "node:module";
import type { Attr, Document, Node } from "@xmldom/xmldom";
import type { Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { formatNumber } from "../../../core/text.ts";
import { invalidValue } from "../error.ts";
import { checkTextLength, MAX_XPATH_NODES, spend } from "../limits.ts";
import { fromNumeric } from "../values/types.ts";
import { isElement, xmlEnvelope } from "./document.ts";

type XPathResult = string | number | boolean | Node[];

type Method = (this: never, ...args: never[]) => unknown;
type Methods = Record<string, Method>;
type Class = { prototype: Methods };

interface NodeSet {
  nodes: Node[];
  size: number;
  tree: unknown;
  members?: Set<Node>;
}

interface AxisStep {
  axis: number;
  nodeTest: { matches(node: Node, context: unknown): boolean };
}

/** Declared here, because the package's own types pull in the browser's types and lack these internal classes. */
interface XPathLibrary {
  select(path: string, node: Node): XPathResult;
  Step: { PRECEDING: number; NAMESPACE: number };
  PathExpr: Class & { applyStep(step: AxisStep, context: unknown, node: Node): Node[] };
  XNodeSet: Class;
  XString: Class;
  XNumber: Class;
  XBoolean: Class;
}

/** The budget steps for each XPath expression, and for parsing each of its characters. */
const STEPS_PER_PATH = 500;
const STEPS_PER_CHARACTER = 10;

let library: XPathLibrary | undefined;

/**
 * Evaluates XPath 1.0. A set of nodes, even of one node, gives an array: XML for each element, and text for other
 * nodes.
 */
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

/**
 * XPath sorts the nodes that it selects, and the DOM compares two nodes by searching all their siblings, so a few
 * thousand nodes take minutes. This numbers the document's nodes, and makes them compare by number.
 */
function numberNodes(document: Document): void {
  const numbers = new Map<Node | null, number>();
  // The library makes its own nodes for namespaces, which have no number. They sort right after their element.
  const numberOf = (node: Node) => numbers.get(node) ?? (numbers.get((node as Attr).ownerElement) ?? 0) + 0.5;

  function compareDocumentPosition(this: Node, other: Node): number {
    spend(1);
    return numberOf(other) < numberOf(this) ? this.DOCUMENT_POSITION_PRECEDING : this.DOCUMENT_POSITION_FOLLOWING;
  }

  function number(node: Node): void {
    if (numbers.size === MAX_XPATH_NODES) {
      const limit = formatNumber(MAX_XPATH_NODES);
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

/** Loaded on use, since most configurations never meet XML. */
function xpathLibrary(): XPathLibrary {
  library ??= metered(createRequire(import.meta.url)("xpath"));
  return library;
}

function metered(xpath: XPathLibrary): XPathLibrary {
  const { PathExpr, XNodeSet, XString, XNumber, XBoolean, Step } = xpath;
  // Every XPath operator and function creates a string, number or boolean, so spending in their constructors covers all
  // of them. Length counts too, since string functions read one character at a time.
  charge(XString.prototype, "init", (text) => 2 + String(text).length / 4);
  charge(XNumber.prototype, "init", (text) => 2 + String(text).length / 4);
  charge(XBoolean.prototype, "init", () => 2);
  charge(PathExpr.prototype, "evaluate", () => 10);
  charge(XNodeSet.prototype, "stringForNode", () => 1);
  XNodeSet.prototype.add = addToSet;

  const { applyStep } = PathExpr;
  PathExpr.applyStep = ({ axis, nodeTest }, context, from) => {
    spend(axis === Step.NAMESPACE ? 4 + attributesUpToRoot(from) : 4);
    let matched = 0;
    function matches(node: Node): boolean {
      // On the `preceding` axis a node costs more with each match, since the library inserts matches at the front of an
      // array.
      spend(axis === Step.PRECEDING ? 1 + matched / 256 : 1);
      const isMatch = nodeTest.matches(node, context);
      if (isMatch) matched++;
      return isMatch;
    }
    return applyStep({ axis, nodeTest: { matches } }, context, from);
  };
  return xpath;
}

function charge(methods: Methods, name: string, steps: (first: unknown) => number): void {
  const original = methods[name];
  if (!original) throw new Error(`The XPath library no longer has the method ${name}.`);
  methods[name] = function (...args) {
    spend(steps(args[0]));
    return original.apply(this, args);
  };
}

/** Replaces the library's `add`, which scans all nodes for a duplicate and so takes quadratic time to build a set. */
function addToSet(this: NodeSet, node: Node): void {
  spend(2);
  this.members ??= new Set();
  if (this.members.has(node)) return;
  this.members.add(node);
  this.size = this.nodes.push(node);
  this.tree = null;
}

function attributesUpToRoot(node: Node | null): number {
  return node ? (isElement(node) ? node.attributes.length : 0) + 1 + attributesUpToRoot(node.parentNode) : 0;
}
