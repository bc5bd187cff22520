import type { FastifyReply, FastifyRequest } from "fastify";
import type { Clock } from "../../core/clock.ts";
import { digest, randomSecret } from "../../core/crypto.ts";
import type { TokenScope } from "../../core/token.ts";
import type { SessionHolder, SessionRecord, SessionRecords } from "../../store/access.ts";
import { HttpOnlyCookie, type IsSecure } from "./browsers.ts";
import type { TrustedProxies } from "./proxies.ts";
import type { SignInSettings } from "./settings.ts";

export interface ApiCaller {
  name: string;
  actor: string;
  via: "token" | "oidc";
  scopes: TokenScope[];
  /** When the session ends. Null for a bearer token. */
  expiresAt: number | null;
}

interface SessionsOptions {
  records: SessionRecords;
  settings: SignInSettings;
  proxies: TrustedProxies;
  isSecure: IsSecure;
  clock: Clock;
}

/** Browser sessions. Every request reads its session from the store, so a sign-out applies at once on all nodes. */
export class Sessions {
  readonly #options: SessionsOptions;
  readonly #cookie: HttpOnlyCookie;

  constructor(options: SessionsOptions) {
    this.#options = options;
    const lifetimeMs = options.settings.lifetime;
    this.#cookie = new HttpOnlyCookie({ name: "onceflow-session", lifetimeMs, sameSite: "strict" }, options.isSecure);
  }

  /** Starts a session, which replaces any session that the browser has. `details` go into the audit log. */
  async begin(
    reply: FastifyReply,
    holder: SessionHolder,
    details: Record<string, string>,
  ): Promise<ApiCaller | undefined> {
    const { records, settings, proxies } = this.#options;
    const { actor } = holder;
    const secret = randomSecret();
    const selection = { ...details, address: proxies.addressOf(reply.request.raw) };
    await this.#removeSession(reply.request);
    await records.add(digest(secret), holder, settings.lifetime, {
      actor,
      action: "sign-in",
      reason: "",
      selection,
    });
    this.#cookie.set(reply, secret);
    return this.#findCaller(secret);
  }

  async end(reply: FastifyReply): Promise<void> {
    await this.#removeSession(reply.request);
    this.#cookie.clear(reply);
  }

  hasCookie(request: FastifyRequest): boolean {
    return Boolean(this.#cookie.read(request));
  }

  async callerOf(request: FastifyRequest): Promise<ApiCaller | undefined> {
    const secret = this.#cookie.read(request);
    return secret ? this.#findCaller(secret) : undefined;
  }

  async #findCaller(secret: string): Promise<ApiCaller | undefined> {
    const session = await this.#options.records.find(digest(secret), this.#options.clock.now());
    const scopes = session ? this.#scopesOf(session) : [];
    if (!session || scopes.length === 0) return undefined;
    const { name, actor, tokenScopes, expiresAt } = session;
    return { name, actor, via: tokenScopes ? "token" : "oidc", scopes, expiresAt };
  }

  /**
   * A session's scopes come from the current settings, so removing a role or a sign-in method affects open sessions.
   */
  #scopesOf({ tokenScopes, roles }: SessionRecord): TokenScope[] {
    const { token, oidc } = this.#options.settings;
    if (tokenScopes) return token ? tokenScopes : [];
    const grantedRoles = Object.entries(oidc?.roles ?? {}).filter(([role]) => roles.includes(role));
    return [...new Set(grantedRoles.flatMap(([, scopes]) => scopes))];
  }

  async #removeSession(request: FastifyRequest): Promise<void> {
    const secret = this.#cookie.read(request);
    // Check first that the session exists: anyone can send a made-up cookie, which should not cost a write.
    const { records, clock } = this.#options;
    if (secret && (await records.find(digest(secret), clock.now()))) await records.remove(digest(secret));
  }
}
