import { type PointerEvent, useState } from "react";
import type { Tone } from "../components/badge.tsx";
import { formatTime } from "../text/format.ts";

export interface Series {
  name: string;
  tone: Tone;
  /** One value for each time on the axis. Null leaves a gap. */
  values: (number | null)[];
  /** What the legend shows while no time is pointed at. */
  overall: number | null;
}

interface ChartProps {
  title: string;
  /** Bars are stacked; lines lie over each other. */
  kind: "bars" | "lines";
  times: string[];
  series: Series[];
  format(value: number): string;
}

/** The drawing is stretched to its box: x counts steps, and y is a share of the highest value. */
export function Chart({ title, kind, times, series, format }: ChartProps) {
  const [pointed, point] = useState<number>();
  const heights = times.map((_, at) => {
    const values = series.map(({ values }) => values[at] ?? 0);
    return kind === "bars" ? values.reduce((a, b) => a + b, 0) : Math.max(...values);
  });
  const top = roundUp(Math.max(...heights));
  const last = times.length - 1;
  const isLong = Date.parse(times[last] ?? "") - Date.parse(times[0] ?? "") > 86_400_000;
  const timeAt = (at: number) => times[at] && formatTime(times[at], isLong ? "hour" : "minute");
  const figureOf = ({ values, overall }: Series) => {
    const value = pointed === undefined ? overall : (values[pointed] ?? null);
    return value === null ? "—" : format(value);
  };
  const follow = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    point(Math.max(0, Math.min(last, Math.floor(((clientX - left) / width) * times.length))));
  };

  return (
    <figure className="card chart">
      <figcaption>
        <h3>
          {title} {pointed !== undefined && <span className="muted">at {timeAt(pointed)}</span>}
        </h3>
        {series.map((one) => (
          <span key={one.name} className="legend" data-tone={one.tone}>
            {one.name} <strong>{figureOf(one)}</strong>
          </span>
        ))}
      </figcaption>
      <div className="y-axis" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{value === 0 ? 0 : format(value)}</span>
        ))}
      </div>
      <div className="plot">
        <svg viewBox={`0 0 ${times.length} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path className="grid" d={[0, 0.5, 1].map((y) => `M0 ${y}H${times.length}`).join("")} />
          {pointed !== undefined && <rect className="pointed" x={pointed} width={1} height={1} />}
          {series.map(({ name, tone, values }, index) => (
            <path
              key={name}
              className={kind}
              data-tone={tone}
              d={kind === "bars" ? bars(values, series.slice(0, index), top) : line(values, top)}
            />
          ))}
        </svg>
        {/* Unseen. It lets the arrow keys and a screen reader do what the pointer does. */}
        <input
          type="range"
          aria-label={`${title} over time`}
          aria-valuetext={`${timeAt(pointed ?? last)}: ${series.map((one) => `${one.name} ${figureOf(one)}`).join(", ")}`}
          max={last}
          value={pointed ?? last}
          onChange={({ target }) => point(target.valueAsNumber)}
          onFocus={() => point(pointed ?? last)}
          onBlur={() => point(undefined)}
          onPointerMove={follow}
          onPointerLeave={() => point(undefined)}
        />
      </div>
      <div className="x-axis" aria-hidden="true">
        {[0, Math.round(last / 2), last].map((at) => (
          <span key={at}>{timeAt(at)}</span>
        ))}
      </div>
    </figure>
  );
}

/** Rounds the axis up to a round number whose half is a whole number. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value / 2, 1)));
  return Math.max(1, Math.ceil(value / 2 / unit)) * 2 * unit;
}

function bars(values: Series["values"], below: Series[], top: number): string {
  const drawn = values.map((value, at) => {
    const base = below.reduce((total, one) => total + (one.values[at] ?? 0), 0);
    return value ? `M${at + 0.14} ${1 - base / top}h.72v${-value / top}h-.72z` : "";
  });
  return drawn.join("");
}

/** Each stretch begins with a stroke of no length, so that a lone value shows as a dot. */
function line(values: Series["values"], top: number): string {
  const drawn = values.map((value, at) => {
    if (value === null) return "";
    const place = `${at + 0.5} ${1 - value / top}`;
    return (values[at - 1] ?? null) === null ? `M${place}h0` : `L${place}`;
  });
  return drawn.join("");
}
