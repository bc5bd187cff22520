import { setTimeout as delay } from "node:timers/promises";
import { type Driver, DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from "kysely";
import pg from "pg";
import { type Clock, systemClock } from "../../core/clock.ts";
import type { Sql, StoreBackend } from "../backend.ts";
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

/**
 * A setting that lasts for one transaction only, since a connection pooler may run the next transaction on another
 * connection.
 */
const setting = (name: string, value: string) => `set_config('${name}', ${value}, true)`;

const WRITERS_SETTINGS = [
  setting("search_path", "$1"),
  `case current_setting('synchronous_commit') when 'off' then ${setting("synchronous_commit", "'on'")} end`,
  // These two timeouts end the transaction of a node that stops sending or reading.
  setting("idle_in_transaction_session_timeout", "'3s'"),
  setting("tcp_user_timeout", "'3s'"),
];

/**
 * A commit's statements are planned once, perhaps while the tables are empty, and the plan must still be fast at
 * millions of rows. So the planner may only use indexes that give the rows in the order asked for.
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

/**
 * PostgreSQL's notifications can be lost, and a node that dies sends none, so the worker is also woken for all routes
 * at this interval.
 */
const POLL_MS = 2_000;

/** All nodes go by the database's time, unless a test gives a clock. */
export async function postgresBackend(address: DatabaseAddress, testClock: Clock | undefined): Promise<StoreBackend> {
  const { schema } = address;
  const values = [pg.escapeIdentifier(schema)];
  const pool = new PoolDriver(address, 4);
  // Commits have a connection of their own, so that slow lists hold up neither senders nor the renewal of leases.
  const commitsPool = new PoolDriver(address, 1);
  const committer = new Committer(testClock && (() => testClock.now()));
  const sql = sqlOn(pool, schema);

  const watchers: ((route: string | null) => void)[] = [];
  const announce = (route: string | null) => {
    for (const watcher of watchers) watcher(route);
  };
  const listener = new NotificationListener(address, testClock ?? systemClock, announce);
  await listener.start();

  /**
   * Begins a transaction, runs the statements `first` in it, and gives the store's time. If the last statement gives no
   * row, another node has reserved the next write, and this tries again.
   */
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
      // A connection that cannot even roll back is closed, which rolls back too.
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

    // PostgreSQL keeps old row versions until a vacuum, and in its write-ahead log for as long as that is kept.
    scrub: async () => false,

    async close() {
      await Promise.all([listener.stop(), pool.destroy(), commitsPool.destroy()]);
    },
  };
}

/** A Kysely driver that runs every query on one connection, whose transaction has already begun. */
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

/** Listens for the notifications by which other nodes announce that a route has work. */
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

  /** A failure only delays work: the timer in `start` still wakes the worker, and tries to listen again. */
  async #listen(): Promise<void> {
    let client: pg.Client | undefined;
    const drop = () => {
      if (this.#client === client) this.#client = undefined;
      void client?.end();
    };
    try {
      // Even the constructor can throw, since it reads the certificate files.
      client = new pg.Client(clientConfig(this.#address));
      this.#client = client.on("error", drop).on("notification", ({ payload }) => this.#announce(payload ?? null));
      await client.connect();
      await client.query(`listen ${pg.escapeIdentifier(this.#address.schema)}`);
    } catch {
      drop();
    }
  }
}

/**
 * A connection pooler can lose a prepared statement, and inside a transaction the failed statement cannot be retried.
 * So none is prepared.
 */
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
