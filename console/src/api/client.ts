import type { ProblemBody } from "./types.ts";

export type Query = Record<string, string | number | undefined>;

/** An error from the API, with the API's own message. `status` is 0 if no answer came. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function toQueryString(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
}

/** How long an answer may take. A server that accepts a request and then hangs must not leave a page looking current. */
const PATIENCE_MS = { reading: 8_000, changing: 60_000 };

function unanswered(error: unknown, isChange = false): never {
  const isLate = error instanceof DOMException && (error.name === "TimeoutError" || error.name === "AbortError");
  if (!isLate) throw new ApiError(0, "Onceflow cannot be reached. Check that it is running, and your connection.");
  throw new ApiError(0, `Onceflow does not answer.${isChange ? " The change may have been made all the same." : ""}`);
}

/** The timeout covers the answer's headers but not its body, which may be a large file. */
export async function request(path: string, query: Query = {}, init: RequestInit = {}): Promise<Response> {
  // Another site cannot make a browser send this header, so it shows that the cookie was meant to be used.
  const headers = { "x-onceflow-console": "1", ...(init.body && { "content-type": "application/json" }) };
  const isChange = init.method !== undefined;
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), isChange ? PATIENCE_MS.changing : PATIENCE_MS.reading);
  const response = await fetch(`/api/v1${path}${toQueryString(query)}`, { signal: patience.signal, ...init, headers })
    .catch((error) => unanswered(error, isChange))
    .finally(() => clearTimeout(timer));
  if (response.ok) return response;
  const problem: Partial<ProblemBody> | null = await response.json().catch(() => null);
  throw new ApiError(response.status, problem?.detail ?? `The server answered ${response.status}.`);
}

/** Not for payloads or ledger results: parsing would round their numbers. */
export async function get<Answer>(path: string, query?: Query): Promise<Answer> {
  const response = await request(path, query, { signal: AbortSignal.timeout(PATIENCE_MS.reading) });
  return response.json().catch(unanswered);
}

/** `body` is a value, or JSON that is text already. */
export async function post<Answer>(path: string, body: object | string = {}): Promise<Answer> {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return (await request(path, {}, { method: "POST", body: text })).json();
}

/** Downloads through `fetch`, because a plain link would lack the header that the API demands of the console. */
export async function download(path: string, query: Query, fileName: string): Promise<void> {
  const blob = await (await request(path, query)).blob();
  // Whatever the content's type, the browser must save it and never render it.
  const url = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: url, download: fileName }).click();
  URL.revokeObjectURL(url);
}
