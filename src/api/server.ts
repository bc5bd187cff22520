import swagger from "@fastify/swagger";
import type { FastifyRequest } from "fastify";
import Fastify from "fastify";
import { jsonSchemaTransform, serializerCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import { z } from "zod";
import { Problem } from "../core/problem.ts";
import type { Metrics } from "../operations/metrics/metrics.ts";
import type { Replies } from "../operations/replies.ts";
import type { Store } from "../store/store.ts";
import { type AccessOptions, createAccess } from "./access/access.ts";
import { addSecurityHeaders } from "./access/browsers.ts";
import { addOidcRoutes } from "./access/oidc-routes.ts";
import { requireScopes } from "./access/scopes.ts";
import { addSessionRoutes } from "./access/session-routes.ts";
import { Tls } from "./access/tls.ts";
import type { App, EndpointContext } from "./app.ts";
import { compilingValidator, exactSerializer, readBodiesAsJson } from "./body.ts";
import { addConsole } from "./console.ts";
import { addAlerts } from "./endpoints/alerts.ts";
import { addDeadLetters } from "./endpoints/dead-letters.ts";
import { addDownloadLinks, addStoredFiles } from "./endpoints/downloads.ts";
import { addEvaluate, addExplain } from "./endpoints/explain.ts";
import { addHealth, addMetrics } from "./endpoints/health.ts";
import { addAudit, addEvents, addJobs } from "./endpoints/history.ts";
import { addLedger } from "./endpoints/ledger.ts";
import { addOverview, addRoutes } from "./endpoints/overview.ts";
import { addPull } from "./endpoints/pull.ts";
import { addCallbacks, addReplies } from "./endpoints/secret-urls.ts";
import { addSend } from "./endpoints/send.ts";
import { addFileList, addFirstListingAnswers } from "./endpoints/sources.ts";
import { addSubscriptions } from "./endpoints/subscriptions.ts";
import { addTokens } from "./endpoints/tokens.ts";
import { addTrace } from "./endpoints/trace.ts";
import { addReload, addUpkeep } from "./endpoints/upkeep.ts";
import type { HookHandlerOptions } from "./hooks.ts";
import { createHttpServer, hooksPortListener, type ListenAddress, listenForApi, listenForHooks } from "./listeners.ts";
import { answerClientError, errorHandler } from "./problems.ts";
import { problem } from "./schemas/responses.ts";

const MAX_BODY_BYTES = 16 * 2 ** 20;

interface ApiServerOptions extends EndpointContext, AccessOptions, Pick<HookHandlerOptions, "reloaded"> {
  store: Store;
  replies: Replies;
  metrics: Metrics;
}

export async function createServer(options: ApiServerOptions) {
  const { inForce, clock, log } = options;
  const { tls: settings, hooks: hooksAddress } = options.access.server;
  const tls = settings && (await Tls.open({ settings, clock, log }));
  const access = createAccess(options);
  const http = { ...options, tls, proxies: access.proxies };
  const app = Fastify({
    serverFactory: (serveApi) => createHttpServer(serveApi, { ...http, servesHooks: !hooksAddress }),
    routerOptions: { ignoreTrailingSlash: true },
    // While the server stops, a request on a connection that is still open is handled as usual.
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
  addHealth(app, inForce, () => isStarted);
  addReplies(app, options.replies);
  addDownloadLinks(app, options);
  await addConsole(app);
  await app.register(async (open: App) => addCallbacks(open, options));
  await app.register(async (open: App) => addSessionRoutes(open, access));
  addOidcRoutes(app, access);
  await app.register(async (guarded: App) => {
    requireScopes(guarded, access.authenticator);
    addMetrics(guarded, options.metrics, inForce);
    await guarded.register((api: App) => addEndpoints(api, options), { prefix: "/api/v1" });
  });

  return {
    async listen(address: ListenAddress) {
      const scheme = tls ? "https" : "http";
      const url = `${scheme}://${await listenForApi(app, address)}`;
      tls?.watch();
      if (!hooksServer) return { url, hooksUrl: url };
      const { host = address.host, port } = hooksAddress;
      const hooksUrl = `${scheme}://${await listenForHooks(hooksServer, { host, port })}`;
      log.info({ url: hooksUrl }, "listening for hooks");
      return { url, hooksUrl };
    },
    /** Until this is called, `/readyz` answers 503. */
    markStarted() {
      isStarted = true;
    },
    /** Stops listening, and gives the requests under way `graceMs` to finish. */
    async close(graceMs: number) {
      tls?.stop();
      const cancelForcedClose = clock.after(graceMs, () => {
        app.server.closeAllConnections();
        hooksServer?.closeAllConnections();
      });
      const hooksClosed = hooksServer && new Promise((resolve) => hooksServer.close(resolve));
      await Promise.all([app.close(), hooksClosed]).finally(cancelForcedClose);
    },
  };
}

/** Serves the OpenAPI document, which describes the endpoints that are added after this call. */
async function addOpenApi(app: App): Promise<void> {
  const bytes = { description: "The bytes", content: { "*/*": { schema: z.string() } } };
  const anyProblem = { description: "A problem", content: { "application/problem+json": { schema: problem } } };
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Onceflow", version: "1" },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: [{ token: [] }],
    },
    transform: (route) => {
      const response = { ...(route.schema?.response ?? { 200: bytes }), default: anyProblem };
      return jsonSchemaTransform({ ...route, schema: { ...route.schema, response } });
    },
  });
  app.get("/api/v1/openapi.json", { schema: { hide: true } }, () => app.swagger());
}

/** Adds every endpoint under `/api/v1` that needs a scope. The OpenAPI document lists them in this order. */
async function addEndpoints(api: App, context: EndpointContext): Promise<void> {
  api.addHook("preValidation", (request, _reply, done) => {
    if (request.url.includes("?")) dropEmptyQueryValues(request);
    done();
  });
  readBodiesAsJson(api, { maxBytes: MAX_BODY_BYTES, clock: context.clock });
  addOverview(api, context);
  addTrace(api, context);
  addJobs(api, context);
  addEvents(api, context);
  addStoredFiles(api, context);
  addFileList(api, context);
  addDeadLetters(api, context);
  addAudit(api, context);
  addFirstListingAnswers(api, context);
  addRoutes(api, context);
  addExplain(api, context);
  addEvaluate(api, context);
  addAlerts(api, context);
  addUpkeep(api, context);
  addTokens(api, context);
  addReload(api, context);
  addSend(api, context);
  addSubscriptions(api, context);
  // These responses hold users' JSON, so they get a Fastify plugin whose serializer keeps 64-bit numbers exact.
  await api.register(async (exact: App) => {
    exact.setSerializerCompiler(exactSerializer);
    addPull(exact, context);
    addLedger(exact, context);
  });
}

/** A form or a URL template sends `?route=&state=` for filters that were left blank. Those count as not given. */
function dropEmptyQueryValues(request: FastifyRequest): void {
  request.query = Object.fromEntries(Object.entries(request.query ?? {}).filter(([, value]) => value !== ""));
}
