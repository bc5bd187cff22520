// Every metric. Counters and histograms hold what this node has done since it started, and gauges are read at each
// scrape. Every label value is reported from the start, as zero: Prometheus's `increase()` would miss the first event
// of a series that appeared only with that event.

import { readdirSync } from "node:fs";
import { CONCERN_KINDS, type Concern } from "../../core/concern.ts";
import { DEAD_LETTER_REASONS, PAUSE_CAUSES, UNRESOLVED_STATES } from "../../core/job.ts";
import { EVENT_DISPOSITIONS } from "../../core/observer.ts";
import { type FileTotals, IGNORE_REASONS, WAIT_REASONS } from "../../core/watch.ts";
import { type RouteStats, reviewsOf, type ServiceStats } from "../stats.ts";
import { byLabel, familiesOver, family, Histogram, type MetricFamily, recordOf } from "./family.ts";

const CALL_SECONDS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120];
const WAIT_SECONDS = [0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 900, 3_600, 21_600, 86_400];

export type SourceCounters = ReturnType<typeof newSourceCounters>;
export type FileCounters = ReturnType<typeof newFileCounters>;
export type RouteCounters = ReturnType<typeof newRouteCounters>;

export function newSourceCounters(name: string) {
  return {
    name,
    events: zeros(["accepted", "duplicate"]),
    refusals: zeros(["sender", "rate", "overload", "unavailable"]),
    lag: new Histogram(WAIT_SECONDS),
  };
}

export function newFileCounters(name: string) {
  return { name, pickup: new Histogram(WAIT_SECONDS), duration: new Histogram(WAIT_SECONDS) };
}

export function newRouteCounters(name: string) {
  return {
    name,
    dispositions: zeros(EVENT_DISPOSITIONS),
    started: 0,
    outcomes: zeros(["done", "accepted", "transient", "unknown", "permanent", "invalid", "gone", "target-down"]),
    troubles: zeros(["throttled", "unreachable", "unauthorized", "switched-off"]),
    retries: 0,
    timeouts: 0,
    completed: 0,
    deadLettered: zeros(DEAD_LETTER_REASONS),
    startDelay: new Histogram(WAIT_SECONDS),
    jobDuration: new Histogram(WAIT_SECONDS),
    callDuration: new Histogram(CALL_SECONDS),
  };
}

export function sourceFamilies(sources: SourceCounters[]): MetricFamily[] {
  const { counter, histogram } = familiesOver("source", sources);
  return [
    counter("onceflow_events_total", "Events stored.", ({ events }) => byLabel("result", events)),
    counter("onceflow_requests_refused_total", "Requests refused.", ({ refusals }) => byLabel("reason", refusals)),
    histogram("onceflow_event_lag_seconds", "From an event's occurrence to its acceptance.", ({ lag }) => lag),
  ];
}

export function fileFamilies(sources: FileCounters[]): MetricFamily[] {
  const { histogram } = familiesOver("source", sources);
  return [
    histogram("onceflow_file_pickup_seconds", "From first seen to taken.", ({ pickup }) => pickup),
    histogram("onceflow_file_duration_seconds", "From first seen to its end.", ({ duration }) => duration),
  ];
}

export function routeFamilies(routes: RouteCounters[]): MetricFamily[] {
  const { counter, histogram } = familiesOver("route", routes);
  return [
    counter("onceflow_route_events_total", "Events that met the gates.", (route) =>
      byLabel("fate", route.dispositions),
    ),
    counter("onceflow_attempts_started_total", "Attempts started.", (route) => route.started),
    counter("onceflow_attempts_total", "Attempts ended.", (route) => byLabel("outcome", route.outcomes)),
    counter("onceflow_retries_total", "Attempts that led to another.", (route) => route.retries),
    counter("onceflow_timeouts_total", "Calls that went out and got no answer in time.", (route) => route.timeouts),
    counter("onceflow_target_troubles_total", "Signs that the target is at fault.", (route) =>
      byLabel("trouble", route.troubles),
    ),
    counter(
      "onceflow_jobs_completed_total",
      "Jobs that an attempt completed or an operator confirmed.",
      (route) => route.completed,
    ),
    counter("onceflow_jobs_dead_lettered_total", "Jobs dead-lettered.", (route) =>
      byLabel("reason", route.deadLettered),
    ),
    histogram("onceflow_start_delay_seconds", "From acceptance to the first attempt.", (route) => route.startDelay),
    histogram("onceflow_job_duration_seconds", "From acceptance to completion.", (route) => route.jobDuration),
    histogram("onceflow_call_duration_seconds", "The time that a call took.", (route) => route.callDuration),
  ];
}

