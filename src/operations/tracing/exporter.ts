import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import type { ReadableSpan, SpanProcessor } from "@opentelemetry/sdk-trace";
import { HttpClient } from "../../clients/http/client.ts";
import type { HttpUrl } from "../../clients/http/url.ts";
import type { Clock } from "../../core/clock.ts";
import type { Concern } from "../../core/concern.ts";
import type { Log } from "../../core/log.ts";
import { formatNumber } from "../../core/text.ts";

export const MAX_WAITING_SPANS = 8_192;
const BATCH_SPANS = 512;
const BATCH_DELAY_MS = 1_000;
const TIMEOUT_MS = 10_000;
const RETRY_MS = 5_000;
const STOP_MS = 1_000;
/** OTLP says to retry only these statuses. A batch that gets any other error status is dropped. */
const RETRIED_STATUSES = [429, 502, 503, 504];

export interface CollectorSettings {
  url: HttpUrl;
  headers: Record<string, string>;
}

/**
 * Sends ended spans to the OpenTelemetry collector, one batch at a time. The SDK's own exporter does not report the
 * spans that it drops, and its retries cannot be cut short, so a dead collector would delay Onceflow's stop.
 */
export class SpanExporter implements SpanProcessor {
  readonly #settings: CollectorSettings;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #client: HttpClient;
  /** The spans to send. A batch stays at the front until the collector has accepted it or refused it for good. */
  readonly #waiting: ReadableSpan[] = [];
  #sending: Promise<void> | undefined;
  #cancelSend: (() => void) | undefined;
  #failure: { cause: string; since: number; lost: number } | undefined;
  #isStopping = false;

  constructor(settings: CollectorSettings, { clock, log }: { clock: Clock; log: Log }) {
    this.#settings = settings;
    this.#clock = clock;
    this.#log = log;
    this.#client = new HttpClient(clock);
  }

  onStart(): void {}

  onEnd(span: ReadableSpan): void {
    if (this.#isStopping) return;
    if (this.#waiting.length >= MAX_WAITING_SPANS) {
      this.#recordFailure(this.#failure?.cause ?? "it does not keep up", 1);
      return;
    }
    this.#waiting.push(span);
    if (this.#waiting.length === BATCH_SPANS && !this.#failure) void this.forceFlush();
    else this.#sendIn(BATCH_DELAY_MS);
  }

  /** Sends the waiting spans, until a batch fails. Never rejects. */
  forceFlush(): Promise<void> {
    this.#cancelSend?.();
    this.#cancelSend = undefined;
    this.#sending ??= this.#sendBatches().then((succeeded) => {
      this.#sending = undefined;
      if (this.#waiting.length > 0) this.#sendIn(succeeded ? BATCH_DELAY_MS : RETRY_MS);
    });
    return this.#sending;
  }

  async shutdown(): Promise<void> {
    this.#isStopping = true;
    const cancelForcedClose = this.#clock.after(STOP_MS, () => void this.#client.close());
    await this.forceFlush();
    cancelForcedClose();
    await this.#client.close();
  }

  concerns(): Concern[] {
    if (!this.#failure) return [];
    const { cause, since, lost } = this.#failure;
    const loss = lost > 0 ? ` Spans lost so far: ${formatNumber(lost)}.` : "";
    const text = `Traces are not reaching the collector at ${this.#settings.url.origin}: ${cause}.${loss}`;
    return [{ kind: "signal", needsAction: false, text, since }];
  }

  #sendIn(delayMs: number): void {
    if (this.#sending || this.#isStopping) return;
    this.#cancelSend ??= this.#clock.after(delayMs, () => void this.forceFlush());
  }

  async #sendBatches(): Promise<boolean> {
    // After the first batch, send only full batches, unless stopping. Otherwise steady traffic would keep this loop
    // sending a few spans at a time.
    for (let minimum = 1; this.#waiting.length >= minimum; minimum = this.#isStopping ? 1 : BATCH_SPANS) {
      if (!(await this.#send(this.#waiting.slice(0, BATCH_SPANS)))) return false;
    }
    if (this.#failure && !this.#isStopping) this.#log.info({ lost: this.#failure.lost }, "traces are sent again");
    this.#failure = undefined;
    return true;
  }

  async #send(batch: ReadableSpan[]): Promise<boolean> {
    const { url, headers } = this.#settings;
    const body = JsonTraceSerializer.serializeRequest(batch) ?? null;
    const request = { ...url, method: "POST", headers: { ...headers, "content-type": "application/json" }, body };
    const result = await this.#client.send(request, TIMEOUT_MS);
    if (result.kind !== "reply") {
      this.#recordFailure(result.cause, 0);
      return false;
    }
    const isAccepted = result.status < 300;
    const isFinal = !RETRIED_STATUSES.includes(result.status);
    if (isFinal) this.#waiting.splice(0, batch.length);
    if (!isAccepted) this.#recordFailure(`it answered ${result.status}`, isFinal ? batch.length : 0);
    return isAccepted;
  }

  #recordFailure(cause: string, lost: number): void {
    if (!this.#failure) this.#log.warn({ collector: this.#settings.url.origin, detail: cause }, "traces not sent");
    this.#failure ??= { cause, since: this.#clock.now(), lost: 0 };
    this.#failure.cause = cause;
    this.#failure.lost += lost;
  }
}
