import { sql as raw } from "kysely";
import { systemClock } from "../../core/clock.ts";
import type { Sql } from "../backend.ts";
import {
  type AnyRow,
  COPIED_TABLES,
  comparePrimaryKey,
  findColumn,
  MAX_PER_STATEMENT,
  primaryKeyOf,
} from "../backup/copied-tables.ts";
import { inBatchesBySize } from "../batches.ts";
import type { TableName } from "../schema/index.ts";
import { sqliteBackend } from "../sqlite/backend.ts";
import { ThreadConnection } from "../sqlite/open.ts";

/** Writes what PostgreSQL holds at one moment into a new SQLite file. It takes no lock that a commit would wait for. */
export async function copyToSqlite(postgres: Sql, file: string): Promise<void> {
  const { sql: copy, close } = sqliteBackend(await ThreadConnection.open(file), systemClock);
  try {
    // No write waits for the disk: after a crash, the half-written file is of no use anyway.
    await raw`pragma synchronous = off`.execute(copy);
    // The new file has its own row of `queue_head`, which would collide with the copied one.
    await copy.deleteFrom("queue_head").execute();
    await postgres.transaction().execute(async (snapshot) => {
      await raw`set transaction isolation level repeatable read, read only`.execute(snapshot);
      // Without a timeout, this transaction would hold up vacuum for good if the node froze.
      await raw`set local idle_in_transaction_session_timeout = '5min'`.execute(snapshot);
      for (const table of COPIED_TABLES) {
        for await (const rows of readInBatches(snapshot, table)) await copy.insertInto(table).values(rows).execute();
      }
    });
    // Closing the file makes a checkpoint too, but would not report a failure.
    await raw`pragma wal_checkpoint(truncate)`.execute(copy);
  } finally {
    await close();
  }
}

async function* readInBatches(sql: Sql, table: TableName): AsyncGenerator<AnyRow[]> {
  const all = sql.selectFrom(table).orderBy(primaryKeyOf(table)).limit(MAX_PER_STATEMENT.items);
  const large = findColumn(table, "isLarge");
  for (let rest = all; ; ) {
    const sizes =
      large && (await rest.select(raw<number | null>`octet_length(${raw.ref(large)})`.as("bytes")).execute());
    const rows: AnyRow[] = await (sizes ? rest.limit(countThatFits(sizes)) : rest).selectAll().execute();
    if (rows.length === 0) return;
    yield rows;
    rest = all.where(comparePrimaryKey(table, ">", rows.at(-1)));
  }
}

function countThatFits(sizes: { bytes: number | null }[]): number {
  const [first = []] = inBatchesBySize(sizes, MAX_PER_STATEMENT, ({ bytes }) => bytes ?? 0);
  return first.length;
}
