import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { PACKAGE_ROOT } from "../../core/package.ts";
import type { DiskOperations } from "./operations.ts";
import type { DiskBatch, DiskBatchReply } from "./thread.ts";

/** How much of a file one call reads or writes. */
export const CHUNK_BYTES = 2 ** 20;
/** A thread cannot run TypeScript, so this is the compiled file, even when tests run this module from source. */
const THREAD_FILE = new URL("dist/clients/disk/thread.js", PACKAGE_ROOT);
/** A small young generation makes the garbage collector run often, which soon frees the chunks of a large file. */
const THREAD_OPTIONS = { resourceLimits: { maxYoungGenerationSizeMb: 3 } };
/** Each thread takes about 14 MB of memory. */
const MAX_THREADS = 3;
/** A network share that hangs blocks its threads, so one thread is always left for the other disks. */
const MAX_THREADS_PER_DISK = MAX_THREADS - 1;
/** A batch is sized to take about this long, which spreads the calls to a slow disk over several threads. */
const BATCH_MS = 10;
/** A new thread is started for a disk that already has a busy one only if the disk's calls each take this long. */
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
/** The queues that are not empty, in the order in which they get a thread. */
const waitingQueues = new Set<CallQueue>();
let isDispatchScheduled = false;

/**
 * Runs the file operations of one folder or network share on worker threads, in batches. Node's `fs` functions wake a
 * thread for each system call, which costs more than reading or writing a small file does. Here one wake-up serves many
 * files. A call that fails rejects as in `fs`, with the operating system's `code` and `errno`.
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

/** Waits until this iteration of the event loop ends, so that all calls made in it can join the same batch. */
function dispatchSoon(): void {
  if (isDispatchScheduled) return;
  isDispatchScheduled = true;
  setImmediate(() => {
    isDispatchScheduled = false;
    for (const queue of waitingQueues) {
      if (mayTakeThread(queue)) void runBatch(queue);
    }
  });
}

function mayTakeThread({ disk, msPerCall }: CallQueue): boolean {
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

/** Rejects if the thread crashes. That thread has then exited, and is not put back among the idle ones. */
async function runOnThread(batch: DiskBatch): Promise<DiskBatchReply> {
  const thread = idleThreads.pop() ?? new Worker(THREAD_FILE, THREAD_OPTIONS);
  thread.ref();
  thread.postMessage(batch);
  const [reply] = await once(thread, "message");
  thread.unref();
  idleThreads.push(thread);
  return reply;
}
