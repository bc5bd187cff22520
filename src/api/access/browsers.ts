// What keeps other sites, and the text of events, from acting through a browser that is signed in.
import type { FastifyRequest } from "fastify";
import { Problem } from "../../core/problem.ts";
import type { App } from "../app.ts";
import type { IsSecure } from "./cookies.ts";

const HEADERS = {
  "content-security-policy":
    "default-src 'self'; base-uri 'none'; object-src 'none'; frame-src 'none'; frame-ancestors 'none'; form-action 'self'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

/** A route may put its own in their place, as stored bodies and the console's files do. */
export function addSecurityHeaders(app: App, isSecure: IsSecure): void {
  app.addHook("onRequest", (request, reply, done) => {
    reply.headers(HEADERS);
    if (isSecure(request)) reply.header("strict-transport-security", "max-age=31536000");
    done();
  });
}

/**
 * For a request that uses or sets the cookie. Another origin can add a header only with our consent, which we never
 * give. Reads need it too: some, such as a backup, do work in the person's name.
 */
export function refuseCrossSiteRequest({ headers }: FastifyRequest): void {
  const site = headers["sec-fetch-site"] ?? "same-origin";
  if (site === "same-origin" && headers["x-onceflow-console"] === "1") return;
  throw new Problem({
    code: "not-from-console",
    status: 403,
    problem: "Only the console itself may use its sign-in.",
    mend: "Send the header x-onceflow-console: 1 from the console's own origin, or use a bearer token.",
  });
}
