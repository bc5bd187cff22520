import type { Socket } from "node:net";
import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import type { Log } from "../core/log.ts";
import { Problem, type ProblemDetails } from "../core/problem.ts";
import { PROBLEM_TYPE, problemBody, problemReply } from "../core/problem-reply.ts";

const MAX_VALIDATION_ERRORS = 20;
const MAX_VALIDATION_ERROR_LENGTH = 500;

export function notFound(what: string, mend = "Check the id."): Problem {
  return new Problem({ code: "not-found", status: 404, problem: `There is no ${what}.`, mend });
}

/** Gives the value, or throws a 404 that names `what` was looked for. */
export function orNotFound<Value>(value: Value | undefined, what: string, mend?: string): Value {
  if (value === undefined) throw notFound(what, mend);
  return value;
}

export function tooSlow(): Problem {
  return new Problem({
    code: "request-timeout",
    status: 408,
    headers: { connection: "close" },
    problem: "The request did not arrive in time. Nothing was stored.",
    mend: "Send it again, whole and without pauses.",
  });
}

/** Logs an unexpected error, and gives the problem to answer with. The 503 makes a sender retry, which is harmless. */
export function internalError(error: unknown, where: object, log: Log): Problem {
  log.error({ ...where, err: error }, "request failed unexpectedly");
  return new Problem({
    code: "internal-error",
    status: 503,
    retryAfterMs: 5_000,
    problem: "Onceflow failed in a way that it did not foresee.",
    mend: "Try again, and look at its log.",
  });
}

/** Answers any error of the API with an `application/problem+json` response. */
export function errorHandler(log: Log): (error: FastifyError, request: FastifyRequest, reply: FastifyReply) => void {
  return (error, request, reply) => {
    const details = problemDetailsOf(error) ?? internalError(error, { path: request.routeOptions.url }, log).details;
    const { status, headers, body } = problemReply(details);
    // Fastify would close the connection after an oversized body, so a caller still writing would see no answer.
    if (details.code === "body-too-large") reply.removeHeader("connection");
    reply.code(status).headers(headers).send(body);
  };
}

/** Answers a connection whose bytes Node's HTTP parser could not read as a request. */
export function answerClientError(error: NodeJS.ErrnoException, socket: Socket): void {
  if (error.code === "ECONNRESET" || !socket.writable) {
    socket.destroy();
    return;
  }
  const body = problemBody(clientErrorDetails(error.code));
  const text = JSON.stringify(body);
  const head = `HTTP/1.1 ${body.status} ${body.title}\r\nConnection: close\r\nContent-Type: ${PROBLEM_TYPE}`;
  socket.end(`${head}\r\nContent-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`, () => socket.destroy());
}

/** Describes a problem, a validation error or a malformed request. Undefined for any other error, which is a bug. */
export function problemDetailsOf(error: FastifyError): ProblemDetails | undefined {
  if (error instanceof Problem) return error.details;
  if (error.validation) {
    const messages = error.validation.slice(0, MAX_VALIDATION_ERRORS).map(({ instancePath, message = "" }) => {
      const name = instancePath.slice(1).replaceAll("/", ".");
      const part = error.validationContext === "body" ? "body" : "request";
      if (message.endsWith("received undefined") && name) return `The ${part} lacks ${name}.`;
      if (message.endsWith("string to have >=1 characters") && name) return `The ${part}'s ${name} is empty.`;
      return `${name || `The ${part}`}: ${message.replace(/\.$/, "")}.`;
    });
    const mend = "The API is described at /api/v1/openapi.json.";
    return { code: "bad-request", status: 400, problem: messages.map(shortened).join(" "), mend };
  }
  if (error.code === "FST_ERR_CTP_INVALID_MEDIA_TYPE") {
    const mend = "Send one such as application/json.";
    return {
      code: "unsupported-media-type",
      status: 415,
      problem: "The Content-Type is missing or not supported.",
      mend,
    };
  }
  if (error.statusCode === undefined || error.statusCode >= 500) return undefined;
  // Give only the error's code: Fastify's own messages can quote the URL, whose query string may hold a token.
  const problem = `The request is malformed (${error.code}).`;
  return { code: "bad-request", status: error.statusCode, problem, mend: "Check its URL and its headers." };
}

/** Cuts a validation message, which quotes the body's unknown property names and so could be megabytes long. */
function shortened(message: string): string {
  return message.length <= MAX_VALIDATION_ERROR_LENGTH
    ? message
    : `${message.slice(0, MAX_VALIDATION_ERROR_LENGTH).toWellFormed()}…`;
}

function clientErrorDetails(code: string | undefined): ProblemDetails {
  if (code === "ERR_HTTP_REQUEST_TIMEOUT") return tooSlow().details;
  if (code === "HPE_HEADER_OVERFLOW") {
    return {
      code: "headers-too-large",
      status: 431,
      problem: "The headers are longer than 16KB.",
      mend: "Send fewer.",
    };
  }
  const problem =
    code === "HPE_INVALID_EOF_STATE" ? "The request ended early." : `The request is not valid HTTP (${code}).`;
  return { code: "bad-request", status: 400, problem, mend: "Nothing was stored; send it again." };
}
