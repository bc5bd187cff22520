import { setTimeout as delay } from "node:timers/promises";
import { type Driver, DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from "kysely";
import pg from "pg";
import { type Clock, systemClock } from "../../core/clock.ts";
import type { Engine, Sql } from "../engine.ts";
import { runBy } from "../rules/index.ts";
import type { Tables } from "../schema/index.ts";
import type { DatabaseAddress } from "./address.ts";
import { Committer } from "./commit.ts";
import {
  clientConfig,
  PoolDriver,
  type PooledConnection,
  type PostgresStatement,
  PreparedStatements,
} from "./driver.ts";
import { lockQueueStatements, NOW } from "./statements.ts";

/** Every setting lasts for one transaction, so a pooler may hand the next to another connection. */
const setting = (name: string, value: string) => `set_config('${name}', ${value}, true)`;

const WRITERS_SETTINGS = [
  setting("search_path", "$1"),
  `case current_setting('synchronous_commit') when 'off' then ${setting("synchronous_commit", "'on'")} end`,
  // These two end the transaction of a node that stops talking or reading.
  setting("idle_in_transaction_session_timeout", "'3s'"),
  setting("tcp_user_timeout", "'3s'"),
];

/**
 * A commit's statements are planned once, perhaps while the tables are empty, and must still be right at millions of
 * rows. So every way of reading is ruled out but the indexes that give rows in the order asked for.
 */
const PLANNERS_SETTINGS = [
  setting("plan_cache_mode", "'force_generic_plan'"),
  ...["jit", "enable_seqscan", "enable_bitmapscan", "enable_sort", "enable_hashjoin", "enable_mergejoin"].map((name) =>
    setting(name, "'off'"),
  ),
];

const BEGIN = "begin isolation level read committed";
const SET_UP = {
  transaction: `select ${[NOW, ...WRITERS_SETTINGS]}`,
  commit: `select ${[...WRITERS_SETTINGS, ...PLANNERS_SETTINGS]}`,
};

/** Notifications can be lost, and a node that dies sends none, so every route is looked at this often as well. */
const POLL_MS = 2_000;

/** All nodes go by the database's time, unless a test gives a clock. */
export async function postgresEngine(address: DatabaseAddress, testClock: Clock | undefined): Promise<Engine> {
  const { schema } = address;
  const values = [pg.escapeIdentifier(schema)];
  const pool = new PoolDriver(address, 4);
  // Apart from the others, so that slow lists can hold up neither senders nor the renewal of leases.
  const commitsPool = new PoolDriver(address, 1);
  const committer = new Committer(testClock && (() => testClock.now()));
  const sql = sqlOn(pool, schema);

  const watchers: ((route: string | null) => void)[] = [];
  const announce = (route: string | null) => {
    for (const watcher of watchers) watcher(route);
  };
  const listener = new NotificationListener(address, testClock ?? systemClock, announce);
  await listener.start();

  /** Gives the time, as the last of `first` does. While that gives no row, the transaction is begun anew. */
  async function begin(connection: PooledConnection, first: PostgresStatement[]): Promise<number> {
    while (true) {
      const row = await sendUnprepared(connection, [{ text: BEGIN }, { text: SET_UP.transaction, values }, ...first]);
      if (row) return testClock?.now() ?? Number(row[0]);
      await connection.query("rollback");
      await delay(1);
    }
  }

  async function transact<Result>(
    first: PostgresStatement[],
    change: (sql: Sql, now: number, connection: PooledConnection) => Promise<Result>,
  ): Promise<Result> {
    const connection = await pool.acquireConnection();
    try {
      const now = await begin(connection, first);
      const result = await change(sqlOn(new OneConnection(connection), schema), now, connection);
      await connection.query("commit");
      return result;
    } catch (error) {
      // A connection that cannot even roll back is thrown away, which does the same.
      await connection.query("rollback").catch(() => {});
      throw error;
    } finally {
      connection.release();
    }
  }

  return {
    sql,
    isShared: true,

    async commit(commands) {
      const connection = await commitsPool.acquireConnection();
      try {
        const setUp = { text: SET_UP.commit, values };
        return await committer.commit((statements) => connection.send([setUp, ...statements]), commands);
      } finally {
        connection.release();
      }
    },

    transact: (change) => transact([], (transaction, now) => change(transaction, now)),

    async changeQueue(routes, change) {
      try {
        return await transact(lockQueueStatements(routes), (transaction, now, connection) => {
          const send = (statements: PostgresStatement[]) => sendUnprepared(connection, statements);
          return change(
            transaction,
            now,
            runBy((commands) => new Committer(() => now).commit(send, commands)),
          );
        });
      } finally {
        for (const route of routes) announce(route);
      }
    },

    watch: (watcher) => void watchers.push(watcher),

    copyTo: async (file) => (await import("./copy-to-sqlite.ts")).copyToSqlite(sql, file),

    // Old row versions stay until a vacuum, and in the server's log for as long as that is kept.
    scrub: async () => false,

    async close() {
      await Promise.all([listener.stop(), pool.destroy(), commitsPool.destroy()]);
    },
  };
}

/** Has all queries run in a transaction that is under way. */
class OneConnection extends DummyDriver {
  readonly #connection: PooledConnection;

  constructor(connection: PooledConnection) {
    super();
    this.#connection = connection;
  }

  override async acquireConnection(): Promise<PooledConnection> {
    return this.#connection;
  }
}

/** Hears of work that other nodes have left. */
class NotificationListener {
  readonly #address: DatabaseAddress;
  readonly #clock: Clock;
  readonly #announce: (route: string | null) => void;
  #client: pg.Client | undefined;
  #cancelPoll: () => void = () => {};

  constructor(address: DatabaseAddress, clock: Clock, announce: (route: string | null) => void) {
    this.#address = address;
    this.#clock = clock;
    this.#announce = announce;
  }

  async start(): Promise<void> {
    this.#cancelPoll = this.#clock.after(POLL_MS, () => {
      this.#announce(null);
      void this.start();
    });
    if (!this.#client) await this.#listen();
  }

  async stop(): Promise<void> {
    this.#cancelPoll();
    await this.#client?.end();
  }

  /** A failure costs only time: the poll goes on, and tries again. */
  async #listen(): Promise<void> {
    let client: pg.Client | undefined;
    const drop = () => {
      if (this.#client === client) this.#client = undefined;
      void client?.end();
    };
    try {
      // Even this can fail: it reads the certificates' files.
      client = new pg.Client(clientConfig(this.#address));
      this.#client = client.on("error", drop).on("notification", ({ payload }) => this.#announce(payload ?? null));
      await client.connect();
      await client.query(`listen ${pg.escapeIdentifier(this.#address.schema)}`);
    } catch {
      drop();
    }
  }
}

/** Inside a transaction there is no second try, should a pooler have lost a prepared statement. */
function sendUnprepared(connection: PooledConnection, statements: PostgresStatement[]) {
  return connection.send(statements, new PreparedStatements().disable());
}

function sqlOn(driver: Driver, schema: string): Sql {
  return new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (db) => new PostgresIntrospector(db),
    },
  }).withSchema(schema);
}
