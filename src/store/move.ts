import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Database } from "better-sqlite3";
import { sql as raw } from "kysely";
import { Problem } from "../core/problem.ts";
import type { Sql } from "./backend.ts";
import {
  type AnyRow,
  COPIED_TABLES,
  comparePrimaryKey,
  findColumn,
  MAX_PER_STATEMENT,
  primaryKeyOf,
} from "./backup/copied-tables.ts";
import { inBatchesBySize } from "./batches.ts";
import type { ReportMigration } from "./migrations.ts";
import { readAddress } from "./postgres/address.ts";
import { openPostgres } from "./postgres/open.ts";
import { SCHEMA, type TableName } from "./schema/index.ts";
import { databaseFile, markAsMoved, refuseIfMoved } from "./sqlite/data-folder.ts";
import { openFile } from "./sqlite/file.ts";

export interface MoveProgress {
  table: string;
  /** Rows of this table that were written and read back equal. */
  verified: number;
  total: number;
}

interface CopyOptions {
  report?: (progress: MoveProgress) => void;
  reportMigration?: ReportMigration;
  beforeCommit?: () => void;
}

/**
 * Copies a stopped SQLite installation to PostgreSQL, and leaves a file in the data folder that keeps Onceflow from
 * starting on it again.
 */
export async function moveToPostgres(
  dataFolder: string,
  databaseUrl: string,
  report: (progress: MoveProgress) => void,
  reportMigration?: ReportMigration,
): Promise<void> {
  refuseIfMoved(dataFolder);
  if (!existsSync(databaseFile(dataFolder))) throw nothingToMove(dataFolder);
  // The folder is marked as moved before PostgreSQL commits. A crash between the two then leaves no usable copy, which
  // is safer than two copies that would each run the queued jobs.
  const beforeCommit = () => markAsMoved(dataFolder);
  await copyToPostgres(databaseFile(dataFolder), databaseUrl, { report, reportMigration, beforeCommit });
}

/** Copies a SQLite file into an empty PostgreSQL schema, in one transaction: all of it or nothing. */
export async function copyToPostgres(
  file: string,
  databaseUrl: string,
  { report = () => {}, reportMigration, beforeCommit }: CopyOptions = {},
): Promise<void> {
  const { schema, description } = readAddress(databaseUrl);
  const from = openFile(file, reportMigration);
  try {
    const backend = await openPostgres(databaseUrl, undefined);
    const moved = backend.transact(async (sql) => {
      await lockEmptySchema(sql, schema, description);
      for (const table of COPIED_TABLES) await copyTable(from, sql, table, report);
      await continueSequences(sql, schema);
      beforeCommit?.();
    });
    await moved.finally(() => backend.close());
  } finally {
    from.close();
  }
}

async function lockEmptySchema(sql: Sql, schema: string, description: string): Promise<void> {
  await raw`lock table ${raw.join(COPIED_TABLES.map((table) => raw.id(schema, table)))} in exclusive mode`.execute(sql);
  // Raises the usual idle timeout of 3 seconds, since reading and comparing a large body can take longer.
  await raw`set local idle_in_transaction_session_timeout = '5min'`.execute(sql);
  const event = await sql.selectFrom("events").select("seq").limit(1).executeTakeFirst();
  const entry = await sql.selectFrom("audit").select("id").limit(1).executeTakeFirst();
  const effect = await sql.selectFrom("effects").select("key").limit(1).executeTakeFirst();
  if (event || entry || effect) {
    throw new Problem({
      code: "database-not-empty",
      problem: `There is data in ${description} already. Nothing was changed.`,
      mend: "Use an empty schema: name one with ?schema=name in the URL.",
    });
  }
  // The tables are emptied, since even an unused store has its row of `queue_head`, and a trial start leaves tokens,
  // routes and the like behind.
  for (const table of COPIED_TABLES) await sql.deleteFrom(table).execute();
}

async function copyTable(from: Database, sql: Sql, table: TableName, report: (progress: MoveProgress) => void) {
  const total = Number(from.prepare(`select count(*) from ${table}`).pluck().get());

  let verified = 0;
  if (total === 0) report({ table, verified, total });
  const originals = from.prepare<[], AnyRow>(`select * from ${table} order by ${SCHEMA[table].key}`).iterate();
  const large = findColumn(table, "isLarge");
  const bytesOf = (row: AnyRow) => (large ? Buffer.byteLength((row[large] ?? "") as string | Uint8Array) : 0);
  for (const rows of inBatchesBySize(originals, MAX_PER_STATEMENT, bytesOf)) {
    await sql.insertInto(table).values(rows).execute();
    const copies = await sql
      .selectFrom(table)
      .selectAll()
      .where(comparePrimaryKey(table, ">=", rows[0]))
      .where(comparePrimaryKey(table, "<=", rows.at(-1)))
      .orderBy(primaryKeyOf(table))
      .execute();
    if (!isDeepStrictEqual(copies, rows)) throw copyDiffers(table);
    verified += rows.length;
    report({ table, verified, total });
  }
  if (verified !== total) throw copyDiffers(table);
}

async function continueSequences(sql: Sql, schema: string): Promise<void> {
  for (const table of COPIED_TABLES) {
    const column = findColumn(table, "isGenerated");
    if (column === undefined) continue;
    const sequence = raw`pg_get_serial_sequence(${`"${schema}".${table}`}, ${column})`;
    await raw`select setval(${sequence}, max(${raw.ref(column)})) from ${raw.id(schema, table)}`.execute(sql);
  }
}

function nothingToMove(dataFolder: string): Problem {
  return new Problem({
    code: "nothing-to-move",
    problem: `There is no Onceflow data in ${dataFolder}.`,
    mend: "Name the service's data folder with --data.",
  });
}

function copyDiffers(table: string): Problem {
  return new Problem({
    code: "copy-differs",
    problem: `The copy of the table ${table} differs from the original, so nothing was kept.`,
    mend: 'Keep using SQLite, and check its file with "pragma integrity_check" in the sqlite3 shell.',
  });
}
