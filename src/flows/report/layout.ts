// Works out the position of each step in the drawing of a flow. Each list of sibling actions is laid out separately by
// the dagre library, and then placed inside its container's box.
import { Graph, layout } from "@dagrejs/dagre";
import { byComponent } from "../../wdl/definitions/graph.ts";
import type { Branch, Flow, RunAfterStatus, Step } from "../../wdl/definitions/model.ts";
import { directlyBefore } from "../../wdl/definitions/order.ts";

export const CARD = { width: 248, height: 44 };
const PADDING = 14;
const CAPTION_HEIGHT = 20;
const EMPTY_LIST = { width: 64, height: 8 };

interface Point {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are the top left corner, relative to the enclosing list. */
export interface StepBox extends Size, Point {
  step: Step;
  branches: BranchLayout[];
}

export interface BranchLayout extends ListLayout, Point {
  branch: Branch;
}

export interface ListLayout extends Size {
  boxes: StepBox[];
  arrows: StepArrow[];
}

export interface StepArrow {
  /** From the bottom of one box to the top of the other. */
  points: Point[];
  /** The "run after" statuses. Undefined for the usual case of Succeeded alone. */
  label: string | undefined;
  labelAt: Point;
}

/**
 * Lays out one list of sibling actions. An action that runs after no other gets an arrow from each of the `triggers`.
 */
export function layOut(actions: Step[], triggers: Step[] = []): ListLayout {
  const boxes = [...triggers, ...actions].map(boxOf);
  if (boxes.length === 0) return { ...EMPTY_LIST, boxes, arrows: [] };

  // Steps are keyed by index: dagre keeps its nodes in plain objects, where a name such as __proto__ would be lost.
  const ids = new Map(boxes.map(({ step }, index) => [step, String(index)]));
  const graph = new Graph().setGraph({ rankalign: "top", ranksep: 24, nodesep: 24, edgesep: 16 });
  for (const [index, { width, height }] of boxes.entries()) graph.setNode(String(index), { width, height });
  for (const action of actions) {
    for (const { step, statuses } of incomingArrowsOf(action, triggers)) {
      const [from, to, label] = [step && ids.get(step), ids.get(action), labelOf(statuses)];
      const labelSize = label && { width: label.length * 6, height: 14, labelpos: "c" };
      if (from && to && from !== to) graph.setEdge(from, to, { ...labelSize, label });
    }
  }
  layout(graph);

  const arrows = graph.edges().map((edge: { v: string; w: string }): StepArrow => {
    const [from, to, { points, label, x = 0, y = 0 }] = [graph.node(edge.v), graph.node(edge.w), graph.edge(edge)];
    const [start, end] = [
      { x: from.x, y: from.y + from.height / 2 },
      { x: to.x, y: to.y - to.height / 2 },
    ];
    return { points: [start, ...points.slice(1, -1), end], label, labelAt: { x, y } };
  });
  const placed = boxes.map((box, index) => {
    const { x, y } = graph.node(String(index));
    return { ...box, x: x - box.width / 2, y: y - box.height / 2 };
  });
  return { width: graph.graph().width, height: graph.graph().height, boxes: placed, arrows };
}

/**
 * An upper bound on the total length of the drawing's arrows, counted in rows of boxes. The time and memory of a layout
 * grow with this number.
 */
export function lengthOfArrows({ triggers, allActions }: Flow): number {
  let length = 0;
  for (const action of allActions) {
    const { last } = rowsOf(action);
    if (action.runAfter.length === 0 && !action.within) length += triggers.length;
    for (const earlier of directlyBefore(action)) length += last - rowsOf(earlier).first;
  }
  return length;
}

/**
 * The range of the drawing's rows in which an action may be placed. Actions that wait for each other in a cycle share
 * one range.
 */
const rowsOf = byComponent(directlyBefore, (members: Step[], below: { first: number; last: number }[]) => {
  const first = below.reduce((row, { last }) => Math.max(row, last + 1), 0);
  return { first, last: first + members.length - 1 };
});

function incomingArrowsOf(
  { runAfter }: Step,
  triggers: Step[],
): { step: Step | undefined; statuses: RunAfterStatus[] }[] {
  return runAfter.length > 0 ? runAfter : triggers.map((step) => ({ step, statuses: ["Succeeded"] }));
}

function labelOf(statuses: RunAfterStatus[]): string | undefined {
  const label = statuses.join(", ").replace("TimedOut", "timed out").toLowerCase();
  return label === "succeeded" ? undefined : label;
}

/**
 * The box of a scope, condition or loop has a card with the step's name at the top, and under the card its branches
 * side by side.
 */
function boxOf(step: Step): StepBox {
  if (step.branches.length === 0) return { step, ...CARD, x: 0, y: 0, branches: [] };
  const lists = step.branches.map((branch) => ({ branch, ...layOut(branch.actions) }));
  const inner = lists.reduce((sum, list) => sum + list.width + PADDING, PADDING);
  const width = Math.max(inner, CARD.width);
  const y = CARD.height + PADDING + (lists.some(({ branch }) => branch.kind !== "body") ? CAPTION_HEIGHT : 0);

  let x = (width - inner) / 2 + PADDING;
  const branches = lists.map((list) => {
    const placed = { ...list, x, y };
    x += list.width + PADDING;
    return placed;
  });
  return { step, x: 0, y: 0, width, height: y + Math.max(...lists.map(({ height }) => height)) + PADDING, branches };
}
