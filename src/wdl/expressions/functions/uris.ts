import type { FunctionFamily, Invocation } from "./call.ts";

export const uris: FunctionFamily = {
  "uriScheme(uri)": (call) => uri(call).protocol.slice(0, -1),
  "uriHost(uri)": (call) => uri(call).hostname,
  "uriPort(uri)": (call) => port(uri(call)),
  "uriPath(uri)": (call) => path(uri(call)),
  "uriQuery(uri)": (call) => uri(call).search,
  "uriPathAndQuery(uri)": (call) => path(uri(call)) + uri(call).search,
};

const DEFAULT_PORTS: Record<string, number> = { "http:": 80, "https:": 443, "ws:": 80, "wss:": 443, "ftp:": 21 };

function uri(call: Invocation): URL {
  const text = call.string(0);
  if (!URL.canParse(text)) throw call.invalid(0, "an absolute URI");
  return new URL(text);
}

function port(url: URL): number {
  return url.port === "" ? (DEFAULT_PORTS[url.protocol] ?? -1) : Number(url.port);
}

function path(url: URL): string {
  return url.pathname || "/";
}
