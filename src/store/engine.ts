import type { Kysely } from "kysely";
import type { CommandAnswer, RunCommand, StoreCommand } from "./rules/index.ts";
import type { Tables } from "./schema/index.ts";

export type Sql = Kysely<Tables>;

/**
 * What each database provides: it loads what the rules ask for and writes what they decide, and it runs the queries
 * that both share. When it is out of reach or cannot write, every method rejects with the problem `store-unavailable`.
 */
export interface Engine {
  /** Applies the commands in order, in one transaction. Any other rejection means that none of them was committed. */
  commit(commands: StoreCommand[]): Promise<CommandAnswer[]>;
  sql: Sql;
  /** Whether other nodes may be using the same data. */
  isShared: boolean;
  /** Runs `change` as one transaction. It must not write what the rules read. */
  transact<Result>(change: (sql: Sql, now: number) => Promise<Result>): Promise<Result>;
  /**
   * As `transact`, for what the rules read. No commit of any node comes in between, so it has to be short. Whatever
   * changes the state, route or lane of an open job goes through `run`. Afterwards `routes` are woken.
   */
  changeQueue<Result>(
    routes: string[],
    change: (sql: Sql, now: number, run: RunCommand) => Promise<Result>,
  ): Promise<Result>;
  /** Tells of a route that `changeQueue` or another node may have given work; of any route, if null. */
  watch(listener: (route: string | null) => void): void;
  /** Writes all data as of one moment into a new SQLite file, while commits go on. */
  copyTo(file: string): Promise<void>;
  /** Takes what was deleted out of the database's files, and says whether this database can. */
  scrub(): Promise<boolean>;
  close(): Promise<void>;
}
