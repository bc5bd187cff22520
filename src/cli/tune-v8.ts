// V8's defaults suit a program that runs hot for hours with memory to spare. The service mostly rests, and then has a burst.
import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

/** By default a function runs 132KB of code before it counts as hot, which takes thousands of events. */
const BYTES_UNTIL_HOT = 3_000;

/** By default it is 920. Compiling that much takes a core from the first seconds of a burst, and gains little later. */
const INLINED_BYTES = 150;

/**
 * How far the heap may grow past what is in use before it is collected. Left alone, V8 allows four times. Collecting
 * early costs a burst a fifth of its speed, so only a heap that is large already is held tight.
 */
const GROWTH_PERCENT = { usual: 100, large: 10 };
const LARGE_HEAP_BYTES = 50 * 2 ** 20;

export function tuneV8(): void {
  // Later versions of Node lack this flag, and have a compiler that steps in early.
  if (process.versions.node.startsWith("20.")) setFlagsFromString(`--interrupt-budget=${BYTES_UNTIL_HOT}`);
  setFlagsFromString(`--max-inlined-bytecode-size-cumulative=${INLINED_BYTES}`);
  let inForce: number | undefined;
  function limitGrowth(): void {
    const old = getHeapSpaceStatistics().find(({ space_name }) => space_name === "old_space");
    const percent = GROWTH_PERCENT[(old?.space_used_size ?? 0) > LARGE_HEAP_BYTES ? "large" : "usual"];
    if (percent !== inForce) setFlagsFromString(`--heap-growing-percent=${percent}`);
    inForce = percent;
  }
  limitGrowth();
  new PerformanceObserver(limitGrowth).observe({ entryTypes: ["gc"] });
}
