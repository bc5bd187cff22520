import { createServer, type RequestListener, type Server } from "node:http";
import type { Socket } from "node:net";
import { refuseHooks } from "./access/hooks-port.ts";
import type { Tls } from "./access/tls.ts";
import { HOOKS_PATH, HookHandler, type HookHandlerOptions } from "./hooks.ts";

const LIMITS = {
  headersTimeout: 5_000,
  requestTimeout: 120_000,
  connectionsCheckingInterval: 1_000,
  // Longer than the minute for which most load balancers keep an idle connection, so that they close it first.
  keepAliveTimeout: 72_000,
};
const MAX_CONNECTIONS = 10_000;

export interface HttpServerOptions extends Omit<HookHandlerOptions, "admit" | "isStopping"> {
  tls: Tls | undefined;
  servesHooks: boolean;
}

/** One port. Whatever is not for `/hooks/` goes to `serveApi`. */
export function createHttpServer(serveApi: RequestListener, options: HttpServerOptions): Server {
  const { tls, servesHooks } = options;
  const admit = servesHooks ? (socket: Socket) => tls?.admit(socket) : refuseHooks;
  const hooks = new HookHandler({ ...options, admit, isStopping: () => !server.listening });
  const server: Server = tls?.createServer(LIMITS, options) ?? createServer(LIMITS);
  server.on("request", (request, response) => {
    if (request.url?.startsWith(HOOKS_PATH)) void hooks.serve(request, response);
    else serveApi(request, response);
  });
  // Node would otherwise hang up on a sender that closes its own half once it has sent the request.
  return Object.assign(server, { httpAllowHalfOpen: true, maxConnections: MAX_CONNECTIONS });
}
