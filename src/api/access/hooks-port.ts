import type { IncomingMessage, RequestListener } from "node:http";
import type { FastifyRequest } from "fastify";
import { Problem } from "../../core/problem.ts";
import type { TokenScope } from "../../core/token.ts";
import { CALLBACKS_PATH } from "../../engine/worker/callbacks.ts";
import { DOWNLOADS_PATH } from "../../engine/worker/downloads.ts";
import { REPLIES_PATH } from "../../operations/replies.ts";
import type { App } from "../app.ts";

const OPEN_ROUTES = [
  "/healthz",
  "/readyz",
  `${CALLBACKS_PATH}:token`,
  `${REPLIES_PATH}:token`,
  `${DOWNLOADS_PATH}:token`,
];
const FLOW_SCOPES: TokenScope[] = ["ledger", "consume", "send"];

/** Gives the hooks port its way into `app`, which leads only to what outsiders need. Call it before adding routes. */
export function hooksPortListener(app: App): RequestListener {
  const fromOutside = new WeakSet<IncomingMessage>();
  // By the route that matched and not by the URL, which can be spelt in many ways.
  app.addHook("onRequest", (request, _reply, done) => {
    done(fromOutside.has(request.raw) && !isForOutsiders(request) ? notOnThisPort() : undefined);
  });
  return (request, response) => {
    fromOutside.add(request);
    // A browser sends a host's cookies to all of its ports, and a session belongs to the console's.
    request.headers.cookie = undefined;
    app.routing(request, response);
  };
}

function isForOutsiders({ routeOptions: { url = "", config } }: FastifyRequest): boolean {
  return config.scope ? FLOW_SCOPES.includes(config.scope) : OPEN_ROUTES.includes(url);
}

function notOnThisPort(): Problem {
  return new Problem({
    code: "not-found",
    status: 404,
    problem: "Nothing is served at this path on this port, which is for senders and flows.",
    mend: "Senders post to /hooks/<source>. The console and the rest of the API have another port.",
  });
}

export function refuseHooks(): never {
  throw new Problem({
    code: "wrong-port",
    status: 404,
    headers: { connection: "close" },
    problem: "Hooks are not served on this port.",
    mend: "Post to the one that server.hooks.port names.",
  });
}
