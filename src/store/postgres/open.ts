// Opens a PostgreSQL store: checks the server's settings and the role's rights, and creates or migrates the schema.
import pg from "pg";
import type { Clock } from "../../core/clock.ts";
import { type ProbeResult, probeResultOf } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import type { StoreBackend } from "../backend.ts";
import { isOlderFormat, type ReportMigration, statementsFrom, WAITING_FOR_MIGRATION } from "../migrations.ts";
import { newerFormat } from "../problems.ts";
import { FORMAT } from "../schema/index.ts";
import { type DatabaseAddress, readAddress } from "./address.ts";
import { postgresBackend } from "./backend.ts";
import { causeOf, clientConfig } from "./driver.ts";

/** What to advise when the store cannot be opened. Each pattern is tested against the SQLSTATE followed by the cause. */
const FIXES: [cause: RegExp, fix: string][] = [
  [/^28P01|password must be/, "Check the user name and the password."],
  [
    /^28000/,
    "Check the user name, and that the server's pg_hba.conf admits this host. It may want TLS: sslmode=verify-full.",
  ],
  [/^3D000/, "Create the database, or correct its name."],
  [/^42(P07|723|710)/, "The schema holds another program's objects. Choose one with ?schema=name in the URL."],
  [
    /^(2BP01|0A000)/,
    "A view or other object that Onceflow did not make depends on a table that the migration changes. Drop it, and make it again afterwards.",
  ],
  [
    /CERT|LEAF_SIGNATURE/,
    "Give the server's certificate authority with sslrootcert=FILE, and the host by its certified name. To encrypt without verifying the server, write sslmode=require.",
  ],
  [
    /support SSL/,
    "Turn TLS on at the server. If nobody else can reach the network between, add sslmode=disable to the URL.",
  ],
  [/^ENOENT|sslrootcert/, "Check the files that sslrootcert, sslcert and sslkey name."],
];

/**
 * Lifts, for a migration, the timeouts that a server or a role may have set. Only newer servers have
 * `transaction_timeout`.
 */
const LIFT_TIMEOUTS = `select set_config(name, '0', true) from pg_settings
  where name in ('statement_timeout', 'lock_timeout', 'transaction_timeout')`;

const MIN_SERVER_VERSION = 14;

export async function openPostgres(
  url: string,
  testClock: Clock | undefined,
  report?: ReportMigration,
): Promise<StoreBackend> {
  const address = readAddress(url);
  await withConnection(address, (client) => migrate(client, address, report));
  return postgresBackend(address, testClock);
}

/** Checks that a store could be opened there. It only reads, and takes no lock that a node would wait for. */
export function probePostgres(url: string): Promise<ProbeResult> {
  return probeResultOf(async () => {
    const address = readAddress(url);
    const isSetUp = await withConnection(address, (client) => inspect(client, address));
    return `The role may ${isSetUp ? "use" : "set up"} ${address.description}.`;
  });
}

/** Runs `use` on a connection of its own. Any error becomes a problem that says how to fix it. */
async function withConnection<Result>(
  address: DatabaseAddress,
  use: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  let client: pg.Client | undefined;
  try {
    client = new pg.Client(clientConfig(address)).on("error", () => {});
    await client.connect();
    return await use(client);
  } catch (error) {
    throw error instanceof Problem ? error : explain(error, address);
  } finally {
    await client?.end();
  }
}

function explain(error: unknown, { description }: DatabaseAddress): Problem {
  const state = error instanceof pg.DatabaseError ? error.code : "";
  const cause = causeOf(error);
  if (state === "42501") return missingRights(description, cause);
  const [, fix = "Check the host and the port, and that the server is running."] =
    FIXES.find(([pattern]) => pattern.test(state + cause)) ?? [];
  return new Problem({
    code: "database-unusable",
    problem: `Onceflow cannot open ${description} (${cause}). Nothing was changed.`,
    mend: fix,
  });
}

/**
 * Brings the schema to the current format in one transaction. If this throws, the caller must end the connection, which
 * rolls back.
 */
async function migrate(client: pg.Client, address: DatabaseAddress, report?: ReportMigration): Promise<void> {
  const { schema, description } = address;
  const name = pg.escapeIdentifier(schema);
  await checkSettings(client, description);

  // A statement may take any time, but a node that freezes between two statements loses its locks.
  await client.query(`begin; set local search_path = ${name}; set local idle_in_transaction_session_timeout = '10s'`);
  await client.query(LIFT_TIMEOUTS);
  await waitForOtherNodes(client, address, report);

  const format = await readFormat(client, address);
  if (format === 0) await createSchemaAndFormat(client, schema);
  for (const statement of statementsFrom(format, "postgres", report)) await client.query(statement);
  if (format < FORMAT) await client.query("update onceflow_format set format = $1", [FORMAT]);
  await checkRights(client, schema, description);
  await client.query("commit");
}

