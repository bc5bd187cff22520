import { type Content, Html, html } from "./html.ts";
import { STYLES } from "./styles.ts";

/** Each is the name of a colour, here and in the console. */
export type Tone = "good" | "bad" | "warning" | "accent" | "muted";

export interface Page {
  title: string;
  subtitle: string;
  body: Content;
  /** Links in the bar at the top: the id of a heading, and its label. */
  contents?: [id: string, label: string][];
  /** CSS that only this kind of page needs. */
  styles?: string;
}

/** One file that needs nothing else. Its policy forbids scripts and requests, should markup ever slip in. */
export function writePage({ title, subtitle, body, contents = [], styles = "" }: Page): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Onceflow</title>
<style>${new Html(STYLES + styles)}</style>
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

/** The one thing that a reader should take from the page. */
export function verdict(tone: Tone, headline: string, detail: string): Html {
  return html`<div class="verdict" style="--tone:var(--${tone})"><b>${headline}</b><p>${detail}</p></div>`;
}

/** A row of large numbers. One that is zero has no colour. */
export function figures(all: { amount: number; label: string; tone?: Tone }[]): Html {
  const cards = all.map(({ amount, label, tone }) => {
    const colour = tone && amount > 0 ? tone : "text";
    return html`<li class="card"><b style="color:var(--${colour})">${amount.toLocaleString("en")}</b>${label}</li>`;
  });
  return html`<ul class="figures">${cards}</ul>`;
}

export function table(headings: string[], rows: Content[][]): Html {
  const head = headings.map((heading) => html`<th>${heading}</th>`);
  const body = rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return html`<div class="card scrolls"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}
