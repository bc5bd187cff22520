// The two statements of a commit on PostgreSQL: the load, which answers the rules' queries, and the write. Both are
// generated from the declared queries and tables, and hold none of the queue's rules.
import { getOrMake } from "../../core/collections.ts";
import type { CommitWrites } from "../commit/draft.ts";
import { columnsOf, onConflict, type TableChange } from "../commit/draft-rows.ts";
import type { KeyPart, ReadRows, RowQuery } from "../commit/queries.ts";
import { type ColumnDefinition, SCHEMA } from "../schema/index.ts";
import { ARRAY_TYPES, type ArrayWriter } from "./arrays.ts";
import type { PostgresStatement, TextRow } from "./driver.ts";

export const NOW = "floor(extract(epoch from clock_timestamp()) * 1000)::bigint";

/** The advisory lock that a writer of the queue holds, for one statement or one short transaction. */
export const QUEUE_LOCK = "hashtextextended(current_schema || '/queue', 0)";

const TAKE_LOCK = `(select pg_advisory_xact_lock(${QUEUE_LOCK})) is not null`;

/** A revision is random, not counted up, so that none comes twice even if the database loses commits in a failover. */
export const NEW_REVISION = "revision = floor(random() * 2 ^ 52)";

export const IS_UNRESERVED = `coalesce(reserved_until, 0) <= ${NOW}`;

/**
 * The SQL of statements, by the queries and changes that they hold. Generating the text takes longer than running it.
 */
const texts = new Map<string, string>();
const MAX_CACHED_TEXTS = 1_000;

const typeOf = (part: KeyPart | undefined): ColumnDefinition["type"] => (typeof part === "number" ? "integer" : "text");

export type PendingQueries = [RowQuery, KeyPart[][]][];

/**
 * The statement that answers a commit's queries. Its one row has the revision, the time, whether another node has
 * reserved the next write, and then a column for each query. That column is a JSON list of pairs: the position of one
 * of the query's keys, from 1, and a row found for that key.
 */
export function loadStatement(writer: ArrayWriter, node: string, pending: PendingQueries): PostgresStatement {
  const text = cachedSql(namesOf(pending), () => {
    const parameter = parameterMaker();
    const head = `revision, ${NOW}, reserved_by <> ${parameter("text")} and reserved_until > ${NOW}`;
    return `select ${[head, ...subqueriesFor(pending, parameter)].join(",\n")} from queue_head`;
  });
  writer.reset();
  return { text, values: [node, ...writeKeys(writer, pending)] };
}

/**
 * The statement that writes a commit. It writes all of the changes if the queue is still at `revision` and no query in
 * `unloaded` has a row, and otherwise none. If it writes, it gives the time and the new revision, and notifies other
 * nodes of the routes in `announced`.
 */
export function writeStatement(
  writer: ArrayWriter,
  { revision, unloaded }: { revision: number; unloaded: PendingQueries },
  { changes, lastEvent, lastJob }: CommitWrites,
  announced: string[],
): PostgresStatement {
  const text = cachedSql(
    `write ${namesOf(unloaded)} ${changes.map(({ action, table }) => `${action} ${table}`)}`,
    () => {
      const parameter = parameterMaker();
      const [seen, event, job, routes] = ["bigint", "bigint", "bigint", "json"].map(parameter);
      const conditions = [`revision = ${seen}`, ...subqueriesFor(unloaded, parameter).map((rows) => `${rows} is null`)];
      const steps = changes.map((change, index) => `step_${index} as (${sqlOfChange(change, parameter)})`);
      return `with head as (
        update queue_head set ${NEW_REVISION}, last_event = ${event}, last_job = ${job}, reserved_until = null
        where ${conditions.join(" and ")} and ${TAKE_LOCK} returning revision
      ), ${steps.join(",\n")}
      select ${NOW}, revision, ${notify(routes)} from head`;
    },
  );
  writer.reset();
  const head = [...[revision, lastEvent, lastJob].map(String), JSON.stringify(announced)];
  const values = [...head, ...writeKeys(writer, unloaded)];
  for (const change of changes) {
    for (const column of columnsOf(change))
      values.push(writer.write(typeOfColumn(change, column), change.rows, column));
  }
  return { text, values };
}

/**
 * The statements that lock other writers out of the queue until the transaction ends, and give the time. They give no
 * row while a node has reserved the next write. The lock is taken first, so that a reservation which ended during the
 * wait is seen to be over.
 */
export function lockQueueStatements(announced: string[]): PostgresStatement[] {
  const text = `update queue_head set ${NEW_REVISION}, reserved_until = null where ${IS_UNRESERVED}
    returning ${NOW}, ${notify("$1::json")}`;
  return [{ text: `select ${TAKE_LOCK}` }, { text, values: [JSON.stringify(announced)] }];
}

