import { type ProbeResult, resultOf } from "../../../core/probe.ts";
import type { DataverseClient } from "../client/client.ts";
import { columnsToRead, trackedTable } from "./feed.ts";
import type { Tracking } from "./settings.ts";

export function tryTracking(client: DataverseClient, tracking: Tracking): Promise<ProbeResult> {
  return resultOf(async () => {
    const table = await trackedTable(client, tracking.table);
    await client.tryReading(table, columnsToRead(tracking) ?? [table.idColumn]);
    return `The app can read the table ${table.name}, and its changes are tracked.`;
  });
}

/** Every environment has this table, so it shows that the app is let in. */
const USERS = "systemuser";

export function trySigningIn(client: DataverseClient): Promise<ProbeResult> {
  return resultOf(async () => {
    await client.table(USERS);
    return "The app can sign in to Dataverse. Its right to read a table shows only when a message of it is cut down.";
  });
}
