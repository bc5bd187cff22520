// Made-up text. Its addresses are under `.example`, which leads nowhere.
import type { Demand, Format } from "./needs.ts";

const MAX_LENGTH = 10_000;

const SAMPLES: Record<Format, string> = {
  timestamp: "2026-01-05T09:00:00Z",
  "local-time": "2026-01-05T09:00:00",
  numeral: "1",
  truth: "true",
  uri: "https://contoso.example/sites/sample/sample.txt",
  email: "sam@contoso.example",
  guid: "00000000-0000-4000-8000-000000000001",
  zone: "UTC",
  xml: "<sample>1</sample>",
  "data-uri": "data:text/plain;base64,c2FtcGxl",
};

const BY_NAME: [RegExp, Format][] = [
  [/mail(?:address)?$|principalname$|^(?:from|to|upn)$/i, "email"],
  [/(?:ur[il]|link)$|^location$/i, "uri"],
  [/(?:date|time|timestamp|utc)$|^(?:created|modified)(?:on|at)?$/i, "timestamp"],
  [/(?:id|_value)$/i, "guid"],
];

/** Whether a text could stand where the demand is made. */
export function suits(demand: Demand, text: string): boolean {
  const format = demand.kind === "type" ? demand.format : undefined;
  if (format === "numeral") return !Number.isNaN(Number(text));
  return format === "timestamp" || format === "local-time" ? /^\d{4}-/.test(text) : true;
}

/** `name` is the key that the text stands under. */
export function textOf(demands: Demand[], name: string): string {
  const texts = (kind: Demand["kind"]) =>
    demands.flatMap((one) => (one.kind === kind && "text" in one ? one.text : []));
  const formats = demands.flatMap((demand) => (demand.kind === "type" && demand.format) || []);
  const asked = formats.includes("local-time") ? "local-time" : formats[0];
  const format = asked ?? BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  const plain = format ? SAMPLES[format] : `sample-${name.replace(/\W/g, "")}`;
  if (asked && asked !== "uri") return plain;
  const size = demands.reduce((most, demand) => Math.max(most, demand.kind === "size" ? demand.size : 0), 0);
  const padded = plain.padEnd(Math.min(size, MAX_LENGTH), "x");
  const text = texts("contains").reduce((all, part) => (all.includes(part) ? all : `${all}${part}sample`), padded);
  return `${texts("startsWith")[0] ?? ""}${text}${texts("endsWith")[0] ?? ""}`;
}
