import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { PACKAGE_ROOT } from "../../core/package.ts";
import type { Operations } from "./operations.ts";
import type { Batch, BatchReply } from "./thread.ts";

/** A thread can only run JavaScript, so this names the build's file even when tests run this module from source. */
const THREAD_FILE = new URL("dist/clients/disk/thread.js", PACKAGE_ROOT);
/** A small young generation makes a thread let go of the chunks of a large file soon. */
const THREAD_OPTIONS = { resourceLimits: { maxYoungGenerationSizeMb: 3 } };
/** Each takes about 14 MB. */
const MOST_THREADS = 3;
/** One fewer, so that a share which has stopped answering leaves a thread to all else. */
const MOST_THREADS_PER_DISK = MOST_THREADS - 1;
/** A batch is cut to take about this long. The calls to a slow disk are thereby spread over the threads. */
const BATCH_MS = 10;

/** A disk gets a thread started for it beside its first only if one call takes this long. */
const SLOW_CALL_MS = 2;

interface Call {
  args: unknown[];
  resolve(value: never): void;
  reject(error: unknown): void;
}

/** The calls of one operation on one disk that no thread has yet. */
interface Queue {
  operation: keyof Operations;
  calls: Call[];
  /** As the last batch took. */
  msPerCall: number;
  disk: { busyThreads: number };
}

/** How much of a file one call reads or writes. */
export const CHUNK_BYTES = 2 ** 20;

/** The threads are the process's, as Node's own are. They start when they are needed, and keep no process alive. */
const idleThreads: Worker[] = [];
let busyThreads = 0;
/** The queues that have calls, in the order of their turns. */
const waiting = new Set<Queue>();
let isDispatchDue = false;

/**
 * Does the file operations of one folder or share, off the event loop. Node's own functions wake a thread for each
 * system call, which costs more than a small file's reading and writing do. Here one wake-up serves many files.
 * A call that fails rejects as Node's would, with the system's `code` and `errno`.
 */
export class Disk {
  readonly #queues = new Map<keyof Operations, Queue>();
  readonly #load = { busyThreads: 0 };

  call<Name extends keyof Operations>(
    operation: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<ReturnType<Operations[Name]>> {
    const queue = this.#queues.get(operation) ?? { operation, calls: [], msPerCall: 1, disk: this.#load };
    this.#queues.set(operation, queue);
    waiting.add(queue);
    dispatchSoon();
    return new Promise((resolve, reject) => queue.calls.push({ args, resolve, reject }));
  }
}

/** The calls of this turn of the event loop get the chance to join. */
function dispatchSoon(): void {
  if (isDispatchDue) return;
  isDispatchDue = true;
  setImmediate(() => {
    isDispatchDue = false;
    for (const queue of waiting) {
      if (mayHaveThread(queue)) void runBatch(queue);
    }
  });
}

function mayHaveThread({ disk, msPerCall }: Queue): boolean {
  if (busyThreads >= MOST_THREADS || disk.busyThreads >= MOST_THREADS_PER_DISK) return false;
  return disk.busyThreads === 0 || idleThreads.length > 0 || msPerCall >= SLOW_CALL_MS;
}

async function runBatch(queue: Queue): Promise<void> {
  const calls = queue.calls.splice(0, Math.ceil(BATCH_MS / queue.msPerCall));
  waiting.delete(queue);
  if (queue.calls.length > 0) waiting.add(queue);
  busyThreads++;
  queue.disk.busyThreads++;
  try {
    const { results, tookMs } = await askThread({ operation: queue.operation, calls: calls.map(({ args }) => args) });
    queue.msPerCall = tookMs / calls.length;
    for (const [index, result] of results.entries()) {
      if ("value" in result) calls[index]?.resolve(result.value as never);
      else calls[index]?.reject(Object.assign(new Error(), result.failure));
    }
  } catch (error) {
    for (const call of calls) call.reject(error);
  }
  busyThreads--;
  queue.disk.busyThreads--;
  if (waiting.size > 0) dispatchSoon();
}

/** A thread that fails has ended, and is not used again. */
async function askThread(batch: Batch): Promise<BatchReply> {
  const thread = idleThreads.pop() ?? new Worker(THREAD_FILE, THREAD_OPTIONS);
  thread.ref();
  thread.postMessage(batch);
  const [reply] = await once(thread, "message");
  thread.unref();
  idleThreads.push(thread);
  return reply;
}
