import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { PACKAGE_ROOT } from "../../core/package.ts";
import type { DiskOperations } from "./operations.ts";
import type { DiskBatch, DiskBatchReply } from "./thread.ts";

/** How much of a file one call reads or writes. */
export const CHUNK_BYTES = 2 ** 20;
/** A thread can only run JavaScript, so this names the build's file even when tests run this module from source. */
const THREAD_FILE = new URL("dist/clients/disk/thread.js", PACKAGE_ROOT);
/** With a small young generation, a thread soon frees the chunks of a large file. */
const THREAD_OPTIONS = { resourceLimits: { maxYoungGenerationSizeMb: 3 } };
/** Each thread takes about 14 MB of memory. */
const MAX_THREADS = 3;
/** A share that has stopped answering must leave one thread free for the other disks. */
const MAX_THREADS_PER_DISK = MAX_THREADS - 1;
/** A batch is sized to take about this long, which spreads the calls to a slow disk over several threads. */
const BATCH_MS = 10;
/** A disk that already has a busy thread gets another one started only if a single call takes this long. */
const SLOW_CALL_MS = 2;

interface PendingCall {
  args: unknown[];
  resolve(value: never): void;
  reject(error: unknown): void;
}

/** The calls of one operation on one disk that wait for a thread. */
interface CallQueue {
  operation: keyof DiskOperations;
  calls: PendingCall[];
  /** Measured on the last batch. */
  msPerCall: number;
  disk: { busyThreads: number };
}

/** All disks share these threads. A thread starts when it is needed, and does not keep the process alive while idle. */
const idleThreads: Worker[] = [];
let busyThreads = 0;
/** The queues that hold calls, in the order in which they get a thread. */
const waitingQueues = new Set<CallQueue>();
let isDispatchDue = false;

/**
 * Runs the file operations of one folder or share on worker threads, in batches. Node's own functions wake a thread for
 * each system call, which costs more than reading or writing a small file does. Here one wake-up serves many files.
 * A call that fails rejects as Node's would, with the system's `code` and `errno`.
 */
export class Disk {
  readonly #queues = new Map<keyof DiskOperations, CallQueue>();
  readonly #load = { busyThreads: 0 };

  call<Name extends keyof DiskOperations>(
    operation: Name,
    ...args: Parameters<DiskOperations[Name]>
  ): Promise<ReturnType<DiskOperations[Name]>> {
    const queue = this.#queues.get(operation) ?? { operation, calls: [], msPerCall: 1, disk: this.#load };
    this.#queues.set(operation, queue);
    waitingQueues.add(queue);
    dispatchSoon();
    return new Promise((resolve, reject) => queue.calls.push({ args, resolve, reject }));
  }
}

/** Waits for the end of this turn of the event loop, so that the turn's other calls join the same batch. */
function dispatchSoon(): void {
  if (isDispatchDue) return;
  isDispatchDue = true;
  setImmediate(() => {
    isDispatchDue = false;
    for (const queue of waitingQueues) {
      if (mayHaveThread(queue)) void runBatch(queue);
    }
  });
}

function mayHaveThread({ disk, msPerCall }: CallQueue): boolean {
  if (busyThreads >= MAX_THREADS || disk.busyThreads >= MAX_THREADS_PER_DISK) return false;
  return disk.busyThreads === 0 || idleThreads.length > 0 || msPerCall >= SLOW_CALL_MS;
}

async function runBatch(queue: CallQueue): Promise<void> {
  const calls = queue.calls.splice(0, Math.ceil(BATCH_MS / queue.msPerCall));
  waitingQueues.delete(queue);
  if (queue.calls.length > 0) waitingQueues.add(queue);
  busyThreads++;
  queue.disk.busyThreads++;
  try {
    const { results, tookMs } = await runOnThread({ operation: queue.operation, calls: calls.map(({ args }) => args) });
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
  if (waitingQueues.size > 0) dispatchSoon();
}

/** A thread that throws has exited, so it does not go back to the idle threads. */
async function runOnThread(batch: DiskBatch): Promise<DiskBatchReply> {
  const thread = idleThreads.pop() ?? new Worker(THREAD_FILE, THREAD_OPTIONS);
  thread.ref();
  thread.postMessage(batch);
  const [reply] = await once(thread, "message");
  thread.unref();
  idleThreads.push(thread);
  return reply;
}
