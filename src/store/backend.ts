import type { Kysely } from "kysely";
import type { CommandAnswer, RunCommand, StoreCommand } from "./rules/index.ts";
import type { Tables } from "./schema/index.ts";

export type Sql = Kysely<Tables>;

/**
 * What each database provides: it commits the queue's commands, and runs the SQL that both databases understand. When
 * the database is out of reach or cannot write, every method rejects with the problem `store-unavailable`.
 */
export interface StoreBackend {
  /**
   * Applies the commands in order, in one transaction. A rejection other than `store-unavailable` means that none was
   * committed.
   */
  commit(commands: StoreCommand[]): Promise<CommandAnswer[]>;
  sql: Sql;
  /** Whether other nodes may be using the same data. */
  isShared: boolean;
  /** Runs `change` as one transaction. It must not write to tables that the rules read: use `changeQueue` for those. */
  transact<Result>(change: (sql: Sql, now: number) => Promise<Result>): Promise<Result>;
  /**
   * A transaction that may write to tables that the rules read. It holds up the commits of all nodes, so it has to be
   * short. To change an open job's state, route or lane, it must call a rule through `run`. Afterwards, workers are
   * woken to look for jobs on `routes`.
   */
  changeQueue<Result>(
    routes: string[],
    change: (sql: Sql, now: number, run: RunCommand) => Promise<Result>,
  ): Promise<Result>;
  /**
   * Calls the listener with each route to which `changeQueue` or another node may have given work. Null means any
   * route.
   */
  watch(listener: (route: string | null) => void): void;
  /** Writes all data as of one moment into a new SQLite file, while commits go on. */
  copyTo(file: string): Promise<void>;
  /** Wipes deleted data from the database's files. Gives false if this database cannot do that. */
  scrub(): Promise<boolean>;
  close(): Promise<void>;
}

/** The base of the classes that make up the store's parts. It keeps the database out of their callers' reach. */
export abstract class StoreRecords {
  protected readonly backend: StoreBackend;
  /** For queries outside any transaction. */
  protected readonly sql: Sql;

  constructor(backend: StoreBackend) {
    this.backend = backend;
    this.sql = backend.sql;
  }
}

/** The base of the classes whose small writes are commands, and so share the queue's group commit. */
export abstract class CommandRecords extends StoreRecords {
  protected readonly run: RunCommand;

  constructor(backend: StoreBackend, run: RunCommand) {
    super(backend);
    this.run = run;
  }
}
