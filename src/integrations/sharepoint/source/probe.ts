import { type ProbeResult, resultOf } from "../../../core/probe.ts";
import type { SourceContext } from "../../../core/source.ts";
import { probeNotices } from "../../shared/subscriptions/probe.ts";
import type { ListClient } from "../client/list.ts";
import { Shaper } from "../client/shaper.ts";
import type { ListConnection } from "./connect.ts";
import type { ListSettings } from "./settings.ts";

export async function probeList(
  { find, subscriptions }: ListConnection,
  settings: ListSettings,
  context: SourceContext,
): Promise<ProbeResult[]> {
  const reading = await resultOf(async () => tryReading(await find()));
  const notices = probeNotices(settings, context);
  if (reading.status === "failed" || notices.status !== "untried") return [reading, notices];

  // Through SharePoint's own API, notices take a permission that reading does not.
  const listing = await resultOf(async () => {
    await subscriptions.list();
    return "The app can see its subscriptions.";
  });
  return [reading, listing, notices];
}

/** Shaping an item also tries the lists of people and of lookups. */
async function tryReading(client: ListClient): Promise<string> {
  for await (const { rows } of client.read(undefined)) {
    const item = rows.find((row) => row.kind === "item");
    if (item) await new Shaper(client).shape(item);
    break;
  }
  return `The app can read the list, whose id is ${client.list.id}.`;
}