/**
 * The rows that one commit has loaded, and the queries that the rules have asked for and that are still to be loaded.
 */
export class LoadedRows {
  /** Whether any query has found a row. */
  hasRows = false;
  readonly #answers = new Map<RowQuery, Map<string, unknown[]>>();
  #pending = new Map<RowQuery, KeyPart[][]>();

  readonly read = ((query: RowQuery, ...key: KeyPart[]) => {
    const answers = getOrMake(this.#answers, query, () => new Map<string, unknown[]>());
    return getOrMake(answers, key.join("\0"), () => {
      getOrMake(this.#pending, query, () => []).push(key);
      return [];
    });
  }) as ReadRows;

  /** How many keys the pending queries have in all. */
  get pendingCount(): number {
    return [...this.#pending.values()].reduce((count, keys) => count + keys.length, 0);
  }

  /** Takes the pending queries in a fixed order, so that a few prepared statements serve all commits. */
  takePending(): PendingQueries {
    const pending = [...this.#pending].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
    this.#pending = new Map();
    return pending;
  }

  /** `found` has a column for each query, as `loadStatement` gives them. */
  add(pending: PendingQueries, found: TextRow): void {
    for (const [index, [query, keys]] of pending.entries()) {
      const rows: [nth: number, row: Record<string, unknown>][] = JSON.parse(found[index] ?? "[]");
      this.hasRows ||= rows.length > 0;
      for (const [nth, row] of rows) {
        // PostgreSQL writes bytes in JSON as `\x` and hexadecimal digits.
        if (typeof row.body === "string") row.body = Buffer.from(row.body.slice(2), "hex");
        this.read(query, ...(keys[nth - 1] ?? [])).push(row);
      }
    }
  }
}

function cachedSql(shape: string, make: () => string): string {
  if (texts.size >= MAX_CACHED_TEXTS) texts.clear();
  return getOrMake(texts, shape, make);
}

/** Makes a function that gives a statement's next placeholder: `$1::type`, then `$2::type`, and so on. */
function parameterMaker(): (type: string) => string {
  let count = 0;
  return (type) => `$${++count}::${type}`;
}

function namesOf(pending: PendingQueries): string {
  return pending.map(([{ name }]) => name).join();
}

function writeKeys(writer: ArrayWriter, pending: PendingQueries): Buffer[] {
  return pending.flatMap(([, keys]) => keys[0]?.map((part, index) => writer.write(typeOf(part), keys, index)) ?? []);
}

function subqueriesFor(pending: PendingQueries, parameter: (type: string) => string): string[] {
  return pending.map(([{ sql }, [key = []]]) => subqueryFor(sql, key, parameter));
}

function subqueryFor(sql: string, key: KeyPart[], parameter: (type: string) => string): string {
  let part = 0;
  const query = sql.replace(/ indexed by \w+/g, "").replaceAll("?", () => `pending.part_${part++}`);
  const arrays = key.map((one) => parameter(ARRAY_TYPES[typeOf(one)].name));
  const names = [...key.map((_, index) => `part_${index}`), "nth"];
  const keys = key.length > 0 ? `unnest(${arrays}) with ordinality` : "(values (1))";
  // `offset 0` keeps the planner from turning the subquery into a join, so that it runs once for each key, on an index.
  return `(select json_agg(json_build_array(nth, found))
    from ${keys} as pending (${names}), lateral (select * from (${query}) as rows offset 0) as found)`;
}

function notify(routes: string | undefined): string {
  return `(select count(pg_notify(current_schema, route)) from json_array_elements_text(${routes}) as route)`;
}

function sqlOfChange(change: TableChange, parameter: (type: string) => string): string {
  const { table, action } = change;
  const columns = columnsOf(change);
  const arrays = columns.map(
    (column) => `unnest(${parameter(ARRAY_TYPES[typeOfColumn(change, column)].name)}) as ${column}`,
  );
  const rows = `select ${arrays} from head`;
  if (action !== "delete") return `insert into ${table} (${columns}) ${rows} ${onConflict(change)}`;
  const hasSameKey = columns.map((column) => `${column} = listed.${column}`).join(" and ");
  return `delete from ${table} where ctid = any (array(
    select (select ctid from ${table} where ${hasSameKey}) from (${rows}) as listed))`;
}

function typeOfColumn({ table }: TableChange, column: string): ColumnDefinition["type"] {
  return (SCHEMA[table].columns[column] as ColumnDefinition).type;
}
