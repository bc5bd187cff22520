// The entry point of the thread that owns the SQLite file, so that no commit blocks the event loop.

import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { Problem, type ProblemDetails } from "../../core/problem.ts";
import type { MigrationProgress } from "../migrations.ts";
import { connect, type SqliteConnection } from "./connection.ts";
import { type PackedCommands, unpack } from "./packed-commands.ts";

type UnpackedMethod = Exclude<keyof SqliteConnection, "commit">;

/** A call of one of the connection's methods. The answers to a commit come back as JSON. */
export type ThreadRequest = (
  | { method: "commit"; args: [commands: PackedCommands, now: number] }
  | { [Method in UnpackedMethod]: { method: Method; args: Parameters<SqliteConnection[Method]> } }[UnpackedMethod]
) & {
  /**
   * Where to send the reply to `copyTo`. It needs a port of its own, since later requests may be answered before it.
   */
  port?: MessagePort;
};

/** The first reply says whether the file opened; each later one answers a request. */
export type ThreadReply = { value: unknown } | { problem: ProblemDetails } | { bug: string };

/** While the file is being opened, reports of its migration may come before the first reply. */
export type ThreadMessage = ThreadReply | { migration: MigrationProgress };

async function reply(work: () => unknown, port = parentPort): Promise<void> {
  let message: ThreadReply;
  try {
    message = { value: await work() };
  } catch (error) {
    message = error instanceof Problem ? { problem: error.details } : { bug: String(error) };
  }
  port?.postMessage(message);
}

function perform(connection: SqliteConnection, request: ThreadRequest): Promise<unknown> {
  switch (request.method) {
    case "commit":
      return connection.commit(unpack(request.args[0]), request.args[1]).then((answers) => JSON.stringify(answers));
    case "query":
      return connection.query(...request.args);
    case "copyTo":
      return connection.copyTo(...request.args);
    case "close":
      return connection.close();
  }
}

await reply(() => {
  const connection = connect(workerData, (migration) => parentPort?.postMessage({ migration } satisfies ThreadMessage));
  parentPort?.on("message", (request: ThreadRequest) => void reply(() => perform(connection, request), request.port));
});
