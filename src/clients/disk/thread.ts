// The program of a disk thread. It answers each batch with one message.
import { MessageChannel, parentPort } from "node:worker_threads";
import { type Operations, operations } from "./operations.ts";

export interface Batch {
  operation: keyof Operations;
  /** The arguments of each call. */
  calls: unknown[][];
}

export interface BatchReply {
  /** An error is sent as its parts, since a copy of it would lose its code. */
  results: ({ value: unknown } | { failure: Pick<NodeJS.ErrnoException, "message" | "code" | "errno"> })[];
  tookMs: number;
}

const LARGE_BYTES = 2 ** 16;

/** What is handed to a closed port is freed at once. */
const nowhere = new MessageChannel().port1;
nowhere.close();

parentPort?.on("message", ({ operation, calls }: Batch) => {
  const beganAt = performance.now();
  const results = calls.map((args) => {
    try {
      return { value: Reflect.apply(operations[operation], undefined, args) };
    } catch (error) {
      const failure = error as NodeJS.ErrnoException;
      return { failure: { ...failure, message: failure.message } };
    }
  });
  parentPort?.postMessage({ results, tookMs: performance.now() - beganAt } satisfies BatchReply);
  free([...calls.flat(), ...results.map(({ value }) => value?.bytes)]);
});

/**
 * A thread makes so little other garbage that it would be slow to collect large buffers. To give them away with the
 * reply is no better: the allocator would keep a heap of them for each thread.
 */
function free(values: unknown[]): void {
  const buffers = values.flatMap((value) => (value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : []));
  const large = [...new Set(buffers)].filter(({ byteLength }) => byteLength >= LARGE_BYTES);
  if (large.length > 0) nowhere.postMessage(null, large);
}
