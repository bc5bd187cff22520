import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { polled } from "../api/queries.ts";
import type { ApiActivity } from "../api/types.ts";
import type { Tone } from "../components/badge.tsx";
import { Segments, useParameter } from "../components/fields.tsx";
import { formatDuration, formatShort, sum } from "../text/format.ts";
import { Chart, type Series } from "./chart.tsx";

type Point = ApiActivity["points"][number];

const RANGES = ["1h", "6h", "24h", "7d", "30d"];

export function RangeChoice() {
  return <Segments name="range" label="Period" options={RANGES.map((range) => [range, range])} />;
}

/** Activity over the period that `RangeChoice` keeps in the URL. */
export function useActivity(route?: string) {
  const [range] = useParameter("range");
  return useQuery({ ...polled<ApiActivity>("/activity", { range, route }), placeholderData: keepPreviousData });
}

/** The period in words, for a figure that counts within it. */
export function usePeriod(): string {
  const [range] = useParameter("range");
  return `last ${range || RANGES[0]}`;
}

/** Events with the id of an earlier one, and jobs that were not made since an earlier one has their key. */
export const repeatsOf = ({ duplicates, duplicateKeys }: Point) => duplicates + duplicateKeys;

export function meanDelay(points: Point[]): number | null {
  const starts = sum(points, (point) => point.starts);
  return starts === 0 ? null : sum(points, (point) => (point.delayMs ?? 0) * point.starts) / starts;
}

export function ActivityCharts({ points, queuedNow }: { points: Point[]; queuedNow: number }) {
  const times = points.map(({ at }) => at);
  const counts = (name: string, tone: Tone, countOf: (point: Point) => number): Series => {
    return { name, tone, values: points.map(countOf), overall: sum(points, countOf) };
  };
  const volume = [
    counts("Accepted", "info", ({ accepted }) => accepted),
    counts("Repeats stopped", "plain", repeatsOf),
    counts("Refused", "bad", ({ refused }) => refused),
  ];
  const outcomes = [
    counts("Completed", "good", ({ completed }) => completed),
    counts("Retried", "warning", ({ retries }) => retries),
    counts("Dead-lettered", "bad", ({ deadLettered }) => deadLettered),
  ];
  const longest = points.map(({ maxDelayMs }) => maxDelayMs);
  const delay: Series[] = [
    { name: "Longest", tone: "plain", values: longest, overall: highest(longest) },
    { name: "Mean", tone: "info", values: points.map(({ delayMs }) => delayMs), overall: meanDelay(points) },
  ];
  const queued = backlogOf(points, queuedNow);
  const backlog: Series[] = [{ name: "Most queued", tone: "info", values: queued, overall: highest(queued) }];
  return (
    <div className="halves">
      <Chart title="Volume" kind="bars" times={times} series={volume} format={formatShort} />
      <Chart title="Outcomes" kind="bars" times={times} series={outcomes} format={formatShort} />
      <Chart title="Delay to first attempt" kind="lines" times={times} series={delay} format={formatDuration} />
      <Chart title="Backlog" kind="lines" times={times} series={backlog} format={formatShort} />
    </div>
  );
}

function highest(values: Series["values"]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length === 0 ? null : Math.max(...known);
}

/**
 * A step records its peak backlog, which may have drained since, so the quiet steps after it are drawn as gaps. Only
 * the quiet steps at the end are known: nothing has happened since, so their backlog is the current backlog.
 */
function backlogOf(points: Point[], queuedNow: number): Series["values"] {
  const lastBusy = points.findLastIndex(({ backlog }) => backlog !== null);
  return points.map(({ backlog }, at) => (at < lastBusy ? backlog : Math.max(backlog ?? 0, queuedNow)));
}
