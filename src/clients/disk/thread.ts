// The program of a disk thread. It answers each batch with one message.
import { parentPort } from "node:worker_threads";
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
  const handled = [...calls.flat(), ...results.map(({ value }) => value?.bytes)];
  parentPort?.postMessage(
    { results, tookMs: performance.now() - beganAt } satisfies BatchReply,
    largeBuffersOf(handled),
  );
});

/** These are given away with the reply. A thread makes so little other garbage that it would be slow to collect them. */
function largeBuffersOf(values: unknown[]): ArrayBuffer[] {
  const buffers = values.flatMap((value) => (value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : []));
  return [...new Set(buffers)].filter(({ byteLength }) => byteLength >= LARGE_BYTES);
}
