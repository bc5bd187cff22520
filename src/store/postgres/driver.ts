import { hash } from "node:crypto";
import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from "kysely";
import pg from "pg";
import { memoised } from "../../core/collections.ts";
import { storeUnavailable } from "../problems.ts";
import type { DatabaseAddress } from "./address.ts";

const CONNECT_TIMEOUT_MS = 5_000;
/** A connection that stays silent for this long is taken for lost. */
const QUERY_TIMEOUT_MS = 15_000;

/**
 * SQLSTATEs for which no statement is to blame: the connection, a read-only server or another bad transaction state,
 * sign-in, a missing database, a deadlock, resources, a lock timeout, a shutdown, and I/O.
 */
const UNAVAILABLE = /^(08|25|28|3D|40|53|55P03|57|58)/;

const NO_SUCH_STATEMENT = "26000";

const preparedOn = memoised((_client: pg.PoolClient) => new PreparedStatements());

/**
 * Each prepared statement costs the server some memory. Statements beyond this number are planned each time they run.
 */
const MAX_PREPARED = 200;

export interface PostgresStatement {
  text: string;
  /** A buffer is sent in binary form. */
  values?: (string | Buffer)[];
}

/** The columns of a row, as text. */
export type TextRow = (string | null)[];

export function clientConfig({ connectionString }: DatabaseAddress): pg.ClientConfig {
  const types = new pg.TypeOverrides();
  // Ids, counts and times all stay far below 2^53. Users' numbers are only ever stored as text or bytes.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  return {
    connectionString,
    types,
    fallback_application_name: "onceflow",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  };
}

/** A pool whose connections report a lost database as the problem `store-unavailable`, and are then replaced. */
export class PoolDriver implements Driver {
  readonly #pool: pg.Pool;

  constructor(address: DatabaseAddress, size: number) {
    this.#pool = new pg.Pool({ ...clientConfig(address), max: size, query_timeout: QUERY_TIMEOUT_MS });
    // The pool drops a connection that fails while idle, and one in use fails its query. These listeners only keep Node
    // from throwing the `error` events.
    this.#pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  async init(): Promise<void> {}

  destroy(): Promise<void> {
    return this.#pool.end();
  }

  async acquireConnection(): Promise<PooledConnection> {
    try {
      return new PooledConnection(await this.#pool.connect());
    } catch (error) {
      throw storeUnavailable(causeOf(error));
    }
  }

  async releaseConnection(connection: PooledConnection): Promise<void> {
    connection.release();
  }

  async beginTransaction(connection: PooledConnection): Promise<void> {
    await connection.query("begin");
  }

  async commitTransaction(connection: PooledConnection): Promise<void> {
    await connection.query("commit");
  }

  async rollbackTransaction(connection: PooledConnection): Promise<void> {
    await connection.query("rollback");
  }
}

export class PooledConnection implements DatabaseConnection {
  readonly #client: pg.PoolClient;
  #unavailable: Error | undefined;

  constructor(client: pg.PoolClient) {
    this.#client = client;
  }

  query(sql: string, parameters?: unknown[]): Promise<pg.QueryResult> {
    return this.#unlessUnavailable(() => this.#client.query(sql, parameters));
  }

  /** Runs the statements in one round trip and one transaction, and gives the first row of the last. */
  async send(statements: PostgresStatement[], prepared = preparedOn(this.#client)): Promise<TextRow | undefined> {
    const trip = () =>
      new Promise<TextRow | undefined>((resolve, reject) => {
        this.#client.query(new RoundTrip(statements, prepared, (error, row) => (error ? reject(error) : resolve(row))));
      });
    try {
      return await this.#unlessUnavailable(trip);
    } catch (error) {
      if (!(error instanceof pg.DatabaseError) || error.code !== NO_SUCH_STATEMENT) throw error;
      prepared.disable();
      return this.#unlessUnavailable(trip);
    }
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const { rows, rowCount } = await this.query(sql, [...parameters]);
    return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
  }

  streamQuery(): never {
    throw new Error("Queries are read in pages, not streamed.");
  }

  release(): void {
    this.#client.release(this.#unavailable);
  }

  async #unlessUnavailable<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#unavailable) throw this.#unavailable;
    try {
      return await work();
    } catch (error) {
      if (error instanceof pg.DatabaseError && !UNAVAILABLE.test(error.code ?? "08")) throw error;
      this.#unavailable = storeUnavailable(causeOf(error));
      throw this.#unavailable;
    }
  }
}

/**
 * An error's text, for a problem's message. For a socket error that is only its code, since its message has the
 * server's address, which a sender must not see.
 */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return !(error instanceof pg.DatabaseError) && "code" in error ? String(error.code) : error.message;
}

/** The names under which one connection has prepared its statements, by their text. */
export class PreparedStatements {
  readonly names = new Map<string, string>();
  isDisabled = false;

  /**
   * Stops preparing statements. That is needed behind a connection pooler, such as PgBouncer, which hands each
   * transaction to another server session.
   */
  disable(): this {
    this.isDisabled = true;
    this.names.clear();
    return this;
  }
}

/**
 * Sends several statements at once, to run in one transaction, which pg's own queries cannot do. The first statement
 * can then make settings that last only for that transaction, as is needed behind a connection pooler.
 */
class RoundTrip implements pg.Submittable {
  /** Public, because pg calls it when the query times out. */
  callback: (error: Error | null, row?: TextRow) => void;
  readonly #statements: PostgresStatement[];
  readonly #prepared: PreparedStatements;
  readonly #newNames = new Map<string, string>();
  #done = 0;
  #row: TextRow | undefined;

  /** `callback` is given the first row of the last statement. */
  constructor(statements: PostgresStatement[], prepared: PreparedStatements, callback: RoundTrip["callback"]) {
    this.#statements = statements;
    this.#prepared = prepared;
    this.callback = callback;
  }

  submit(connection: pg.Connection): void {
    connection.stream.cork();
    for (const { text, values = [] } of this.#statements) {
      const statement = this.#prepared.names.get(text) ?? this.#prepare(connection, text);
      connection.bind({ statement, values }, true);
      connection.execute({}, true);
    }
    connection.sync();
    connection.stream.uncork();
  }

  handleDataRow({ fields }: { fields: TextRow }): void {
    if (this.#done === this.#statements.length - 1) this.#row ??= fields;
  }

  handleCommandComplete(): void {
    this.#done++;
  }

  handleError(error: Error): void {
    this.callback(error);
  }

  handleReadyForQuery(): void {
    for (const [text, name] of this.#newNames) this.#prepared.names.set(text, name);
    this.callback(null, this.#row);
  }

  #prepare(connection: pg.Connection, text: string): string {
    const { names, isDisabled } = this.#prepared;
    // The name is a hash of the text, so that whatever another client of a connection pooler has prepared under it is
    // the same statement. An empty name means that the statement is not kept.
    const name = isDisabled || names.size >= MAX_PREPARED ? "" : `onceflow_${hash("sha1", text)}`;
    if (name !== "") {
      // A round trip that failed may have left a statement of this name behind, so it is closed first.
      connection.close({ type: "S", name }, true);
      this.#newNames.set(text, name);
    }
    connection.parse({ name, text, types: [] }, true);
    return name;
  }
}
