import { fastifyCookie } from "@fastify/cookie";
import type { FastifyReply, FastifyRequest } from "fastify";

/** Whether the browser speaks HTTPS, to us or to a proxy. */
export type IsSecure = (request: FastifyRequest) => boolean;

interface CookieKind {
  name: string;
  lifetimeMs: number;
  /** `lax` is for one that has to arrive with a browser that another site sends here. */
  sameSite: "strict" | "lax";
}

/** A cookie that no script can read. Over HTTPS it is Secure, and its prefix keeps other hosts from setting it. */
export class HttpOnlyCookie {
  readonly #kind: CookieKind;
  readonly #isSecure: IsSecure;

  constructor(kind: CookieKind, isSecure: IsSecure) {
    this.#kind = kind;
    this.#isSecure = isSecure;
  }

  read(request: FastifyRequest): string | undefined {
    const { cookie } = request.headers;
    return cookie ? fastifyCookie.parse(cookie)[this.#name(this.#isSecure(request))] : undefined;
  }

  set(reply: FastifyReply, value: string): void {
    this.#write(reply, value, Math.ceil(this.#kind.lifetimeMs / 1_000));
  }

  clear(reply: FastifyReply): void {
    if (this.read(reply.request) !== undefined) this.#write(reply, "", 0);
  }

  #write(reply: FastifyReply, value: string, maxAge: number): void {
    const secure = this.#isSecure(reply.request);
    const attributes = { path: "/", httpOnly: true, sameSite: this.#kind.sameSite, secure, maxAge };
    reply.header("set-cookie", fastifyCookie.serialize(this.#name(secure), value, attributes));
  }

  #name(isSecure: boolean): string {
    return isSecure ? `__Host-${this.#kind.name}` : this.#kind.name;
  }
}
