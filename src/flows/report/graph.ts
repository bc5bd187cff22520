// Draws a flow as SVG with no style sheet, ids or script. The colours come from the CSS variables of the page.
import type { Branch, Flow, Step, StepType } from "../../wdl/definitions/model.ts";
import { Html, html } from "./html.ts";
import {
  type BranchLayout,
  CARD,
  type ListLayout,
  layOut,
  lengthOfArrows,
  type StepArrow,
  type StepBox,
} from "./layout.ts";
import type { Tone } from "./page.ts";

export interface StepMark {
  tone: Tone;
  /** A word or two. */
  label: string;
  /** The id of the HTML element that the mark links to. */
  anchor?: string;
}

type MarkOf = (step: Step) => StepMark | undefined;

/**
 * A larger flow is not drawn, since layout time grows faster than the number of steps. This is twice Power Automate's
 * limit.
 */
const MAX_STEPS = 1_000;
const MAX_ARROW_ROWS = 2_000;
const MARGIN = 16;
/** A wide drawing shrinks to fit its page, but not below this scale, so that it stays legible. */
const MIN_SCALE = 0.7;
/** There is no font to measure text with, so widths are estimated from this average, in pixels. */
const LETTER_WIDTH = 6.8;

const CAPTIONS = new Map<Branch["kind"], string>([
  ["then", "If yes"],
  ["else", "If no"],
  ["default", "Default"],
]);

/** SVG paths on a grid of 16 by 16. */
const ICON_PATHS = {
  bolt: "M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z",
  plug: "M5.5 2v3M10.5 2v3M3.5 5h9v2a4.5 4.5 0 0 1-9 0zM8 11.5V14",
  exchange: "M2.5 5h11l-3-3M13.5 11h-11l3 3",
  fork: "M8 2v6M3 14V8h10v6",
  loop: "M13 8a5 5 0 1 1-2-4l2 1.5M13 2v3.5H9.5",
  frame: "M3 3h10v10H3z",
  clock: "M8 2a6 6 0 1 0 .01 0M8 5v3l2 2",
  stop: "M4 4l8 8M12 4l-8 8",
  data: "M3 4h10M3 8h10M3 12h6",
  question: "M5.5 5.5a2.5 2.5 0 1 1 3.5 2.3L8 8.5v1.5M8 13v.1",
};

const ICONS: Partial<Record<StepType, keyof typeof ICON_PATHS>> = {
  Http: "exchange",
  HttpWebhook: "exchange",
  Response: "exchange",
  Workflow: "exchange",
  If: "fork",
  Switch: "fork",
  Foreach: "loop",
  Until: "loop",
  Scope: "frame",
  Wait: "clock",
  Terminate: "stop",
  Unknown: "question",
};

/**
 * CSS for an element of class `sides` with two children: a `graphPanel`, and a panel of details that stays in view
 * while the graph scrolls.
 */
export const GRAPH_PANEL_STYLES = `
.sides { display: flex; flex-wrap: wrap; }
.graph {
  min-width: 0; padding: 16px; overflow-x: auto;
  background: radial-gradient(var(--line) 1px, transparent 1px) 0 0 / 16px 16px;
}
@media screen and (min-width: 900px) {
  .graph + * { position: sticky; top: 46px; align-self: start; max-height: calc(100vh - 46px); overflow-y: auto; }
}
summary::before { content: "▸"; color: var(--muted); }
[open] > summary::before { content: "▾"; }`;

export function graphPanel(flow: Flow, markOf: MarkOf): Html {
  return html`<div class="graph">${new Html(drawFlow(flow, markOf))}</div>`;
}

export function drawFlow(flow: Flow, markOf: MarkOf): string {
  const whyNot = whyNotDrawn(flow);
  if (whyNot) return frame(whyNot, 320, 20, html`<text y="14" fill="var(--muted)">${whyNot}</text>`);
  const list = layOut(flow.actions, flow.triggers);
  return frame(`The steps of ${flow.name}`, list.width, list.height, drawList(list, markOf));
}

function whyNotDrawn(flow: Flow): string | undefined {
  if (flow.triggers.length + flow.allActions.length > MAX_STEPS)
    return `A flow of more than ${MAX_STEPS} steps is not drawn.`;
  return lengthOfArrows(flow) > MAX_ARROW_ROWS ? "A flow with so many long arrows is not drawn." : undefined;
}

function frame(label: string, innerWidth: number, innerHeight: number, content: Html): string {
  const [width, height] = [Math.ceil(innerWidth) + 2 * MARGIN, Math.ceil(innerHeight) + 2 * MARGIN];
  return html`<svg xmlns="http://www.w3.org/2000/svg" role="group" aria-label="${label}" font-size="12"
style="min-width:${Math.round(width * MIN_SCALE)}px" width="${width}" height="${height}" viewBox="${-MARGIN} ${-MARGIN} ${width} ${height}">${content}</svg>`
    .markup;
}

