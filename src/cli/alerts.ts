import { type Command, Option } from "commander";
import type { ApiAlert, ApiAlertChannel } from "../api/endpoints/alerts.ts";
import { Problem } from "../core/problem.ts";
import { addDefaultList, type PagingOptions, printPage, withPaging } from "./browse.ts";
import { apiGet, apiPost, type ClientOptions, requestJson } from "./client.ts";
import { examples, parseId, withServiceOptions } from "./options.ts";
import { print, printJson } from "./output.ts";
import { type TableColumns, table } from "./table.ts";

const ALERT_COLUMNS: TableColumns<ApiAlert> = {
  id: (alert) => alert.id,
  state: (alert) => alert.state,
  rule: (alert) => alert.rule,
  fired: (alert) => alert.firedAt,
  owner: (alert) => alert.owner,
  acknowledged: (alert) => alert.acknowledgedBy,
  summary: (alert) => alert.summary,
};

const CHANNEL_COLUMNS: TableColumns<ApiAlertChannel> = {
  name: (channel) => channel.name,
  type: (channel) => channel.type,
  state: (channel) => channel.state,
  pending: (channel) => channel.pending,
  delivered: (channel) => channel.lastDeliveredAt,
  error: (channel) => channel.error,
};

export function addAlerts(program: Command): void {
  const alerts = program
    .command("alerts")
    .description("list and acknowledge alerts, and test their channels")
    .addHelpText("after", examples("alerts --state firing", "alerts test ops"));

  withPaging(addDefaultList(alerts))
    .description("list alerts (the default)")
    .optionsGroup("Filters:")
    .addOption(new Option("--state <state>", "in this state").choices(["firing", "cleared"]))
    .addHelpText("after", examples("alerts list --state firing", "alerts list --newest"))
    .action(listAlerts);

  withServiceOptions(alerts.command("acknowledge"))
    .description("record that you have taken an alert on")
    .argument("<id>", "the alert's id", parseId)
    .option("--reason <text>", "a note for the audit log")
    .addHelpText("after", examples('alerts acknowledge 12 --reason "Asked the CRM team"'))
    .action(acknowledgeAlert);

  withServiceOptions(alerts.command("channels"))
    .description("show how the channels and the heartbeat fare")
    .addHelpText("after", examples("alerts channels"))
    .action(listChannels);

  withServiceOptions(alerts.command("test"))
    .description("have the service send a test through a channel")
    .argument("<channel>", "the channel's name")
    .addHelpText("after", examples("alerts test ops"))
    .action(testChannel);
}

async function listAlerts(options: PagingOptions & { state?: string }): Promise<void> {
  const { alert, alertQuery } = await import("../api/endpoints/alerts.ts");
  const listing = { path: "/alerts", query: alertQuery, item: alert, columns: ALERT_COLUMNS, none: "No alerts." };
  return printPage(listing, { state: options.state }, options);
}

async function acknowledgeAlert(id: number, options: ClientOptions & { reason?: string }): Promise<void> {
  const { alert } = await import("../api/endpoints/alerts.ts");
  const call = apiPost(options, `/alerts/${id}/acknowledge`, { reason: options.reason });
  const acknowledged = await requestJson(alert, call);
  if (options.json) printJson(acknowledged);
  else print(`Alert ${id} is acknowledged by ${acknowledged.acknowledgedBy}.`);
}

async function listChannels(options: ClientOptions): Promise<void> {
  const { alertChannels } = await import("../api/endpoints/alerts.ts");
  const channels = await requestJson(alertChannels, apiGet(options, "/alerts/channels"));
  if (options.json) return printJson(channels);
  const { items, heartbeat } = channels;
  const rows = heartbeat ? [...items, { ...heartbeat, name: "-", type: "heartbeat", pending: 0 }] : items;
  print(rows.length > 0 ? table(rows, CHANNEL_COLUMNS) : "No channels.");
}

async function testChannel(name: string, options: ClientOptions): Promise<void> {
  const { channelTest } = await import("../api/endpoints/alerts.ts");
  const sent = await requestJson(channelTest, apiPost(options, `/alerts/channels/${encodeURIComponent(name)}/test`));
  if (options.json) printJson(sent);
  if (sent.error !== null) {
    throw new Problem({
      code: "channel-failed",
      problem: `The test of "${name}" failed. ${sent.error}`,
      mend: `Check alerts.channels.${name} in the configuration.`,
    });
  }
  if (!options.json) print(`The channel "${name}" took the test. See that it has arrived.`);
}
