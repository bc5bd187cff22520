export const STYLES = `
.badges { display: inline-flex; flex-wrap: wrap; gap: 4px; }
.where { display: block; max-width: 280px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.areas { columns: 340px; gap: 12px; }
.areas section { margin-bottom: 12px; padding: 14px 16px; font-size: 13px; break-inside: avoid; }
.areas h4 { margin: 12px 0 4px; color: var(--muted); font-size: 11px; letter-spacing: 0.05em; text-transform: uppercase; }
.areas label { display: flex; align-items: baseline; gap: 8px; margin-top: 4px; }
.areas input { flex: none; margin: 0; translate: 0 2px; }
.heading, .checked li { display: flex; justify-content: space-between; gap: 12px; }
.heading h3 { font-size: 15px; }
.heading .badges { align-items: start; justify-content: end; }
.checked { padding: 0; }
.checked span { flex: none; }
.flow { margin-bottom: 8px; }
.flow summary { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 12px; padding: 12px 16px; cursor: pointer; }
.flow summary::before { content: "▸"; color: var(--muted); }
.flow[open] summary::before { content: "▾"; }
.flow summary h3 { min-width: 0; }
.flow summary .badges { margin-left: auto; }
.sides { display: flex; flex-wrap: wrap; border-top: 1px solid var(--line); }
.graph {
  flex: 3 1 min-content; min-width: 0; padding: 16px; overflow-x: auto;
  background: radial-gradient(var(--line) 1px, transparent 1px) 0 0 / 16px 16px;
}
.findings { flex: 1 1 400px; min-width: 0; padding: 16px 20px; }
@media screen and (min-width: 900px) {
  .graph + .findings { position: sticky; top: 46px; align-self: start; max-height: calc(100vh - 46px); overflow-y: auto; }
}
.findings > * + * { margin-top: 12px; }
.findings code { overflow-wrap: anywhere; }
article { position: relative; padding: 12px 0 0 32px; border-top: 1px solid var(--line); break-inside: avoid; }
article > * { margin-bottom: 4px; }
article h4 a { color: inherit; }
article:target .number { outline: 4px solid color-mix(in srgb, var(--tone) 35%, transparent); }
.number {
  position: absolute; left: 0; min-width: 22px; border-radius: 11px; background: var(--tone); color: var(--surface);
  font-size: 12px; font-weight: 700; line-height: 22px; text-align: center;
}
@media print {
  .graph { overflow: visible; break-inside: avoid; }
  .graph svg { min-width: 0 !important; max-height: 23cm; }
}
`;
