// The entry point of a disk thread, which answers each batch of calls with one message.
import { MessageChannel, parentPort } from "node:worker_threads";
import { type DiskOperations, operations } from "./operations.ts";

export interface DiskBatch {
  operation: keyof DiskOperations;
  /** The arguments of each call. */
  calls: unknown[][];
}

export interface DiskBatchReply {
  /** An error is sent as a plain object, since an `Error` loses its `code` on the way between threads. */
  results: ({ value: unknown } | { failure: Pick<NodeJS.ErrnoException, "message" | "code" | "errno"> })[];
  tookMs: number;
}

const LARGE_BYTES = 2 ** 16;

/** A buffer that is transferred to a closed port is freed at once. */
const closedPort = new MessageChannel().port1;
closedPort.close();

parentPort?.on("message", ({ operation, calls }: DiskBatch) => {
  const beganAt = performance.now();
  const results = calls.map((args) => {
    try {
      return { value: Reflect.apply(operations[operation], undefined, args) };
    } catch (error) {
      const failure = error as NodeJS.ErrnoException;
      return { failure: { ...failure, message: failure.message } };
    }
  });
  parentPort?.postMessage({ results, tookMs: performance.now() - beganAt } satisfies DiskBatchReply);
  freeLargeBuffers([...calls.flat(), ...results.map(({ value }) => value?.bytes)]);
});

/**
 * Frees the large buffers now: this thread makes so little other garbage that the garbage collector seldom runs.
 * Transferring them to the main thread would not help, since the allocator would keep their memory for each thread.
 */
function freeLargeBuffers(values: unknown[]): void {
  const buffers = values.flatMap((value) => (value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : []));
  const large = [...new Set(buffers)].filter(({ byteLength }) => byteLength >= LARGE_BYTES);
  if (large.length > 0) closedPort.postMessage(null, large);
}