/** These gauges come from the store, so every node reports the same values. */
export function queueGauges({ now, sources, routes, effectsInDoubt }: ServiceStats): MetricFamily[] {
  const { gauge: ofSources } = familiesOver("source", sources);
  const { gauge: ofRoutes } = familiesOver("route", routes);
  const inDoubt = effectsInDoubt.count;
  const ageOf = (since = now) => Math.max(0, now - since) / 1_000;
  return [
    ofSources("onceflow_last_event_timestamp_seconds", "When the last new event came, or 0.", (source) =>
      timestampOf(source.lastEventAt),
    ),
    ofRoutes("onceflow_last_success_timestamp_seconds", "When the last job was completed, or 0.", (route) =>
      timestampOf(route.lastSuccessAt),
    ),
    family("gauge", "onceflow_effects_in_doubt", "Effects in the ledger whose outcome is unknown.", inDoubt),
    ofRoutes("onceflow_jobs", "Unresolved jobs.", jobsByState),
    ofRoutes("onceflow_oldest_queued_age_seconds", "The age of the oldest queued job.", (route) =>
      ageOf(route.oldestQueued?.since),
    ),
    ofRoutes("onceflow_oldest_attempt_age_seconds", "The age of the oldest attempt under way.", (route) =>
      ageOf(route.oldestUnderWay?.since),
    ),
    ofRoutes("onceflow_dead_letters", "Dead letters that wait for a decision.", deadLettersByReason),
    ofRoutes("onceflow_oldest_dead_letter_age_seconds", "How long the oldest dead letter has waited.", (route) =>
      ageOf(Math.min(now, ...route.deadLetters.map(({ oldestAt }) => oldestAt))),
    ),
    ofRoutes("onceflow_review_overdue", "1 if a dead letter is past its review time.", (route) =>
      Number(reviewsOf(route).some(({ reviewBy }) => reviewBy <= now)),
    ),
    ofRoutes("onceflow_route_paused", "1 while the route is paused.", pauseByCause),
    ofRoutes("onceflow_route_throttled", "1 while the route holds back after a 429.", (route) =>
      Number(route.heldUntil !== null),
    ),
    ofRoutes("onceflow_concurrency_limit", "The most calls at once.", ({ settings }) => settings?.limits.concurrency),
    ofRoutes(
      "onceflow_backlog_limit",
      "The backlog at which senders are refused.",
      ({ settings }) => settings?.limits.maxBacklog,
    ),
    ofRoutes("onceflow_budget_limit", "The calls allowed in a day.", ({ settings }) => settings?.budget),
    ofRoutes("onceflow_budget_used", "The calls made today, on a route with a budget.", ({ settings, callsToday }) =>
      settings?.budget === undefined ? null : callsToday,
    ),
  ];
}

export function watchGauges({ sources }: ServiceStats): MetricFamily[] {
  const { counter, gauge } = familiesOver("source", sources);
  // These counters come from the store, so that they agree with the overview on every node and after a restart.
  const total = (count: keyof FileTotals, help: string) =>
    counter(`onceflow_files_${count}_total`, help, ({ watch }) => watch?.files?.[count]);
  return [
    total("taken", "Files taken."),
    total("done", "Files to which onDone was applied."),
    total("failed", "Files to which onFailed was applied."),
    total("filtered", "Files that no target received, and that stayed in their place."),
    total("left", "Files that were to be moved or deleted, and were not."),
    gauge("onceflow_source_watched", "1 while a node is watching.", ({ watch }) => watch && Number(watch.watched)),
    gauge(
      "onceflow_source_caught_up_timestamp_seconds",
      "When it last looked at everything, or 0.",
      ({ watch }) => watch && timestampOf(watch.caughtUpAt),
    ),
    gauge("onceflow_source_expiry_timestamp_seconds", "When its subscription ends, if it has one.", ({ watch }) =>
      watch?.expiresAt ? timestampOf(watch.expiresAt) : null,
    ),
    gauge("onceflow_source_notice_timestamp_seconds", "When a notice last came, if one has.", ({ watch }) =>
      watch?.noticedAt ? timestampOf(watch.noticedAt) : null,
    ),
    gauge("onceflow_files_in_progress", "Files taken, and not yet ended.", ({ watch }) => watch?.files?.inProgress),
    gauge("onceflow_files_waiting", "Files that wait.", ({ watch }) => {
      const waiting = watch?.files?.waiting;
      return waiting && byLabel("reason", { ...recordOf(WAIT_REASONS, () => 0), ...waiting });
    }),
    gauge("onceflow_files_ignored", "Files that are not taken.", ({ watch }) => {
      const ignored = watch?.files?.ignored;
      return ignored && byLabel("reason", { ...recordOf(IGNORE_REASONS, () => 0), ...ignored });
    }),
  ];
}

export function concernGauge(concerns: Concern[]): MetricFamily {
  const counts = recordOf(CONCERN_KINDS, (kind) => concerns.filter((concern) => concern.kind === kind).length);
  return family("gauge", "onceflow_concerns", "What the overview says needs attention.", byLabel("kind", counts));
}

export function diskGauge(freeBytes: number): MetricFamily {
  return family("gauge", "onceflow_disk_free_bytes", "The room left for the data folder.", freeBytes);
}

export function failedReadsGauge(failures: Record<string, number>): MetricFamily {
  return family("gauge", "onceflow_reading_failed", "1 if this scrape lacks a reading.", byLabel("reading", failures));
}

/** Node's standard metrics. prom-client's own set would wake an idle process every 10 ms to watch the event loop. */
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

const zeros = <const Key extends string>(keys: readonly Key[]) => recordOf(keys, () => 0);

function timestampOf(at: number | null): number {
  return (at ?? 0) / 1_000;
}

function jobsByState({ jobs }: RouteStats) {
  const counts = recordOf(UNRESOLVED_STATES, (state) => jobs[state] ?? 0);
  return byLabel("state", counts);
}

function deadLettersByReason({ deadLetters }: RouteStats) {
  const countOf = (reason: string) => deadLetters.find((group) => group.reason === reason)?.count ?? 0;
  return byLabel("reason", recordOf(DEAD_LETTER_REASONS, countOf));
}

function pauseByCause({ paused }: RouteStats) {
  const flags = recordOf(PAUSE_CAUSES, (cause) => Number(paused?.by === cause));
  return byLabel("cause", flags);
}

function openDescriptors(): number | null {
  try {
    // Reading the folder opens one descriptor itself.
    return readdirSync("/proc/self/fd").length - 1;
  } catch {
    return null;
  }
}
