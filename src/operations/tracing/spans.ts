// Makes the OpenTelemetry spans: one for accepting an event, and one for each attempt to deliver a job.
import { hostname } from "node:os";
import {
  type Attributes,
  isSpanContextValid,
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  TraceFlags,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { resourceFromAttributes } from "@opentelemetry/resources";
import {
  ParentBasedSampler,
  SamplingDecision,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import type { Clock } from "../../core/clock.ts";
import type { Concern } from "../../core/concern.ts";
import { digest } from "../../core/crypto.ts";
import { type EventReceipt, type IncomingEvent, MAX_FIELD_LENGTH, type SourcedFields } from "../../core/event.ts";
import type { Outcome, OutcomeKind } from "../../core/job.ts";
import type { Log } from "../../core/log.ts";
import { Problem } from "../../core/problem.ts";
import type { Delivery } from "../../core/target.ts";
import { type CollectorSettings, SpanExporter } from "./exporter.ts";

/**
 * A header that Onceflow adds to the stored event. It names the span in which the event was accepted, which becomes the
 * parent of the attempts' spans. The sender's own `traceparent` is left unchanged, for expressions to read.
 */
const ACCEPT_SPAN_HEADER = "x-onceflow-traceparent";
const SUCCESSES: readonly OutcomeKind[] = ["done", "accepted", "pending"];
const TRACEPARENT = /^(?!ff)([\da-f]{2})-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(-.*)?$/;

interface SpanSettings extends CollectorSettings {
  /** The share of events to trace, from 0 to 1. */
  sample: number;
  serviceName: string;
}

/** Leaves OpenTelemetry's global provider and active context alone: both belong to any program that embeds Onceflow. */
export class OpenTelemetryTracing {
  readonly #clock: Clock;
  readonly #exporter: SpanExporter;
  readonly #sampler: TraceIdRatioBasedSampler;
  readonly #tracer: Tracer;

  constructor(settings: SpanSettings, context: { clock: Clock; log: Log }) {
    this.#clock = context.clock;
    this.#exporter = new SpanExporter(settings, context);
    this.#sampler = new TraceIdRatioBasedSampler(settings.sample);
    this.#tracer = new TracerProvider({
      resource: resourceFromAttributes({ "service.name": settings.serviceName, "host.name": hostname() }),
      sampler: new ParentBasedSampler({ root: this.#sampler }),
      spanLimits: { attributeValueLengthLimit: MAX_FIELD_LENGTH },
      spanProcessors: [this.#exporter],
    }).getTracer("onceflow");
  }

  /** Runs `accept`, which stores these events, inside one span for each event. */
  async accepting<Accepted extends EventReceipt>(
    source: string,
    events: IncomingEvent[],
    accept: (events: IncomingEvent[]) => Promise<Accepted[]>,
  ): Promise<Accepted[]> {
    const spans: Span[] = [];
    const tracedEvents = events.map((event) => {
      const parent = readTraceparent(event.headers.traceparent);
      const span = this.#start(`accept ${source}`, SpanKind.SERVER, parent, { "onceflow.source": source });
      spans.push(span);
      return { ...event, headers: { ...event.headers, [ACCEPT_SPAN_HEADER]: writeTraceparent(span.spanContext()) } };
    });
    try {
      const receipts = await accept(tracedEvents);
      for (const [index, { eventId, correlationId, duplicate }] of receipts.entries()) {
        spans[index]?.setAttributes({
          "onceflow.event.id": eventId,
          "onceflow.correlation.id": correlationId,
          "onceflow.outcome": duplicate ? "duplicate" : "accepted",
        });
      }
      return receipts;
    } catch (error) {
      for (const span of spans) markFailed(span.setAttribute("onceflow.outcome", "refused"), codeOf(error));
      throw error;
    } finally {
      for (const span of spans) span.end(this.#clock.now());
    }
  }

  /** Runs `deliver`, which makes one call, inside a span. */
  async delivering(delivery: Delivery, deliver: (delivery: Delivery) => Promise<Outcome>): Promise<Outcome> {
    const { lease, attempt, event, trigger } = delivery;
    const { headers } = trigger;
    const parent =
      readTraceparent(headers[ACCEPT_SPAN_HEADER]) ??
      readTraceparent(headers.traceparent) ??
      this.#derivedParentOf(event);
    const span = this.#start(`deliver ${lease.route}`, SpanKind.CLIENT, parent, {
      "onceflow.source": event.source,
      "onceflow.route": lease.route,
      "onceflow.event.id": event.eventId,
      "onceflow.correlation.id": event.correlationId,
      "onceflow.job.id": lease.jobId,
      "onceflow.attempt": attempt,
    });
    try {
      const outcome = await deliver({ ...delivery, traceparent: writeTraceparent(span.spanContext()) });
      const { kind, status, runId, trouble } = outcome;
      span.setAttributes({ "onceflow.outcome": kind, "onceflow.run.id": runId, "http.response.status_code": status });
      if (!SUCCESSES.includes(kind)) markFailed(span, trouble ?? kind);
      return outcome;
    } catch (error) {
      markFailed(span, codeOf(error));
      throw error;
    } finally {
      span.end(this.#clock.now());
    }
  }

  concerns(): Concern[] {
    return this.#exporter.concerns();
  }

  stop(): Promise<void> {
    return this.#exporter.shutdown();
  }

  #start(name: string, kind: SpanKind, parent: SpanContext | undefined, attributes: Attributes): Span {
    const otelContext = parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
    return this.#tracer.startSpan(name, { kind, attributes, startTime: this.#clock.now() }, otelContext);
  }

  /** Derives a parent span for an event that was stored without tracing, so that all its attempts share one trace. */
  #derivedParentOf({ source, eventId, correlationId }: SourcedFields): SpanContext {
    const hex = digest(JSON.stringify([source, eventId, correlationId]));
    const traceId = hex.slice(0, 32);
    const isSampled = this.#sampler.shouldSample(ROOT_CONTEXT, traceId).decision !== SamplingDecision.NOT_RECORD;
    return { traceId, spanId: hex.slice(32, 48), traceFlags: isSampled ? TraceFlags.SAMPLED : TraceFlags.NONE };
  }
}

function markFailed(span: Span, type: string): void {
  span.setAttribute("error.type", type).setStatus({ code: SpanStatusCode.ERROR });
}

/** A span gets only an error's code, because the message may quote a payload. */
function codeOf(error: unknown): string {
  return error instanceof Problem ? error.code : "internal-error";
}

/** Reads a W3C `traceparent` header. A malformed header gives undefined. */
export function readTraceparent(header = ""): SpanContext | undefined {
  const [, version, traceId = "", spanId = "", flags = "", more] = TRACEPARENT.exec(header) ?? [];
  // Only versions after 00 may have more fields.
  if (version === "00" && more !== undefined) return undefined;
  const otelContext = { traceId, spanId, traceFlags: Number.parseInt(flags, 16) & TraceFlags.SAMPLED, isRemote: true };
  return isSpanContextValid(otelContext) ? otelContext : undefined;
}

function writeTraceparent({ traceId, spanId, traceFlags }: SpanContext): string {
  return `00-${traceId}-${spanId}-${traceFlags & TraceFlags.SAMPLED ? "01" : "00"}`;
}
