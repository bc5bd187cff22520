import { Problem } from "../../core/problem.ts";
import { permits, type TokenScope } from "../../core/token.ts";
import type { App } from "../app.ts";
import type { Authenticator } from "./callers.ts";
import { scopeOf } from "./scopes.ts";
import type { ApiCaller } from "./sessions.ts";

/**
 * Puts every route of `app` behind a token or a session with that route's scope, which is checked before any body is
 * read. A route that has no scope cannot be added.
 */
export function requireScopes(app: App, callers: Authenticator): void {
  app.decorateRequest("actor", "");
  app.decorateRequest("scopes");
  app.addHook("onRoute", (route) => {
    const scope = scopeOf(route);
    route.config = { ...route.config, scope };
    route.schema = { ...route.schema, security: [{ token: [scope] }] };
  });
  app.addHook("onRequest", async (request) => {
    const caller = await callers.identify(request);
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
