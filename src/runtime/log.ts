import { createRequire } from "node:module";
import type { Writable } from "node:stream";
import type prettyPrinter from "pino-pretty";
import type { Log } from "../core/log.ts";

/** While this much output waits to be read, further lines are dropped, so that memory stays bounded. */
const MAX_BUFFERED_BYTES = 16 * 2 ** 20;

interface Destination {
  write(line: string): void;
}

/**
 * Writes JSON lines to standard output, or readable lines if that is a terminal. The format is pino's, but pino is not
 * used: one `JSON.stringify` takes half the time, and every event logs two lines.
 */
export function createLog(destination: Destination = standardOutput()): Log {
  const time = cachedTimeText();
  const writer = (level: keyof Log) => (fields: object, message: string) => {
    const members = JSON.stringify("err" in fields ? { ...fields, err: describeError(fields.err) } : fields);
    const rest = members === "{}" ? "" : `,${members.slice(1, -1)}`;
    destination.write(`{"level":"${level}","time":"${time()}"${rest},"msg":${JSON.stringify(message)}}\n`);
  };
  return { info: writer("info"), warn: writer("warn"), error: writer("error") };
}

/** Only the stack is logged. An error's other properties can hold a request, or the values of a query. */
function describeError(error: unknown): string | undefined {
  if (error === undefined) return undefined;
  return error instanceof Error ? error.stack : String(error);
}

/** One commit logs dozens of events within a millisecond, so the time is formatted only once a millisecond. */
function cachedTimeText(): () => string {
  let madeAt = 0;
  let text = "";
  return () => {
    const now = Date.now();
    if (now !== madeAt) text = new Date(now).toISOString();
    madeAt = now;
    return text;
  };
}

function standardOutput(): Destination {
  if (!process.stdout.isTTY) return lossyDestination(process.stdout);
  const pretty: typeof prettyPrinter = createRequire(import.meta.url)("pino-pretty");
  return pretty({ singleLine: true, sync: true, translateTime: "SYS:HH:MM:ss" });
}

/**
 * Writes the lines of each turn of the event loop together, and drops lines that cannot be written. Retrying a full
 * disk or an unread pipe for ever would stop the service for the sake of its log.
 */
function lossyDestination(stream: Writable): Destination {
  let lines = "";
  const flush = () => {
    if (stream.writableLength < MAX_BUFFERED_BYTES) stream.write(lines);
    lines = "";
  };
  stream.on("error", () => {});
  return {
    write(line) {
      if (lines === "") setImmediate(flush);
      lines += line;
    },
  };
}
