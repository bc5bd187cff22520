// Opens the data folder's SQLite file on a thread of its own.
import { mkdir, rm } from "node:fs/promises";
import { MessageChannel, Worker } from "node:worker_threads";
import type { Clock } from "../../core/clock.ts";
import { PACKAGE_ROOT } from "../../core/package.ts";
import { Problem } from "../../core/problem.ts";
import type { StoreBackend } from "../backend.ts";
import type { ReportMigration } from "../migrations.ts";
import { storeUnavailable } from "../problems.ts";
import type { CommandAnswer, StoreCommand } from "../rules/index.ts";
import { sqliteBackend } from "./backend.ts";
import type { SqliteConnection, SqliteResult } from "./connection.ts";
import { backupFolder, databaseFile, refuseIfMoved } from "./data-folder.ts";
import { pack } from "./packed-commands.ts";
import type { ThreadMessage, ThreadReply, ThreadRequest } from "./thread.ts";

/** A thread can only run JavaScript, so this names the build's file even when tests run this module from source. */
const THREAD_FILE = new URL("dist/store/sqlite/thread.js", PACKAGE_ROOT);

/** Few objects outlive a commit, so V8's default young generation would take 40MB more for no gain. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 6 };

interface PendingRequest {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

export async function openSqlite(dataFolder: string, clock: Clock, report?: ReportMigration): Promise<StoreBackend> {
  refuseIfMoved(dataFolder);
  // The folder holds payloads, so it is for its owner alone.
  await mkdir(dataFolder, { recursive: true, mode: 0o700 }).catch((error: NodeJS.ErrnoException) => {
    throw new Problem({
      code: "data-folder-unusable",
      problem: `The data folder ${dataFolder} cannot be made (${error.code}).`,
      mend: "Choose a folder that this user may write to with --data.",
    });
  });
  const connection = await ThreadConnection.open(databaseFile(dataFolder), report);
  // A crash during a backup leaves a copy of every payload behind. It is deleted here, since no retention or erasure
  // would reach it.
  await rm(backupFolder(dataFolder), { recursive: true, force: true });
  return sqliteBackend(connection, clock);
}

/** A connection that works on a thread of its own, and starts another if that one dies. */
export class ThreadConnection implements SqliteConnection {
  readonly #path: string;
  #thread: Worker | undefined;
  #caller: PendingRequest | undefined;
  #inTransaction = false;

  private constructor(path: string) {
    this.#path = path;
  }

  static async open(path: string, report?: ReportMigration): Promise<ThreadConnection> {
    const connection = new ThreadConnection(path);
    await connection.#start(report);
    return connection;
  }

  async commit(commands: StoreCommand[], now: number): Promise<CommandAnswer[]> {
    const packed = pack(commands);
    return JSON.parse(await this.#ask({ method: "commit", args: [packed, now] }, [packed.bodies.buffer]));
  }

  async query(sql: string, parameters: readonly unknown[]): Promise<SqliteResult> {
    if (sql === "rollback") this.#inTransaction = false;
    const result = await this.#ask<SqliteResult>({ method: "query", args: [sql, parameters] });
    if (sql === "begin" || sql === "commit") this.#inTransaction = sql === "begin";
    return result;
  }

  async copyTo(file: string): Promise<void> {
    const thread = this.#thread;
    if (!thread) throw storeUnavailable("its thread ended");
    const { port1: replies, port2: port } = new MessageChannel();
    await new Promise((resolve, reject) => {
      replies.on("message", (reply: ThreadReply) => answer({ resolve, reject }, reply));
      replies.on("close", () => reject(storeUnavailable("its thread ended")));
      thread.postMessage({ method: "copyTo", args: [file], port } satisfies ThreadRequest, [port]);
    }).finally(() => replies.close());
  }

  async close(): Promise<void> {
    if (!this.#thread) return;
    await this.#ask({ method: "close", args: [] }).finally(() => this.#thread?.terminate());
  }

  async #ask<Result>(request: ThreadRequest, moved?: ArrayBuffer[]): Promise<Result> {
    const thread = this.#thread ?? (await this.#restart());
    thread.postMessage(request, moved);
    return (await this.#nextReply()) as Result;
  }

  async #restart(): Promise<Worker> {
    // On a new thread, the rest of an interrupted transaction would be committed without its beginning.
    if (this.#inTransaction) throw storeUnavailable("its thread ended");
    try {
      return await this.#start();
    } catch (error) {
      throw storeUnavailable(error instanceof Problem ? error.details.problem : "its thread cannot start");
    }
  }

  async #start(report?: ReportMigration): Promise<Worker> {
    let cause = "its thread ended";
    const thread = new Worker(THREAD_FILE, { workerData: this.#path, resourceLimits: THREAD_LIMITS })
      .on("message", (message: ThreadMessage) =>
        "migration" in message ? report?.(message.migration) : answer(this.#caller, message),
      )
      .on("error", (error) => {
        cause = `its thread failed: ${error.message}`;
      })
      .on("exit", () => {
        this.#thread = undefined;
        this.#caller?.reject(storeUnavailable(cause));
      });
    try {
      await this.#nextReply();
    } catch (error) {
      await thread.terminate();
      throw error;
    }
    this.#thread = thread;
    return thread;
  }

  #nextReply(): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#caller = { resolve, reject };
    });
  }
}

function answer(caller: PendingRequest | undefined, reply: ThreadReply): void {
  if ("value" in reply) caller?.resolve(reply.value);
  else caller?.reject("problem" in reply ? new Problem(reply.problem) : new Error(reply.bug));
}
