// The settings of tracing, and its start. The OpenTelemetry packages are loaded only if tracing is configured.

import { z } from "zod";
import { HEADER_NAME } from "../../clients/http/headers.ts";
import { urlSetting } from "../../clients/http/url.ts";
import type { Clock } from "../../core/clock.ts";
import type { Log } from "../../core/log.ts";
import { importOptional } from "../../core/package.ts";
import type { OpenTelemetryTracing } from "./spans.ts";

const TRACES_PATH = "/v1/traces";
const RESERVED_HEADERS =
  /^(?:connection|content-(?:encoding|length|type)|expect|host|keep-alive|transfer-encoding|upgrade)$/i;
const NOT_A_SHARE = "This is not a share. Write a number from 0 to 1, such as 0.1 for one trace in ten.";

/** The optional peer dependencies, at the versions that are tested. */
export const PACKAGES = [
  "@opentelemetry/api@1.9.1",
  "@opentelemetry/otlp-transformer@0.223.3",
  "@opentelemetry/resources@2.12.2",
  "@opentelemetry/sdk-trace@2.12.2",
];

const url = urlSetting.transform(({ origin, path }) => ({ origin, path: path === "/" ? TRACES_PATH : path }));

const headers = z.record(z.string(), z.string()).superRefine((written, context) => {
  for (const [name, value] of Object.entries(written)) {
    const message = headerError(name, value);
    if (message) context.addIssue({ code: "custom", path: [name], message });
  }
});

export const tracingSettings = z
  .strictObject({
    url: url.describe(`The collector's OTLP/HTTP address. One with no path gets ${TRACES_PATH}.`),
    headers: headers.default({}).describe("Headers for the collector, such as its API key."),
    sample: z
      .number({ error: NOT_A_SHARE })
      .min(0, NOT_A_SHARE)
      .max(1, NOT_A_SHARE)
      .default(1)
      .describe("The share of events to trace, among those whose sender has not decided by a traceparent."),
    serviceName: z.string().min(1).default("onceflow").describe("The service.name of the spans."),
  })
  .describe("Where to send OpenTelemetry traces.");
type TracingSettings = z.output<typeof tracingSettings>;

export type Tracing = OpenTelemetryTracing;

export async function startTracing(settings: TracingSettings, context: { clock: Clock; log: Log }): Promise<Tracing> {
  const spans = await importOptional(import("./spans.ts"), {
    code: "tracing-not-installed",
    problem: "The configuration sets tracing, and the OpenTelemetry packages are not installed.",
    packages: PACKAGES,
  });
  return new spans.OpenTelemetryTracing(settings, context);
}

function headerError(name: string, value: string): string | undefined {
  if (!HEADER_NAME.test(name)) return "This is not a header's name. Use letters, digits and hyphens.";
  if (RESERVED_HEADERS.test(name)) return "Only Onceflow may set this header. Remove it.";
  if (/[^\t -~]/.test(value)) return "This value holds a line break or a character outside ASCII. Remove that.";
  return undefined;
}
