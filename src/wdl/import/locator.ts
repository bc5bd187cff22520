// Where each value of a JSON text stands. A tree of objects would take many times the memory of the text.
import { type ParseOptions, visit } from "jsonc-parser";
import type { JsonPath } from "../definitions/model.ts";
import { byName } from "../definitions/values.ts";
import { positionsIn, type TextPosition } from "./text.ts";

/** The values in the order of the text, by their numbers. */
interface Outline {
  /** Of the value's key, if it has one. */
  offsets: number[];
  keys: (string | undefined)[];
  /** The number of the first value that is not inside it. */
  ends: number[];
}

type FindChild = (key: string | number) => number | undefined;

/** `masked` is what the parser reads. It has the same offsets as `text`. */
export function locatorFor(text: string, masked: string, options: ParseOptions): (path: JsonPath) => TextPosition {
  const outline = outlineOf(masked, options);
  const positionAt = positionsIn(text);
  const finders = new Map<number, FindChild>();
  return (path) => {
    let owner = 0;
    for (const key of path) {
      const find = finders.get(owner) ?? finderIn(owner, outline);
      finders.set(owner, find);
      const child = find(key);
      if (child === undefined) break;
      owner = child;
    }
    return positionAt(outline.offsets[owner] ?? 0);
  };
}

function outlineOf(text: string, options: ParseOptions): Outline {
  const outline: Outline = { offsets: [], keys: [], ends: [] };
  const { offsets, keys, ends } = outline;
  const open: number[] = [];
  let member: { key: string; offset: number } | undefined;
  function add(offset: number): number {
    keys.push(member?.key);
    ends.push(offsets.push(member?.offset ?? offset));
    member = undefined;
    return offsets.length - 1;
  }
  function begin(offset: number): void {
    open.push(add(offset));
  }
  function end(): void {
    ends[open.pop() ?? 0] = offsets.length;
  }

  const visitor: Parameters<typeof visit>[1] = {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onObjectProperty: (key, offset) => {
      member = { key, offset };
    },
    onLiteralValue: (_, offset) => add(offset),
  };
  visit(text, visitor, options);
  return outline;
}

function finderIn(owner: number, { keys, ends }: Outline): FindChild {
  const children: number[] = [];
  for (let child = owner + 1; child < (ends[owner] ?? 0); child = ends[child] ?? Infinity) children.push(child);
  if (keys[owner + 1] === undefined) return (key) => (typeof key === "number" ? children[key] : undefined);
  const named = byName(children.map((child) => ({ name: keys[child] ?? "", child })));
  return (key) => (typeof key === "string" ? named(key)?.child : undefined);
}
