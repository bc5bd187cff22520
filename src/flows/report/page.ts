// The frame, the building blocks and the styles that all HTML reports share.
import { formatNumber } from "../../core/text.ts";
import { Html, type HtmlContent, html } from "./html.ts";

/** The name of a CSS colour variable, both in the reports and in the console. */
export type Tone = "good" | "bad" | "warning" | "accent" | "muted";

export interface HtmlPage {
  title: string;
  subtitle: string;
  body: HtmlContent;
  /** Links in the bar at the top: the id of a heading, and its label. */
  contents?: [id: string, label: string][];
  /** CSS that only this kind of page needs. */
  styles?: string;
}

/** The CSS declarations of a small heading in capitals. */
export const SMALL_HEADING = "color: var(--muted); font-size: 11px; letter-spacing: 0.05em; text-transform: uppercase;";

/** A self-contained page. Its security policy forbids scripts and requests, in case markup goes unescaped. */
export function writePage({ title, subtitle, body, contents = [], styles = "" }: HtmlPage): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Onceflow</title>
<style>${new Html(PAGE_STYLES + styles)}</style>
</head>
<body>
<nav><a class="brand" href="#">Onceflow</a>${contents.map(([id, label]) => html`<a href="#${id}">${label}</a>`)}</nav>
<header><h1>${title}</h1><p class="muted">${subtitle}</p></header>
<main>${body}</main>
</body>
</html>`.markup;
}

export function badge(tone: Tone, text: string): Html {
  return html`<span class="badge" style="--tone:var(--${tone})">${text}</span>`;
}

/** The coloured banner that states a report's main result. */
export function banner(tone: Tone, headline: string, detail: string): Html {
  return html`<div class="verdict" style="--tone:var(--${tone})"><b>${headline}</b><p>${detail}</p></div>`;
}

/** A row of large numbers. A zero is shown without colour. */
export function figures(all: { amount: number; label: string; tone?: Tone }[]): Html {
  const cards = all.map(({ amount, label, tone }) => {
    const colour = tone && amount > 0 ? tone : "text";
    return html`<li class="card"><b style="color:var(--${colour})">${formatNumber(amount)}</b>${label}</li>`;
  });
  return html`<ul class="figures">${cards}</ul>`;
}

export function table(headings: string[], rows: HtmlContent[][]): Html {
  const head = headings.map((heading) => html`<th>${heading}</th>`);
  const body = rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return html`<div class="card scrolls"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

/**
 * The colour variables have the same names and values as the console's, because both a report and the console show
 * `drawFlow`'s SVG.
 */
const PAGE_STYLES = `
:root {
  color-scheme: light dark;
  --ground: light-dark(#f6f7f9, #0e1015);
  --surface: light-dark(#fff, #171a21);
  --sunken: light-dark(#f3f4f7, #1f232c);
  --line: light-dark(#e4e6ec, #282d38);
  --edge: light-dark(#cdd1db, #3d4452);
  --text: light-dark(#191c26, #e8eaf0);
  --muted: light-dark(#5c6375, #9ba3b5);
  --accent: light-dark(#4353d9, #93a0ff);
  --good: light-dark(#0f7549, #52cc93);
  --bad: light-dark(#bd2533, #ff8790);
  --warning: light-dark(#925a00, #efb750);
}
* { box-sizing: border-box; }
[id] { scroll-margin-top: 104px; }
body {
  max-width: 1400px; margin: 0 auto; padding: 0 24px 64px; background: var(--ground); color: var(--text);
  font: 14px / 1.5 system-ui, "Segoe UI", sans-serif; overflow-wrap: break-word;
}
h1, h2, h3, h4, p, ul, ol { margin: 0; }
h1 { font-size: 28px; line-height: 1.3; letter-spacing: -0.02em; }
h2 { margin: 40px 0 12px; font-size: 18px; break-after: avoid; }
h3, h4 { font-size: 14px; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
code, pre { font: 12px / 1.5 ui-monospace, Consolas, monospace; }
pre {
  margin: 0; padding: 8px 10px; border-radius: 6px; background: var(--sunken);
  white-space: pre-wrap; overflow-wrap: anywhere; user-select: all;
}
table { width: 100%; border-collapse: collapse; }
th, td { padding: 10px 16px; text-align: left; vertical-align: top; }
th { color: var(--muted); font-size: 12px; font-weight: 600; }
td { border-top: 1px solid var(--line); }
tr { break-inside: avoid; }
nav {
  position: sticky; top: 0; z-index: 1; display: flex; gap: 24px; margin-bottom: 32px; padding: 12px 0; overflow-x: auto;
  border-bottom: 1px solid var(--line); background: var(--ground); white-space: nowrap;
}
nav a { color: var(--muted); }
nav .brand { margin-right: auto; color: var(--accent); font-weight: 700; }
.verdict {
  margin-top: 24px; padding: 14px 18px; border: 1px solid color-mix(in srgb, var(--tone) 35%, transparent);
  border-radius: 10px; background: color-mix(in srgb, var(--tone) 8%, var(--surface));
}
.verdict b { color: var(--tone); font-size: 17px; }
.muted { color: var(--muted); }
.card { border: 1px solid var(--line); border-radius: 10px; background: var(--surface); }
.scrolls { overflow-x: auto; }
.badge {
  display: inline-block; padding: 1px 8px; border-radius: 10px; color: var(--tone);
  background: color-mix(in srgb, var(--tone) 13%, transparent); font-size: 12px; font-weight: 600; white-space: nowrap;
}
.figures {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(110px, 1fr)); gap: 12px;
  margin-top: 12px; padding: 0; list-style: none;
}
.figures li { padding: 12px 16px; color: var(--muted); }
.figures b { display: block; font-size: 26px; line-height: 1.25; }
svg { display: block; max-width: 100%; height: auto; margin: 0 auto; }
@media print {
  :root { color-scheme: light; print-color-adjust: exact; }
  body { padding: 0; background: none; font-size: 12px; }
  ::details-content { content-visibility: visible; }
  nav { display: none; }
  .scrolls { overflow: visible; }
}
`;
