import type { Subscriptions } from "../../../clients/rest/subscriptions.ts";
import type { SourceContext } from "../../../core/source.ts";
import { GraphClient, tenantAllowance } from "../../shared/graph/client.ts";
import { GRAPH_URL } from "../../shared/graph/settings.ts";
import { GraphSubscriptions } from "../../shared/graph/subscriptions.ts";
import { SharePointClient } from "../client/client.ts";
import type { ListClient } from "../client/list.ts";
import { GraphList } from "../client/through-graph.ts";
import { RestList } from "../client/through-rest.ts";
import { ListWebhooks } from "../client/webhooks.ts";
import type { ListSettings } from "./settings.ts";

const LONGEST_GRAPH_MINUTES = 42_300;

export interface ListConnection {
  /** Looks the list up until it has been found. */
  find(): Promise<ListClient>;
  subscriptions: Subscriptions;
}

/** `signal` closes the connection. */
export function connect(settings: ListSettings, context: SourceContext, signal: AbortSignal): ListConnection {
  return (settings.api === "graph" ? throughGraph : throughRest)(settings, context, signal);
}

function throughGraph(settings: ListSettings, context: SourceContext, signal: AbortSignal): ListConnection {
  const graph = new GraphClient(settings, context, signal);
  const find = untilFound(() => GraphList.find(graph, settings.site, settings.list));
  const subscriptions = new GraphSubscriptions(graph, {
    resource: async () => (await find()).path,
    changeType: "updated",
    longestMinutes: LONGEST_GRAPH_MINUTES,
    permission: "Sites.ReadWrite.All",
  });
  return { find, subscriptions };
}

function throughRest(
  settings: ListSettings,
  { clock, allowances }: SourceContext,
  signal: AbortSignal,
): ListConnection {
  const { site, list, auth, calls } = settings;
  const audience = auth.audience === GRAPH_URL ? new URL(site).origin : auth.audience;
  const allowance = allowances.of(tenantAllowance(auth.tenant), calls);
  const sharePoint = new SharePointClient({ site, auth: { ...auth, audience }, allowance, clock, signal });
  const find = untilFound(() => RestList.find(sharePoint, list));
  return { find, subscriptions: new ListWebhooks(sharePoint, async () => (await find()).path) };
}

function untilFound<Found>(find: () => Promise<Found>): () => Promise<Found> {
  let finding: Promise<Found> | undefined;
  return () => {
    finding ??= find().catch((error: unknown) => {
      finding = undefined;
      throw error;
    });
    return finding;
  };
}