function drawList({ boxes, arrows }: ListLayout, markOf: MarkOf): Html {
  return html`${arrows.map(drawArrow)}${boxes.map((box) => drawBox(box, markOf))}`;
}

function drawArrow({ points, label, labelAt }: StepArrow): Html {
  const bends = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    return last ? `C${last.x} ${(last.y + y) / 2} ${x} ${(last.y + y) / 2} ${x} ${y}` : `M${x} ${y}`;
  });
  const dashes = label && html` stroke-dasharray="4 3"`;
  const caption =
    label &&
    html`<text x="${labelAt.x}" y="${labelAt.y + 4}" text-anchor="middle" font-size="11" fill="var(--muted)"
stroke="var(--surface)" stroke-width="5" paint-order="stroke">${label}</text>`;
  return html`<path d="${bends}m-4 -5l4 5l4 -5" fill="none" stroke="var(--muted)"${dashes}/>${caption}`;
}

function drawBox({ step, x, y, width, height, branches }: StepBox, markOf: MarkOf): Html {
  const mark = markOf(step);
  const kind = subtitleOf(step);
  const isContainer = branches.length > 0;
  return html`<g transform="translate(${x} ${y})"><title>${step.name} (${kind})</title>
<rect width="${width}" height="${height}" rx="${step.role === "trigger" ? CARD.height / 2 : 8}"
fill="var(--${isContainer ? "accent" : "surface"})" fill-opacity="${isContainer ? 0.03 : 1}"
stroke="var(--${mark?.tone ?? "edge"})" stroke-width="${mark ? 2 : 1}"/>
<g transform="translate(8 8)">${drawIcon(step)}</g>
<text x="44" y="19" font-weight="500" fill="var(--text)">${shorten(step.name.replaceAll("_", " "), width - 56)}</text>
<text x="44" y="34" font-size="11" fill="var(--muted)">${shorten(kind, width - 40)}</text>
${branches.map((layout) => drawBranch(layout, markOf))}${mark && drawMark(mark, width)}</g>`;
}

/**
 * The line under a step's name. Where an operation's id is an HTTP method and a path, the path is left out, since it
 * can hold a secret.
 */
function subtitleOf({ operation, writtenType }: Step): string {
  return operation ? `${operation.connector} · ${operation.id.split(" ")[0]}` : writtenType;
}

function drawBranch(layout: BranchLayout, markOf: MarkOf): Html {
  const caption = CAPTIONS.get(layout.branch.kind) ?? layout.branch.name;
  const heading =
    caption &&
    html`<text x="${layout.width / 2}" y="-19" text-anchor="middle" font-size="11" font-weight="600"
fill="var(--muted)">${shorten(caption, layout.width)}</text><path d="M0 -13h${layout.width}" stroke="var(--edge)"/>`;
  return html`<g transform="translate(${layout.x} ${layout.y})">${heading}${drawList(layout, markOf)}</g>`;
}

function drawMark({ tone, label, anchor }: StepMark, boxWidth: number): Html {
  const text = shorten(label, CARD.width / 2);
  const width = Math.round(text.length * LETTER_WIDTH) + 12;
  const pill = html`<g transform="translate(${boxWidth + 6 - width} -9)"><rect width="${width}" height="18" rx="9"
fill="var(--${tone})"/><text x="${width / 2}" y="13" text-anchor="middle" font-size="11" font-weight="700"
fill="var(--surface)">${text}</text></g>`;
  return anchor === undefined ? pill : html`<a href="#${anchor}">${pill}</a>`;
}

/** Cuts out the middle, since step names often differ only at the end: "Initialize variable Total". */
function shorten(text: string, width: number): string {
  const [letters, maxLetters] = [[...text], Math.floor(width / LETTER_WIDTH)];
  if (letters.length <= maxLetters) return text;
  const half = Math.floor((maxLetters - 1) / 2);
  return [...letters.slice(0, half), "…", ...letters.slice(-half)].join("");
}

/** An icon of 28 by 28 pixels. Steps that reach outside the flow get the accent colour. */
function drawIcon({ role, type, operation }: Step): Html {
  const icon = role === "trigger" ? "bolt" : operation ? "plug" : (ICONS[type] ?? "data");
  const tone = ["bolt", "plug", "exchange"].includes(icon) ? "accent" : "muted";
  return html`<rect width="28" height="28" rx="${role === "trigger" ? 14 : 6}" fill="var(--${tone})" fill-opacity="0.14"/>
<path transform="translate(6 6)" d="${ICON_PATHS[icon]}" fill="none" stroke="var(--${tone})" stroke-width="1.5"
stroke-linecap="round" stroke-linejoin="round"/>`;
}
