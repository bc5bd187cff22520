import type { Alerts } from "../../operations/alerts/alerts.ts";
import type { MonitoringStore } from "../../store/monitoring/index.ts";
import type { App } from "../app.ts";
import { notFound } from "../problems.ts";
import {
  acknowledgement,
  alert,
  alertChannels,
  alertQuery,
  alertRule,
  byChannel,
  channelTest,
} from "../schemas/alerts.ts";
import { pageOf } from "../schemas/replies.ts";
import { byId } from "../schemas/requests.ts";

export function addAlerts(app: App, monitoring: MonitoringStore, alerts: () => Alerts): void {
  app.get(
    "/alerts",
    {
      schema: { summary: "List alerts with their notices", querystring: alertQuery, response: { 200: pageOf(alert) } },
    },
    ({ query }) => monitoring.alerts.list(query.state, query),
  );

  app.get(
    "/alerts/rules",
    { schema: { summary: "List the alert rules in force", response: { 200: pageOf(alertRule) } } },
    async () => ({ items: await alerts().rules(), next: null }),
  );

  app.get(
    "/alerts/channels",
    { schema: { summary: "Show how the alert channels and the heartbeat fare", response: { 200: alertChannels } } },
    async () => ({ ...(await alerts().channels()), next: null }),
  );

  app.post(
    "/alerts/:id/acknowledge",
    {
      schema: {
        summary: "Record that someone has taken an alert on",
        params: byId,
        body: acknowledgement,
        response: { 200: alert },
      },
    },
    async ({ actor, params: { id }, body }) => {
      const acknowledged = await monitoring.alerts.acknowledge(id, { actor, reason: body?.reason ?? "" });
      if (!acknowledged) throw notFound(`alert ${id}`);
      return acknowledged;
    },
  );

  app.post(
    "/alerts/channels/:name/test",
    { schema: { summary: "Send a test through an alert channel", params: byChannel, response: { 200: channelTest } } },
    async ({ params: { name } }) => {
      const sent = await alerts().test(name);
      if (!sent) throw notFound(`alert channel named "${name}"`, 'Use one that "onceflow alerts channels" lists.');
      return sent;
    },
  );
}