/**
 * Takes the migration lock. Of nodes that start together, one migrates, and the others wait here and then find nothing
 * to do.
 */
async function waitForOtherNodes(client: pg.Client, address: DatabaseAddress, report?: ReportMigration): Promise<void> {
  const lock = [`${address.schema}/migration`];
  const { rows } = await client.query("select pg_try_advisory_xact_lock(hashtextextended($1, 0)) as is_taken", lock);
  if (rows[0].is_taken) return;
  if (isOlderFormat(await readFormat(client, address))) report?.(WAITING_FOR_MIGRATION);
  await client.query("select pg_advisory_xact_lock(hashtextextended($1, 0))", lock);
}

async function createSchemaAndFormat(client: pg.Client, schema: string): Promise<void> {
  const { rowCount } = await client.query("select from pg_namespace where nspname = $1", [schema]);
  // Not `if not exists`, which needs a right on the database that a role which only owns the schema lacks.
  if (rowCount === 0) await client.query(`create schema ${pg.escapeIdentifier(schema)}`);
  await client.query(`create table ${pg.escapeIdentifier(schema)}.onceflow_format as select 0 as format`);
}

/** Throws the problems of `migrate` that can be found by reading alone. Says whether the schema is set up already. */
async function inspect(client: pg.Client, address: DatabaseAddress): Promise<boolean> {
  const { schema, description } = address;
  await checkSettings(client, description);
  if ((await readFormat(client, address)) > 0) {
    await checkRights(client, schema, description);
    return true;
  }
  const { rows } = await client.query(
    `select coalesce((select has_schema_privilege(oid, 'CREATE') from pg_namespace where nspname = $1),
       has_database_privilege(current_database(), 'CREATE')) as may_create`,
    [schema],
  );
  if (!rows[0].may_create) throw missingRights(description, "no CREATE");
  return false;
}

/** Gives 0 for a schema that is not set up, and refuses a newer format. */
async function readFormat(client: pg.Client, { schema, description }: DatabaseAddress): Promise<number> {
  const sql = "select from pg_tables where schemaname = $1 and tablename = 'onceflow_format'";
  if ((await client.query(sql, [schema])).rowCount === 0) return 0;
  const [{ format }] = (await client.query(`select format from ${pg.escapeIdentifier(schema)}.onceflow_format`)).rows;
  if (format > FORMAT) throw newerFormat(description, format, FORMAT);
  return format;
}

async function checkSettings(client: pg.Client, description: string): Promise<void> {
  const { rows } = await client.query(`select current_setting('server_version_num')::integer / 10000 as version,
    current_setting('server_encoding') as encoding, current_setting('transaction_isolation') as isolation,
    current_setting('transaction_read_only') as read_only`);
  const { version, encoding, isolation, read_only: readOnly } = rows[0];
  const unfit = (what: string, fix: string) =>
    new Problem({
      code: "database-unfit",
      problem: `Onceflow cannot use ${description}: the database ${what}. Nothing was changed.`,
      mend: fix,
    });

  if (version < MIN_SERVER_VERSION) throw unfit(`is on PostgreSQL ${version}`, `Use ${MIN_SERVER_VERSION} or later.`);
  if (encoding !== "UTF8") throw unfit(`has the encoding ${encoding}`, "Create a database with the encoding UTF8.");
  if (readOnly === "on") throw unfit("is read-only", "Connect to the primary server.");
  if (isolation !== "read committed") {
    const fix = "Run: ALTER ROLE CURRENT_USER SET default_transaction_isolation = 'read committed'.";
    throw unfit(`runs transactions as ${isolation}`, fix);
  }
}

async function checkRights(client: pg.Client, schema: string, description: string): Promise<void> {
  const { rows } = await client.query(
    `select relname as name, privilege
     from pg_class, unnest(case relkind when 'S' then '{USAGE}' else '{SELECT,INSERT,UPDATE,DELETE}'::text[] end) privilege
     where relnamespace = (select oid from pg_namespace where nspname = $1) and case relkind
       when 'r' then not has_table_privilege(oid, privilege) when 'S' then not has_sequence_privilege(oid, privilege) end
     limit 1`,
    [schema],
  );
  if (rows[0]) throw missingRights(description, `no ${rows[0].privilege} on ${rows[0].name}`);
}

function missingRights(description: string, cause: string): Problem {
  return new Problem({
    code: "database-rights",
    problem: `The role may not use ${description} (${cause}). Nothing was changed.`,
    mend: "Make it the owner of the schema and all in it, or grant it CREATE on the database so that it can make one.",
  });
}
