// The XPath library, made to spend from the budget. A short path can visit every node for every node, many times over.
import { createRequire } from "node:module";
import type { Node } from "@xmldom/xmldom";
import { spend } from "../budget.ts";
import { isElement } from "./document.ts";

export type XPathResult = string | number | boolean | Node[];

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

/** The package's own types would bring in those of a browser, and leave these classes out. */
interface XPathLibrary {
  select(path: string, node: Node): XPathResult;
  Step: { PRECEDING: number; NAMESPACE: number };
  PathExpr: Class & { applyStep(step: AxisStep, context: unknown, node: Node): Node[] };
  XNodeSet: Class;
  XString: Class;
  XNumber: Class;
  XBoolean: Class;
}

let library: XPathLibrary | undefined;

/** Loaded on use, since most configurations never meet XML. */
export function xpathLibrary(): XPathLibrary {
  library ??= metered(createRequire(import.meta.url)("xpath"));
  return library;
}

function metered(xpath: XPathLibrary): XPathLibrary {
  const { PathExpr, XNodeSet, XString, XNumber, XBoolean, Step } = xpath;
  // Every operator and function makes a value, and string functions go through theirs a character at a time.
  charge(XString.prototype, "init", (text) => 2 + String(text).length / 4);
  charge(XNumber.prototype, "init", (text) => 2 + String(text).length / 4);
  charge(XBoolean.prototype, "init", () => 2);
  charge(PathExpr.prototype, "evaluate", () => 10);
  charge(XNodeSet.prototype, "stringForNode", () => 1);
  XNodeSet.prototype.add = addToSet;

  const { applyStep } = PathExpr;
  PathExpr.applyStep = ({ axis, nodeTest }, context, from) => {
    spend(axis === Step.NAMESPACE ? 4 + attributesAround(from) : 4);
    let matched = 0;
    function matches(node: Node): boolean {
      // On this axis the library puts each match before all the others.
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

/** The library's own looks for a repeat by going through the whole set. */
function addToSet(this: NodeSet, node: Node): void {
  spend(2);
  this.members ??= new Set();
  if (this.members.has(node)) return;
  this.members.add(node);
  this.size = this.nodes.push(node);
  this.tree = null;
}

function attributesAround(node: Node | null): number {
  return node ? (isElement(node) ? node.attributes.length : 0) + 1 + attributesAround(node.parentNode) : 0;
}
