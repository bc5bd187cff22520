// The counters and histograms of what this node has done since it started. Every label has a fixed set of values, so
// each series starts at zero and Prometheus's `increase()` sees the first event.

import { DEAD_LETTER_REASONS } from "../../core/job.ts";
import { FATES } from "../../core/observer.ts";
import { byLabel, familiesOver, Histogram, type MetricFamily, recordOf } from "./family.ts";

const CALL_SECONDS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120];
const WAIT_SECONDS = [0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 900, 3_600, 21_600, 86_400];

export type SourceCounters = ReturnType<typeof newSourceCounters>;
export type FileCounters = ReturnType<typeof newFileCounters>;
export type RouteCounters = ReturnType<typeof newRouteCounters>;

const zeros = <const Key extends string>(keys: readonly Key[]) => recordOf(keys, () => 0);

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
    fates: zeros(FATES),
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
    counter("onceflow_route_events_total", "Events that met the gates.", (route) => byLabel("fate", route.fates)),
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
