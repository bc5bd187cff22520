import Fastify from "fastify";
import { serializerCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import { Problem } from "../core/problem.ts";
import type { Metrics } from "../operations/metrics/metrics.ts";
import type { Replies } from "../operations/replies.ts";
import { type AccessOptions, createAccess } from "./access/access.ts";
import { addSecurityHeaders } from "./access/browsers.ts";
import { hooksPortListener } from "./access/hooks-port.ts";
import { type Address, listenForApi, listenForHooks } from "./access/listening.ts";
import { addOidcRoutes } from "./access/oidc-routes.ts";
import { addSessionRoutes } from "./access/session-routes.ts";
import { requireScopes } from "./access/sign-in.ts";
import { Tls } from "./access/tls.ts";
import type { App } from "./app.ts";
import { addCallbacks } from "./callbacks.ts";
import { addConsole } from "./console.ts";
import { addDownloadLinks } from "./endpoints/downloads.ts";
import { addEndpoints, type EndpointsOptions } from "./endpoints/index.ts";
import { addHealth, stillStarting } from "./health.ts";
import type { HookHandlerOptions } from "./hooks.ts";
import { createHttpServer } from "./http-server.ts";
import { addMetrics } from "./metrics.ts";
import { addOpenApi } from "./openapi.ts";
import { compilingValidator } from "./parsing.ts";
import { answerClientError, errorHandler } from "./problems.ts";
import { addReplies } from "./replies.ts";

export interface ApiServerOptions extends EndpointsOptions, AccessOptions, Pick<HookHandlerOptions, "reloaded"> {
  store: EndpointsOptions["store"];
  replies: Replies;
  metrics: Metrics;
}

export interface ApiServer {
  listen(address: Address): Promise<{ url: string; hooksUrl: string }>;
  /** Until this is called, `/readyz` answers 503. */
  markStarted(): void;
  /** Lets the requests under way finish for this long. */
  close(graceMs: number): Promise<void>;
}

export async function createServer(options: ApiServerOptions): Promise<ApiServer> {
  const { inForce, clock, log } = options;
  const { tls: settings, hooks: hooksAddress } = options.access.server;
  const tls = settings && (await Tls.open({ settings, clock, log }));
  const access = createAccess(options);
  const http = { ...options, tls, proxies: access.proxies };
  const app = Fastify({
    serverFactory: (serveApi) => createHttpServer(serveApi, { ...http, servesHooks: !hooksAddress }),
    routerOptions: { ignoreTrailingSlash: true },
    // While stopping, a request on an open connection is still stored or refused by the usual rules.
    return503OnClosing: false,
    clientErrorHandler: answerClientError,
    frameworkErrors: errorHandler(log),
  }).withTypeProvider<ZodTypeProvider>();
  app.setValidatorCompiler(compilingValidator);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(errorHandler(log));
  app.setNotFoundHandler(() => {
    throw new Problem({
      code: "not-found",
      status: 404,
      problem: "Nothing is served at this path with this method.",
      mend: "Senders post to /hooks/<source>. The API is described at /api/v1/openapi.json.",
    });
  });

  addSecurityHeaders(app, access.isSecure);
  const hooksServer = hooksAddress && createHttpServer(hooksPortListener(app), { ...http, servesHooks: true });
  hooksServer?.on("clientError", answerClientError);

  await addOpenApi(app);
  let isStarted = false;
  addHealth(app, async () => {
    if (!isStarted) throw stillStarting();
    await inForce().checkReady();
  });
  addReplies(app, options.replies);
  addDownloadLinks(app, options);
  await addConsole(app);
  await app.register(async (open: App) => addCallbacks(open, inForce, clock));
  await app.register(async (open: App) => addSessionRoutes(open, access));
  addOidcRoutes(app, access);
  await app.register(async (guarded: App) => {
    requireScopes(guarded, access.callers);
    addMetrics(guarded, options.metrics, () => inForce().overview);
    await guarded.register((api: App) => addEndpoints(api, options), { prefix: "/api/v1" });
  });

  return {
    async listen(address) {
      const scheme = tls ? "https" : "http";
      const url = `${scheme}://${await listenForApi(app, address)}`;
      tls?.watch();
      if (!hooksServer) return { url, hooksUrl: url };
      const { host = address.host, port } = hooksAddress;
      const hooksUrl = `${scheme}://${await listenForHooks(hooksServer, { host, port })}`;
      log.info({ url: hooksUrl }, "listening for hooks");
      return { url, hooksUrl };
    },
    markStarted() {
      isStarted = true;
    },
    async close(graceMs) {
      tls?.stop();
      const cancelCutOff = clock.after(graceMs, () => {
        app.server.closeAllConnections();
        hooksServer?.closeAllConnections();
      });
      const hooksClosed = hooksServer && new Promise((resolve) => hooksServer.close(resolve));
      await Promise.all([app.close(), hooksClosed]).finally(cancelCutOff);
    },
  };
}
