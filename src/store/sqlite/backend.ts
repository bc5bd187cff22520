import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from "kysely";
import type { Clock } from "../../core/clock.ts";
import type { Sql, StoreBackend } from "../backend.ts";
import { runBy } from "../rules/index.ts";
import type { SqliteConnection } from "./connection.ts";

/** With one connection in one process, every transaction has the whole database to itself. */
export function sqliteBackend(connection: SqliteConnection, clock: Clock): StoreBackend {
  const driver = new SharedDriver(connection);
  const listeners: ((route: string) => void)[] = [];
  const sql: Sql = new Kysely({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  });

  const transact: StoreBackend["transact"] = (change) =>
    sql.transaction().execute((transaction) => change(transaction, clock.now()));

  return {
    sql,
    isShared: false,
    commit: (commands) => driver.exclusively(() => connection.commit(commands, clock.now())),
    transact,
    async changeQueue(routes, change) {
      try {
        return await transact((transaction, now) =>
          change(
            transaction,
            now,
            runBy((commands) => connection.commit(commands, now)),
          ),
        );
      } finally {
        // The routes are woken even after an error, since a transaction whose answer was lost may have queued work.
        for (const route of routes) for (const listener of listeners) listener(route);
      }
    },
    watch: (listener) => void listeners.push(listener),
    copyTo: (file) => connection.copyTo(file),
    async scrub() {
      // `secure_delete` has overwritten the deleted rows, but the write-ahead log still holds earlier states of their
      // pages.
      await driver.exclusively(() => connection.query("pragma wal_checkpoint(truncate)", []));
      return true;
    },
    close: () => driver.exclusively(() => connection.close()),
  };
}

/** A Kysely driver that shares the one connection with the queue's commits, first come, first served. */
class SharedDriver implements Driver, DatabaseConnection {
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
    // Does not await if the connection is free, so that the work then begins synchronously.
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
