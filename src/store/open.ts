import { type Clock, systemClock } from "../core/clock.ts";
import type { ProbeResult } from "../core/probe.ts";
import type { StoreBackend } from "./backend.ts";
import type { ReportMigration } from "./migrations.ts";
import { createStore, type Store } from "./store.ts";

export type { MigrationProgress } from "./migrations.ts";

export interface StoreLocation {
  dataFolder: string;
  /** PostgreSQL, in place of SQLite in the data folder. */
  databaseUrl?: string | undefined;
  /** For tests. Without it, the store goes by the time of the machine that holds its data. */
  clock?: Clock | undefined;
  /** Called at each step while a store of an older format is migrated. */
  reportMigration?: ReportMigration | undefined;
}

export async function openStore(location: StoreLocation): Promise<Store> {
  return createStore(await openBackend(location));
}

export async function openBackend({
  dataFolder,
  databaseUrl,
  clock,
  reportMigration,
}: StoreLocation): Promise<StoreBackend> {
  if (databaseUrl === undefined)
    return (await import("./sqlite/open.ts")).openSqlite(dataFolder, clock ?? systemClock, reportMigration);
  return (await import("./postgres/open.ts")).openPostgres(databaseUrl, clock, reportMigration);
}

/** Says whether a store could be opened in this PostgreSQL database, and changes nothing there. */
export async function probeDatabase(databaseUrl: string): Promise<ProbeResult> {
  return (await import("./postgres/open.ts")).probePostgres(databaseUrl);
}
