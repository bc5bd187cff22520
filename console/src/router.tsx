import { createRootRoute, createRoute, createRouter, type RouteComponent } from "@tanstack/react-router";
import { toQueryString } from "./api/client.ts";
import { Empty } from "./components/states.tsx";
import { AlertsPage } from "./pages/alerts/alerts-page.tsx";
import { AuditPage } from "./pages/audit/audit-page.tsx";
import { EntryPage } from "./pages/audit/entry-page.tsx";
import { DeadLettersPage } from "./pages/dead-letters/dead-letters-page.tsx";
import { EventsPage } from "./pages/events/events-page.tsx";
import { SearchPage } from "./pages/events/search-page.tsx";
import { EffectPage } from "./pages/ledger/effect-page.tsx";
import { LedgerPage } from "./pages/ledger/ledger-page.tsx";
import { OverviewPage } from "./pages/overview/overview-page.tsx";
import { PlaygroundPage } from "./pages/playground/playground-page.tsx";
import { RoutePage } from "./pages/routes/route-page.tsx";
import { RoutesPage } from "./pages/routes/routes-page.tsx";
import { SourcePage } from "./pages/sources/source-page.tsx";
import { SourcesPage } from "./pages/sources/sources-page.tsx";
import { TokensPage } from "./pages/tokens/tokens-page.tsx";
import { TracePage } from "./pages/trace/trace-page.tsx";
import { Shell } from "./shell/shell.tsx";

const root = createRootRoute({ component: Shell });

/**
 * Declares a page. `parameters` are the names in its URL's query. Its path lies under a section's path: see
 * shell/sections.ts.
 */
function page<Path extends string, Name extends string = never>(
  path: Path,
  component: RouteComponent,
  parameters: Name[] = [],
) {
  const validateSearch = (search: Record<string, unknown>) =>
    Object.fromEntries(parameters.map((name) => [name, search[name] || undefined])) as { [_ in Name]?: string };
  return createRoute({ getParentRoute: () => root, path, component, validateSearch });
}

export const router = createRouter({
  routeTree: root.addChildren([
    page("/", OverviewPage, ["range"]),
    page("/search", SearchPage, ["q"]),
    page("/events", EventsPage, ["source", "after"]),
    page("/events/$seq", TracePage),
    page("/dead-letters", DeadLettersPage, ["route", "reason", "type", "subject", "key", "since", "until", "after"]),
    page("/sources", SourcesPage),
    page("/sources/$name", SourcePage, ["after", "waitingAfter", "ignoredAfter"]),
    page("/routes", RoutesPage),
    page("/routes/$name", RoutePage, ["range", "state", "after"]),
    page("/alerts", AlertsPage, ["state", "after"]),
    page("/ledger", LedgerPage, ["key", "scope", "status", "after"]),
    page("/ledger/effect", EffectPage, ["scope", "key"]),
    page("/audit", AuditPage, ["after"]),
    page("/audit/$id", EntryPage, ["after"]),
    page("/playground", PlaygroundPage, ["seq", "expression"]),
    page("/tokens", TokensPage),
  ]),
  // The router's default parser reads each value as JSON, which would round a long id.
  parseSearch: (query) => Object.fromEntries(new URLSearchParams(query)),
  stringifySearch: toQueryString,
  defaultNotFoundComponent: () => <Empty icon="search" title="There is no such page" />,
  defaultErrorComponent: () => (
    <Empty icon="warning" title="This page failed">
      <p>Load it again. If Onceflow was just upgraded, that fetches the new console.</p>
    </Empty>
  ),
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
