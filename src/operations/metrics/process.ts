import { readdirSync } from "node:fs";
import { family, type MetricFamily } from "./family.ts";

/** Under their usual names. prom-client's own set would wake an idle process every 10 ms to watch the event loop. */
export function processMetrics(): MetricFamily[] {
  const { user, system } = process.cpuUsage();
  const { rss, heapTotal, heapUsed, external } = process.memoryUsage();
  const busyMs = performance.eventLoopUtilization().active;
  return [
    family("counter", "process_cpu_seconds_total", "User and system CPU time.", (user + system) / 1e6),
    family("gauge", "process_start_time_seconds", "When the process started.", performance.timeOrigin / 1_000),
    family("gauge", "process_resident_memory_bytes", "Resident memory.", rss),
    family("gauge", "process_open_fds", "Open file descriptors.", openDescriptors()),
    family("gauge", "nodejs_heap_size_total_bytes", "The size of the heap.", heapTotal),
    family("gauge", "nodejs_heap_size_used_bytes", "The part of the heap in use.", heapUsed),
    family("gauge", "nodejs_external_memory_bytes", "Memory outside the heap, such as buffers.", external),
    family("counter", "nodejs_eventloop_active_seconds_total", "Time that the event loop was busy.", busyMs / 1_000),
  ];
}

function openDescriptors(): number | null {
  try {
    // The listing holds one itself.
    return readdirSync("/proc/self/fd").length - 1;
  } catch {
    return null;
  }
}
