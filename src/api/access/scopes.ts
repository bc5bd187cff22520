// The scope that each endpoint needs, and the check of a caller against that scope.

import { Problem } from "../../core/problem.ts";
import { permits, type TokenScope } from "../../core/token.ts";
import type { App } from "../app.ts";
import type { Authenticator } from "./access.ts";
import type { ApiCaller } from "./sessions.ts";

const NEEDED_SCOPES: Record<string, TokenScope> = {
  "GET /metrics": "read",
  "GET /api/v1/overview": "read",
  "GET /api/v1/activity": "read",
  "GET /api/v1/files": "read",
  "GET /api/v1/files/waiting": "read",
  "GET /api/v1/files/ignored": "read",
  "GET /api/v1/search": "read",

  "POST /api/v1/sources/:name/deliver": "operate",
  "POST /api/v1/sources/:name/skip": "operate",

  "GET /api/v1/routes": "read",
  "POST /api/v1/routes/:name/pause": "operate",
  "POST /api/v1/routes/:name/resume": "operate",

  "GET /api/v1/events": "read",
  "GET /api/v1/events/:id": "read",
  "GET /api/v1/events/:id/body": "read",
  "GET /api/v1/events/:id/file": "read",
  "GET /api/v1/events/:id/trace": "read",
  "GET /api/v1/events/:id/runs": "read",
  "POST /api/v1/explain": "read",
  "POST /api/v1/evaluate": "read",

  "GET /api/v1/jobs": "read",
  "GET /api/v1/jobs/:id": "read",
  "GET /api/v1/jobs/:id/body": "read",
  "GET /api/v1/jobs/:id/file": "read",
  "POST /api/v1/jobs/withdraw": "operate",

  "GET /api/v1/dead-letters": "read",
  "GET /api/v1/dead-letters/groups": "read",
  "GET /api/v1/dead-letters/export": "read",
  "POST /api/v1/dead-letters/reprocess": "operate",
  "POST /api/v1/dead-letters/discard": "operate",
  "POST /api/v1/dead-letters/confirm": "operate",

  "GET /api/v1/audit": "read",
  "GET /api/v1/audit/:id": "read",
  "GET /api/v1/audit/:id/jobs": "read",

  "GET /api/v1/ledger": "read",
  "GET /api/v1/ledger/effect": "read",
  "POST /api/v1/ledger/claim": "ledger",
  "POST /api/v1/ledger/extend": "ledger",
  "POST /api/v1/ledger/complete": "ledger",
  "POST /api/v1/ledger/fail": "ledger",
  "POST /api/v1/ledger/settle": "operate",

  "GET /api/v1/pull/routes": "consume",
  "POST /api/v1/pull/receive": "consume",
  "POST /api/v1/pull/extend": "consume",
  "POST /api/v1/pull/complete": "consume",
  "POST /api/v1/pull/abandon": "consume",
  "POST /api/v1/pull/dead-letter": "consume",

  "GET /api/v1/subscriptions": "read",
  "GET /api/v1/subscriptions/routes": "consume",
  "POST /api/v1/subscriptions": "consume",
  "DELETE /api/v1/subscriptions/:id": "consume",

  "GET /api/v1/send/sources": "send",
  "POST /api/v1/send": "send",

  "GET /api/v1/alerts": "read",
  "GET /api/v1/alerts/rules": "read",
  "GET /api/v1/alerts/channels": "read",
  "POST /api/v1/alerts/:id/acknowledge": "operate",
  "POST /api/v1/alerts/channels/:name/test": "operate",

  "POST /api/v1/erase": "admin",
  "GET /api/v1/backup": "admin",
  "POST /api/v1/configuration/reload": "admin",

  "GET /api/v1/tokens": "admin",
  "POST /api/v1/tokens": "admin",
  "POST /api/v1/tokens/:name/revoke": "admin",
};

/**
 * Makes every endpoint of `app` require a token or a session with that endpoint's scope. The check comes before any
 * body is read. Adding an endpoint that has no scope throws.
 */
export function requireScopes(app: App, authenticator: Authenticator): void {
  app.decorateRequest("actor", "");
  app.decorateRequest("scopes");
  app.addHook("onRoute", (route) => {
    const scope = scopeOf(route);
    route.config = { ...route.config, scope };
    route.schema = { ...route.schema, security: [{ token: [scope] }] };
  });
  app.addHook("onRequest", async (request) => {
    const caller = await authenticator.identify(request);
    const needed = request.routeOptions.config.scope as TokenScope;
    if (!permits(caller.scopes, needed)) throw forbidden(caller, needed);
    request.actor = caller.actor;
    request.scopes = caller.scopes;
  });
}

export function forbidden(
  { name, via, scopes }: Pick<ApiCaller, "name" | "via" | "scopes">,
  needed: TokenScope,
): Problem {
  const isToken = via === "token";
  const who = isToken ? `the token "${name}"` : name;
  return new Problem({
    code: "forbidden",
    status: 403,
    headers: { "www-authenticate": `Bearer error="insufficient_scope", scope="${needed}"` },
    problem: `This needs the scope ${needed}, and ${who} has only ${scopes.join(" and ")}.`,
    mend: isToken
      ? `Send one from "onceflow tokens create NAME --scope ${needed}".`
      : "Ask an administrator for a role that gives it, and then sign in again.",
  });
}

/** Throws for an endpoint that is not in the table, because no default scope would be safe for every endpoint. */
function scopeOf({ method, url }: { method: string | string[]; url: string | undefined }): TokenScope {
  const route = `${method === "HEAD" ? "GET" : method} ${url}`;
  const scope = NEEDED_SCOPES[route];
  if (!scope) throw new Error(`${route} has no scope. Add it to the table in src/api/access/scopes.ts.`);
  return scope;
}
