import type { MetricSample } from "./family.ts";

/** Durations, taken in milliseconds and shown in seconds. */
export class Histogram {
  readonly #bounds: readonly number[];
  /** Each bucket's own count. Prometheus wants running totals, which are left to the scrape. */
  readonly #counts: number[];
  #sumMs = 0;

  /** `bounds` are in seconds, and rise. */
  constructor(bounds: readonly number[]) {
    this.#bounds = [...bounds, Number.POSITIVE_INFINITY];
    this.#counts = this.#bounds.map(() => 0);
  }

  add(durationMs: number): void {
    // Two machines' clocks can differ.
    const ms = Math.max(0, durationMs);
    const bucket = this.#bounds.findIndex((bound) => ms / 1_000 <= bound);
    this.#counts[bucket] = (this.#counts[bucket] ?? 0) + 1;
    this.#sumMs += ms;
  }

  samples(name: string): MetricSample[] {
    let count = 0;
    const buckets = this.#bounds.map((bound, bucket) => {
      count += this.#counts[bucket] ?? 0;
      const le = Number.isFinite(bound) ? String(bound) : "+Inf";
      return { metricName: `${name}_bucket`, labels: { le }, value: count };
    });
    return [
      ...buckets,
      { metricName: `${name}_sum`, labels: {}, value: this.#sumMs / 1_000 },
      { metricName: `${name}_count`, labels: {}, value: count },
    ];
  }
}
