// Browser security: response headers, the check against cross-site requests, and cookies.

import { fastifyCookie } from "@fastify/cookie";
import type { FastifyReply, FastifyRequest } from "fastify";
import { Problem } from "../../core/problem.ts";
import type { App } from "../app.ts";

const SECURITY_HEADERS = {
  "content-security-policy":
    "default-src 'self'; base-uri 'none'; object-src 'none'; frame-src 'none'; frame-ancestors 'none'; form-action 'self'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

/** Whether the browser uses HTTPS, to Onceflow itself or to a proxy in front of Onceflow. */
export type IsSecure = (request: FastifyRequest) => boolean;

interface CookieOptions {
  name: string;
  lifetimeMs: number;
  /** Use `lax` for a cookie that must be sent when another site redirects the browser to Onceflow. */
  sameSite: "strict" | "lax";
}

/** Adds the security headers to every response. An endpoint may override them, as downloads and the console do. */
export function addSecurityHeaders(app: App, isSecure: IsSecure): void {
  app.addHook("onRequest", (request, reply, done) => {
    reply.headers(SECURITY_HEADERS);
    if (isSecure(request)) reply.header("strict-transport-security", "max-age=31536000");
    done();
  });
}

/**
 * Guards against cross-site request forgery; call it for each request that uses or sets the session cookie. It demands
 * a custom header, which a page of another origin could send only if Onceflow allowed CORS. GET requests are checked
 * too, since some of them, such as a backup, are audited as the signed-in person's action.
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

/** A cookie hidden from scripts. Over HTTPS it is Secure, and the `__Host-` prefix stops other hosts setting it. */
export class HttpOnlyCookie {
  readonly #options: CookieOptions;
  readonly #isSecure: IsSecure;

  constructor(options: CookieOptions, isSecure: IsSecure) {
    this.#options = options;
    this.#isSecure = isSecure;
  }

  read(request: FastifyRequest): string | undefined {
    const { cookie } = request.headers;
    return cookie ? fastifyCookie.parse(cookie)[this.#name(this.#isSecure(request))] : undefined;
  }

  set(reply: FastifyReply, value: string): void {
    this.#write(reply, value, Math.ceil(this.#options.lifetimeMs / 1_000));
  }

  clear(reply: FastifyReply): void {
    if (this.read(reply.request) !== undefined) this.#write(reply, "", 0);
  }

  #write(reply: FastifyReply, value: string, maxAge: number): void {
    const secure = this.#isSecure(reply.request);
    const attributes = { path: "/", httpOnly: true, sameSite: this.#options.sameSite, secure, maxAge };
    reply.header("set-cookie", fastifyCookie.serialize(this.#name(secure), value, attributes));
  }

  #name(isSecure: boolean): string {
    return isSecure ? `__Host-${this.#options.name}` : this.#options.name;
  }
}
