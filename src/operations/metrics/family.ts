// The building blocks of a scrape, in the form that prom-client takes.

type Labels = Record<string, string>;

interface MetricSample {
  /** Set if the sample's name differs from the family's, as for a histogram's buckets. */
  metricName?: string;
  labels: Labels;
  value: number;
}

/** One metric with all of its samples. */
export interface MetricFamily {
  name: string;
  type: "counter" | "gauge" | "histogram";
  help: string;
  values: MetricSample[];
}

/** What one metric has for one source or route. Null and undefined give no sample. */
type MetricValue = number | Histogram | MetricSample[] | null | undefined;

export function byLabel(label: string, values: Record<string, number>): MetricSample[] {
  return Object.entries(values).map(([name, value]) => ({ labels: { [label]: name }, value }));
}

export function recordOf<Key extends string>(keys: readonly Key[], value: (key: Key) => number): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, number>;
}

/** Gives the functions that define a counter, a gauge or a histogram with one series for each source or route. */
export function familiesOver<Item extends { name: string }>(label: "source" | "route", items: Item[]) {
  const maker = (type: MetricFamily["type"]) => (name: string, help: string, read: (item: Item) => MetricValue) => {
    const values = items.flatMap((item) => samplesOf(name, read(item), { [label]: item.name }));
    return { name, type, help, values };
  };
  return { counter: maker("counter"), gauge: maker("gauge"), histogram: maker("histogram") };
}

export function family(type: MetricFamily["type"], name: string, help: string, value: MetricValue): MetricFamily {
  return { name, type, help, values: samplesOf(name, value) };
}

/** A histogram of durations, which are added in milliseconds and reported in seconds. */
export class Histogram {
  readonly #bounds: readonly number[];
  /** The count in each bucket. The running totals that Prometheus wants are worked out at a scrape. */
  readonly #counts: number[];
  #sumMs = 0;

  /** `bounds` are the buckets' upper bounds in seconds, in rising order. */
  constructor(bounds: readonly number[]) {
    this.#bounds = [...bounds, Number.POSITIVE_INFINITY];
    this.#counts = this.#bounds.map(() => 0);
  }

  add(durationMs: number): void {
    // A duration can come out negative when it is measured between two machines' clocks.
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

function samplesOf(name: string, value: MetricValue, labels: Labels = {}): MetricSample[] {
  if (typeof value === "number") return [{ labels, value }];
  const samples = value instanceof Histogram ? value.samples(name) : (value ?? []);
  return samples.map((sample) => ({ ...sample, labels: { ...labels, ...sample.labels } }));
}
