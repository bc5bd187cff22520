// Calls the running service's API. Every command loads this file, so the slow zod schemas are imported only when
// needed.
import type { z } from "zod";
import { Problem } from "../core/problem.ts";
import { UsageProblem } from "./output.ts";

export interface ClientOptions {
  url: string;
  token?: string;
  json?: boolean;
}

const TIMEOUT_MS = 120_000;

export type QueryValues = Record<string, string | number | undefined>;

export interface ServiceRequest {
  /** The service's address. Errors show only this part of the request, since a query may hold a credential. */
  url: string;
  path: string;
  query?: QueryValues;
  headers: Record<string, string>;
  /** Makes the call a POST. */
  body?: string | Buffer;
  hasNoTimeout?: boolean;
}

export function apiGet(options: ClientOptions, path: string): ServiceRequest {
  const token = options.token || process.env.ONCEFLOW_ADMIN_TOKEN;
  if (!token) {
    throw new Problem({
      code: "token-missing",
      problem: "This command needs one of the service's tokens.",
      mend: "Set ONCEFLOW_TOKEN, or pass --token. The service's ONCEFLOW_ADMIN_TOKEN will do, or the one that its first start showed or wrote to admin-token in the data folder.",
    });
  }
  return { url: options.url, path: `/api/v1${path}`, headers: { authorization: `Bearer ${token}` } };
}

/** A `body` that is a string must be JSON text, and is sent as it is. */
export function apiPost(options: ClientOptions, path: string, body: object | string = {}): ServiceRequest {
  const call = apiGet(options, path);
  const json = typeof body === "string" ? body : JSON.stringify(body);
  return { ...call, headers: { ...call.headers, "content-type": "application/json" }, body: json };
}

/** Checks the service's reply against `shape`, and returns the JSON as it was sent, not as zod parses it. */
export async function requestJson<Shape extends z.ZodType>(
  shape: Shape,
  call: ServiceRequest,
  parse: (text: string) => unknown = JSON.parse,
): Promise<z.input<Shape>> {
  const response = await request(call);
  const answer = await response
    .text()
    .then(parse)
    .catch(() => undefined);
  if (!hasShape(answer, shape)) throw unexpectedAnswer(call.url, response.status);
  return answer;
}

/** Returns a successful response. For any other status, throws the problem that the service's reply describes. */
export async function request(call: ServiceRequest): Promise<Response> {
  const { url } = call;
  const response = await requestAnyStatus(call);
  if (response.ok) return response;

  const refusal = await response.json().catch(() => undefined);
  const { problem } = await import("../api/schemas/responses.ts");
  if (!hasShape(refusal, problem)) throw unexpectedAnswer(url, response.status);
  throw new Problem({ code: refusal.code, problem: `The service answered ${response.status}.`, mend: refusal.detail });
}

export function requestAnyStatus({
  url,
  path,
  query = {},
  headers,
  body,
  hasNoTimeout,
}: ServiceRequest): Promise<Response> {
  const target = new URL(url + path);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) target.searchParams.set(name, String(value));
  }
  return fetch(target, {
    method: body === undefined ? "GET" : "POST",
    headers: toHeaders(headers),
    body,
    redirect: "manual",
    signal: hasNoTimeout ? null : AbortSignal.timeout(TIMEOUT_MS),
  }).catch(async (error) => {
    throw await noAnswerProblem(url, error);
  });
}

/** Checks a request before it is sent, so that an error can name the command-line option and not a JSON path. */
export async function checkRequest(shape: z.ZodType, request: object): Promise<void> {
  const { explainIssue } = await import("../runtime/yaml/messages.ts");
  const [issue] = shape.safeParse(request, { error: explainIssue }).error?.issues ?? [];
  if (issue) throw new UsageProblem(`${optionOf(String(issue.path.at(-1)))}: ${issue.message.replace(/\b$/, ".")}`);
}

function optionOf(field: string): string {
  return field === "ids" ? "the ids" : `--${field.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

function hasShape<Shape extends z.ZodType>(value: unknown, shape: Shape): value is z.input<Shape> {
  return shape.safeParse(value).success;
}

function toHeaders(headers: Record<string, string>): Headers {
  try {
    return new Headers(headers);
  } catch {
    // The original error is dropped: its message quotes the header, which may be the token.
    throw new Problem({
      code: "invalid-header",
      problem: "The token or a header holds a character that HTTP cannot carry.",
      mend: "Look for a line break or a typographic quote that was pasted along with it.",
    });
  }
}

async function noAnswerProblem(url: string, error: Error): Promise<Problem> {
  if (error.name === "TimeoutError") {
    return new Problem({
      code: "no-answer",
      problem: `The service at ${url} did not answer in time.`,
      mend: "It may still do what was asked: look before you repeat the command.",
    });
  }
  const { networkErrorCause } = await import("../clients/http/result.ts");
  return new Problem({
    code: "unreachable",
    problem: `No service answers at ${url}: ${networkErrorCause(error.cause instanceof Error ? error.cause : error)}.`,
    mend: 'Start it with "onceflow serve", or say where it runs with --url or ONCEFLOW_URL.',
  });
}

function unexpectedAnswer(url: string, status: number): Problem {
  return new Problem({
    code: "unexpected-answer",
    problem: `${url} answered ${status}, but not as this version of Onceflow does.`,
    mend: "Check --url or ONCEFLOW_URL: another program may have that port.",
  });
}
