export const STYLES = `
h2 + .verdict { margin-top: 0; }
.failures { margin-top: 12px; padding: 12px 18px 12px 34px; color: var(--bad); overflow-wrap: anywhere; }
.sides { display: flex; flex-wrap: wrap; margin-top: 12px; }
.graph {
  flex: 2 1 min-content; min-width: 0; padding: 16px; overflow-x: auto;
  background: radial-gradient(var(--line) 1px, transparent 1px) 0 0 / 16px 16px;
}
.steps { flex: 1 1 440px; min-width: 0; padding: 12px 16px; }
@media screen and (min-width: 900px) {
  .steps { position: sticky; top: 46px; align-self: start; max-height: calc(100vh - 46px); overflow-y: auto; }
}
summary { display: flex; align-items: baseline; gap: 8px; padding: 6px 8px; border-radius: 6px; cursor: pointer; }
summary:hover, details:has(:target) > summary { background: var(--sunken); }
summary::before { content: "▸"; color: var(--muted); }
[open] > summary::before { content: "▾"; }
summary b { min-width: 0; font-weight: 500; }
summary .muted { font-size: 12px; }
.time { margin-left: auto; white-space: nowrap; }
details > div { padding: 0 8px 12px 23px; }
details h4 { margin: 8px 0 4px; color: var(--muted); font-size: 11px; letter-spacing: 0.05em; text-transform: uppercase; }
details pre { max-height: 320px; overflow-y: auto; }
.error { color: var(--bad); }
.inner { margin-left: 11px; padding-left: 8px; border-left: 1px solid var(--line); }
`;
