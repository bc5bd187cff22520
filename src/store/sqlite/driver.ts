import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from "kysely";
import type { SqliteConnection } from "./connection.ts";

/** Lets Kysely and the hot path take turns on the one connection. */
export class SharedDriver implements Driver, DatabaseConnection {
  readonly #connection: SqliteConnection;
  readonly #waiting: (() => void)[] = [];
  #isTaken = false;

  constructor(connection: SqliteConnection) {
    this.#connection = connection;
  }

  async init(): Promise<void> {}

  async destroy(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    if (this.#isTaken) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    this.#isTaken = true;
    return this;
  }

  async releaseConnection(): Promise<void> {
    const next = this.#waiting.shift();
    this.#isTaken = next !== undefined;
    next?.();
  }

  /** Runs `work` on the connection while nothing else does. */
  async exclusively<Result>(work: (connection: SqliteConnection) => Promise<Result>): Promise<Result> {
    // If nothing is in the way, the work begins before the caller's next step.
    if (this.#isTaken) await this.acquireConnection();
    this.#isTaken = true;
    try {
      return await work(this.#connection);
    } finally {
      await this.releaseConnection();
    }
  }

  async beginTransaction(): Promise<void> {
    await this.#connection.query("begin", []);
  }

  async commitTransaction(): Promise<void> {
    await this.#connection.query("commit", []);
  }

  async rollbackTransaction(): Promise<void> {
    await this.#connection.query("rollback", []);
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const { rows, changes } = await this.#connection.query(sql, parameters);
    return { rows: rows as Row[], numAffectedRows: BigInt(changes) };
  }

  streamQuery(): never {
    throw new Error("Queries on SQLite are read in pages, not streamed.");
  }
}
