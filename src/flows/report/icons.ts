import type { Step } from "../../wdl/definitions/model.ts";
import type { StepType } from "../../wdl/definitions/step-types.ts";
import { type Html, html } from "./html.ts";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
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

const ICONS: Partial<Record<StepType, keyof typeof PATHS>> = {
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

/** A square of 28. Steps that reach outside the flow have colour. */
export function drawIcon({ role, type, operation }: Step): Html {
  const icon = role === "trigger" ? "bolt" : operation ? "plug" : (ICONS[type] ?? "data");
  const tone = ["bolt", "plug", "exchange"].includes(icon) ? "accent" : "muted";
  return html`<rect width="28" height="28" rx="${role === "trigger" ? 14 : 6}" fill="var(--${tone})" fill-opacity="0.14"/>
<path transform="translate(6 6)" d="${PATHS[icon]}" fill="none" stroke="var(--${tone})" stroke-width="1.5"
stroke-linecap="round" stroke-linejoin="round"/>`;
}
