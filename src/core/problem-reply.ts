// A problem as an HTTP reply, in the form of RFC 9457.
import { STATUS_CODES } from "node:http";
import type { ProblemDetails } from "./problem.ts";

export const PROBLEM_TYPE = "application/problem+json; charset=utf-8";

export function problemReply(details: ProblemDetails): {
  status: number;
  headers: Record<string, string>;
  body: string;
} {
  const body = problemBody(details);
  const headers: Record<string, string> = { ...details.headers, "content-type": PROBLEM_TYPE };
  if (details.retryAfterMs !== undefined) headers["retry-after"] = String(Math.ceil(details.retryAfterMs / 1_000));
  return { status: body.status, headers, body: JSON.stringify(body) };
}

export function problemBody({ code, status = 500, problem, mend }: ProblemDetails) {
  return { title: STATUS_CODES[status] ?? "Error", status, code, detail: `${problem} ${mend}` };
}
