export const STYLES = `
.subject { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
.subject h2 { margin-bottom: -8px; }
.subject > .scrolls td:first-child { font-weight: 500; white-space: nowrap; }
.sides { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 12px; }
.graph { flex: 2 1 320px; min-width: 0; padding: 12px; overflow-x: auto; }
.witnesses { flex: 3 1 560px; min-width: 0; display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
.witness summary { padding: 12px 16px; cursor: pointer; }
.witness h3 { display: inline; margin-right: 4px; }
.witness > div { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; padding: 0 16px 16px; }
.lanes table { min-width: 480px; table-layout: fixed; }
.lanes th { padding: 8px 10px; border-bottom: 1px solid var(--line); }
.lanes td { padding: 3px 10px; border-top: 0; }
.lanes tr > * + * { border-left: 1px solid var(--line); }
.lanes th:first-child { width: 84px; text-align: right; }
.lanes td:first-child { padding-top: 8px; color: var(--muted); font-size: 12px; font-variant-numeric: tabular-nums; text-align: right; }
.moment {
  --tone: var(--edge); padding: 4px 8px; border-left: 3px solid var(--tone); border-radius: 4px;
  background: color-mix(in srgb, var(--tone) 11%, transparent); font-size: 13px;
}
.moment b { margin-right: 6px; color: var(--tone); font-size: 11px; text-transform: uppercase; }
.moment.event { --tone: var(--accent); }
.moment.effect { --tone: var(--bad); }
.moment.fault { --tone: var(--warning); }
.moment.end { --tone: transparent; color: var(--muted); }
`;
