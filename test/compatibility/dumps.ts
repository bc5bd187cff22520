// Stores as SQL text, which a diff shows and any later version of either database reads.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import Database from "better-sqlite3";
import { databaseFile } from "../../src/store/sqlite/data-folder.ts";
import { temporaryFolder } from "../support/folder.ts";
import { query } from "../support/postgres-server.mjs";

const DUMPED_SCHEMA = "dumped_schema";
export const schemaOf = (databaseUrl) => new URL(databaseUrl).searchParams.get("schema");

/** The service has its file locked, so a copy is read. */
export function dumpSqlite(dataFolder) {
  const copy = temporaryFolder();
  cpSync(dataFolder, copy, { recursive: true });
  const db = new Database(databaseFile(copy));
  const objects = db.prepare("select type, name, sql from sqlite_schema where sql not null").all();
  const tables = objects.filter(({ type, name }) => type === "table" && !name.startsWith("sqlite_"));
  const statements = [
    ...["application_id", "user_version"].map((name) => `pragma ${name} = ${db.pragma(name, { simple: true })}`),
    ...tables.flatMap(({ name, sql }) => [sql, ...insertsOf(db, name)]),
    ...["delete from sqlite_sequence", ...insertsOf(db, "sqlite_sequence")],
    ...objects.filter(({ type }) => type !== "table").map(({ sql }) => sql),
  ];
  db.close();
  return `${statements.join(";\n")};\n`;
}

function insertsOf(db, table) {
  const values = db.pragma(`table_info(${table})`).map(({ name }) => `quote("${name}")`);
  const rows = db.prepare(`select ${values} from ${table}`).raw().all();
  return rows.map((row) => `INSERT INTO ${table} VALUES (${row.join(", ")})`);
}

/** Without comments, psql's own commands, and the settings that only some versions of the server know. */
export function dumpPostgres(databaseUrl) {
  const [[server], schema] = [databaseUrl.split("?"), schemaOf(databaseUrl)];
  const flags = ["--inserts", "--no-owner", "--no-privileges", `--schema=${schema}`];
  const dump = execFileSync("pg_dump", [...flags, server], { encoding: "utf8" }).replaceAll(schema, DUMPED_SCHEMA);
  return dump.replace(/^(?:--(?: (?:Name|Data for|Dumped|PostgreSQL).*)?|\\.*|SET (?!check_function).*)\n+/gm, "");
}

/** The SQL may turn text into bytes with `bytea(text)`, as on PostgreSQL. */
export function changeSqlite(file, sql) {
  const db = new Database(file).function("bytea", (text) => Buffer.from(text));
  db.exec(`begin; ${sql} commit`).close();
}

export async function loadPostgres(dump, databaseUrl, more = "") {
  const schema = schemaOf(databaseUrl);
  await query(databaseUrl, `${dump.replaceAll(DUMPED_SCHEMA, schema)}; set search_path = ${schema}; ${more}`);
}

export function emptyTablesIn(dump) {
  const tables = Array.from(dump.matchAll(/^CREATE (?:UNLOGGED )?TABLE (\S+)/gm), ([, name]) => name);
  return tables.filter((name) => !dump.includes(`INSERT INTO ${name} `)).map((name) => name.split(".").at(-1));
}

/** The rows of one statement, as the database gives them, from a store that nothing else has open. */
export async function rowsIn({ dataFolder, databaseUrl }, sql) {
  if (databaseUrl) return query(`${databaseUrl}&options=-csearch_path=${schemaOf(databaseUrl)}`, sql);
  const db = new Database(databaseFile(dataFolder));
  const rows = db.prepare(sql).all();
  db.close();
  return rows;
}

/** All that a store defines, but for the order of its tables' columns. */
export async function definitionsIn(place) {
  const rows = await rowsIn(place, place.databaseUrl ? POSTGRES_DEFINITIONS : SQLITE_DEFINITIONS);
  const schema = place.databaseUrl ? `${schemaOf(place.databaseUrl)}.` : "";
  return rows.map(({ definition }) => definition.replaceAll(schema, "").replace(/\s+/g, " ").toLowerCase()).sort();
}

const SQLITE_DEFINITIONS = `
  select concat_ws(' ', name, 'strict', strict, 'without rowid', wr, 'autoincrement', sql like '%autoincrement%')
    as definition from pragma_table_list join sqlite_schema using (name)
  union all select concat_ws(' ', t.name, c.name, c.type, 'not null', "notnull", 'key', pk, dflt_value)
    from sqlite_schema t, pragma_table_info(t.name) c
  union all select concat_ws(' ', t.name, origin, (select group_concat(name) from pragma_index_info(i.name)))
    from sqlite_schema t, pragma_index_list(t.name) i where origin <> 'c'
  union all select sql from sqlite_schema where type <> 'table' and sql not null`;

const POSTGRES_DEFINITIONS = `
  with here as (select current_schema::regnamespace::oid as id)
  select concat_ws(' ', table_name, column_name, data_type, collation_name, is_nullable, column_default, is_identity)
    as definition from information_schema.columns where table_schema = current_schema
  union all select concat_ws(' ', relname, relkind, reloptions) from pg_class, here where relnamespace = id
  union all select indexdef from pg_indexes where schemaname = current_schema
  union all select definition from pg_views where schemaname = current_schema
  union all select pg_get_functiondef(oid) from pg_proc, here where pronamespace = id
  union all select pg_get_triggerdef(t.oid) from pg_trigger t join pg_class c on c.oid = tgrelid, here
    where relnamespace = id`;
