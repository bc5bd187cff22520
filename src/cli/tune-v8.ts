// Tunes V8 for the service, which works in short bursts. The defaults suit a program that is busy for hours with memory
// to spare.
import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

/**
 * V8 optimises a function after running this much of its bytecode. With the default of 132KB, that takes thousands of
 * events.
 */
const BYTES_UNTIL_HOT = 3_000;

/**
 * How much bytecode V8 inlines into one function. With the default of 920, compiling takes up a CPU core in the first
 * seconds of a burst, and gains little later.
 */
const INLINED_BYTES = 150;

/**
 * How far the heap may grow past what is in use before it is collected. By default V8 allows four times the size.
 * Collecting early slows a burst by a fifth, so only a heap that is already large gets the low limit.
 */
const GROWTH_PERCENT = { usual: 100, large: 10 };
const LARGE_HEAP_BYTES = 50 * 2 ** 20;

export function tuneV8(): void {
  // Later versions of Node lack this flag, and optimise early without it.
  if (process.versions.node.startsWith("20.")) setFlagsFromString(`--interrupt-budget=${BYTES_UNTIL_HOT}`);
  setFlagsFromString(`--max-inlined-bytecode-size-cumulative=${INLINED_BYTES}`);
  let currentPercent: number | undefined;
  function limitGrowth(): void {
    const oldSpace = getHeapSpaceStatistics().find(({ space_name }) => space_name === "old_space");
    const percent = GROWTH_PERCENT[(oldSpace?.space_used_size ?? 0) > LARGE_HEAP_BYTES ? "large" : "usual"];
    if (percent !== currentPercent) setFlagsFromString(`--heap-growing-percent=${percent}`);
    currentPercent = percent;
  }
  limitGrowth();
  new PerformanceObserver(limitGrowth).observe({ entryTypes: ["gc"] });
}
