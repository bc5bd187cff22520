// The ports that the service listens on: the API's, and the optional hooks port for senders and flows.

import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server } from "node:http";
import { type AddressInfo, isIPv6, type Socket } from "node:net";
import type { FastifyRequest } from "fastify";
import { Problem } from "../core/problem.ts";
import type { TokenScope } from "../core/token.ts";
import { CALLBACKS_PATH } from "../engine/worker/callbacks.ts";
import { DOWNLOADS_PATH } from "../engine/worker/downloads.ts";
import { REPLIES_PATH } from "../operations/replies.ts";
import type { Tls } from "./access/tls.ts";
import type { App } from "./app.ts";
import { HOOKS_PATH, HookHandler, type HookHandlerOptions } from "./hooks.ts";

const LIMITS = {
  headersTimeout: 5_000,
  requestTimeout: 120_000,
  connectionsCheckingInterval: 1_000,
  // Longer than the minute for which most load balancers keep an idle connection, so that a load balancer never sends a
  // request on a connection that Onceflow is just closing.
  keepAliveTimeout: 72_000,
};
const MAX_CONNECTIONS = 10_000;
const BACKLOG = 4_096;

const PUBLIC_PATHS = [
  "/healthz",
  "/readyz",
  `${CALLBACKS_PATH}:token`,
  `${REPLIES_PATH}:token`,
  `${DOWNLOADS_PATH}:token`,
];
const FLOW_SCOPES: TokenScope[] = ["ledger", "consume", "send"];

interface HttpServerOptions extends Omit<HookHandlerOptions, "checkConnection" | "isStopping"> {
  tls: Tls | undefined;
  servesHooks: boolean;
}

export interface ListenAddress {
  host: string;
  port: number;
}

/** Makes the server for one port. Requests for paths outside `/hooks/` go to `serveApi`. */
export function createHttpServer(serveApi: RequestListener, options: HttpServerOptions): Server {
  const { tls, servesHooks } = options;
  const checkConnection = servesHooks ? (socket: Socket) => tls?.requireClientCertificate(socket) : refuseHooks;
  const hooks = new HookHandler({ ...options, checkConnection, isStopping: () => !server.listening });
  const server: Server = tls?.createServer(LIMITS, options) ?? createServer(LIMITS);
  server.on("request", (request, response) => {
    if (request.url?.startsWith(HOOKS_PATH)) void hooks.serve(request, response);
    else serveApi(request, response);
  });
  // Without httpAllowHalfOpen, Node hangs up on a sender that closes its sending side after the request.
  return Object.assign(server, { httpAllowHalfOpen: true, maxConnections: MAX_CONNECTIONS });
}

/**
 * Makes the request listener for the optional hooks port. It passes requests to `app`, and makes `app` answer 404
 * unless the endpoint is meant for senders or flows. Call this before adding endpoints.
 */
export function hooksPortListener(app: App): RequestListener {
  const onHooksPort = new WeakSet<IncomingMessage>();
  // Go by the endpoint that Fastify matched, and not by the URL, which can be spelt in many ways.
  app.addHook("onRequest", (request, _reply, done) => {
    done(onHooksPort.has(request.raw) && !isServedOnHooksPort(request) ? notOnThisPort() : undefined);
  });
  return (request, response) => {
    onHooksPort.add(request);
    // A browser sends a host's cookies to every port, but a session is valid only on the console's port.
    request.headers.cookie = undefined;
    app.routing(request, response);
  };
}

/** Starts listening, and gives the `host:port` at which the server is reached. */
export async function listenForApi(app: App, { host, port }: ListenAddress): Promise<string> {
  const url = await app.listen({ host, port, backlog: BACKLOG }).catch((error) => {
    throw listenProblem(error, { host, port }, "Choose another with --port or --host.");
  });
  return url.slice("http://".length);
}

export async function listenForHooks(server: Server, { host, port }: ListenAddress): Promise<string> {
  await once(server.listen({ host, port, backlog: BACKLOG }), "listening").catch((error) => {
    throw listenProblem(error, { host, port }, "Choose another under server.hooks in the configuration.");
  });
  const bound = server.address() as AddressInfo;
  const address = bound.address === "0.0.0.0" ? "127.0.0.1" : bound.address;
  return `${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;
}

function listenProblem(error: NodeJS.ErrnoException, { host, port }: ListenAddress, mend: string): Error {
  const { code } = error;
  if (code === undefined) return error;
  return new Problem({
    code: "cannot-listen",
    problem: code === "EADDRINUSE" ? `Port ${port} is in use.` : `Cannot listen on ${host}, port ${port} (${code}).`,
    mend,
  });
}

function isServedOnHooksPort({ routeOptions: { url = "", config } }: FastifyRequest): boolean {
  return config.scope ? FLOW_SCOPES.includes(config.scope) : PUBLIC_PATHS.includes(url);
}

function notOnThisPort(): Problem {
  return new Problem({
    code: "not-found",
    status: 404,
    problem: "Nothing is served at this path on this port, which is for senders and flows.",
    mend: "Senders post to /hooks/<source>. The console and the rest of the API have another port.",
  });
}

function refuseHooks(): never {
  throw new Problem({
    code: "wrong-port",
    status: 404,
    headers: { connection: "close" },
    problem: "Hooks are not served on this port.",
    mend: "Post to the one that server.hooks.port names.",
  });
}
