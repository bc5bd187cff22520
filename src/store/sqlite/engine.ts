import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from "kysely";
import type { Clock } from "../../core/clock.ts";
import type { Engine, Sql } from "../engine.ts";
import { runBy } from "../rules/index.ts";
import type { SqliteConnection } from "./connection.ts";
import { SharedDriver } from "./driver.ts";

/** With one connection in one process, every transaction has the whole database to itself. */
export function sqliteEngine(connection: SqliteConnection, clock: Clock): Engine {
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

  const transact: Engine["transact"] = (change) =>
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
        // A transaction whose answer was lost may have queued work all the same.
        for (const route of routes) for (const listener of listeners) listener(route);
      }
    },
    watch: (listener) => void listeners.push(listener),
    copyTo: (file) => connection.copyTo(file),
    async scrub() {
      // The file's pages were overwritten as the rows went, but the log still has their earlier states.
      await driver.exclusively(() => connection.query("pragma wal_checkpoint(truncate)", []));
      return true;
    },
    close: () => driver.exclusively(() => connection.close()),
  };
}
