import swagger from "@fastify/swagger";
import type { FastifyRequest } from "fastify";
import Fastify from "fastify";
import { jsonSchemaTransform, serializerCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import { z } from "zod";
import type { Clock } from "../core/clock.ts";
import { Problem } from "../core/problem.ts";
import { Ledger } from "../engine/ledger/ledger.ts";
import type { Metrics } from "../operations/metrics/metrics.ts";
import type { Replies } from "../operations/replies.ts";
import type { Store } from "../store/store.ts";
import { type AccessOptions, createAccess } from "./access/access.ts";
import { addSecurityHeaders } from "./access/browsers.ts";
import { addOidcRoutes } from "./access/oidc-routes.ts";
import { requireScopes } from "./access/scopes.ts";
import { addSessionRoutes } from "./access/session-routes.ts";
import { Tls } from "./access/tls.ts";
import type { App, InForce } from "./app.ts";
import { compilingValidator, readBodiesAsJson } from "./body.ts";
import { addConsole } from "./console.ts";
import { addAlerts } from "./endpoints/alerts.ts";
import { addDeadLetters } from "./endpoints/dead-letters.ts";
import { addDownloadLinks, addStoredFiles, type DownloadEndpointOptions } from "./endpoints/downloads.ts";
import { addEvaluate, addExplain } from "./endpoints/explain.ts";
import { addHealth, addMetrics, stillStarting } from "./endpoints/health.ts";
import { addAudit, addEvents, addJobs } from "./endpoints/history.ts";
import { addLedger } from "./endpoints/ledger.ts";
import { addOverview, addRoutes } from "./endpoints/overview.ts";
import { addPull } from "./endpoints/pull.ts";
import { addCallbacks, addReplies } from "./endpoints/secret-urls.ts";
import { addSend } from "./endpoints/send.ts";
import { addFileList, addQuestions } from "./endpoints/sources.ts";
import { addSubscriptions } from "./endpoints/subscriptions.ts";
import { addTokens } from "./endpoints/tokens.ts";
import { addTrace } from "./endpoints/trace.ts";
import { addReload, addUpkeep, type ReloadConfiguration } from "./endpoints/upkeep.ts";
import type { HookHandlerOptions } from "./hooks.ts";
import { type Address, createHttpServer, hooksPortListener, listenForApi, listenForHooks } from "./listeners.ts";
import { answerClientError, errorHandler } from "./problems.ts";
import { problem } from "./schemas/responses.ts";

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

const bytes = { description: "The bytes", content: { "*/*": { schema: z.string() } } };
const anyProblem = { description: "A problem", content: { "application/problem+json": { schema: problem } } };

/** Describes the routes that are added after this. */
export async function addOpenApi(app: App): Promise<void> {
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

export interface EndpointsOptions extends DownloadEndpointOptions {
  store: Store;
  inForce: InForce;
  reload: ReloadConfiguration;
  clock: Clock;
}

const MAX_BODY_BYTES = 16 * 2 ** 20;

/** Everything under `/api/v1` that needs a scope. */
export async function addEndpoints(
  api: App,
  { store, snapshots, inForce, reload, clock }: EndpointsOptions,
): Promise<void> {
  api.addHook("preValidation", (request, _reply, done) => {
    if (request.url.includes("?")) dropEmptyValues(request);
    done();
  });
  readBodiesAsJson(api, { maxBytes: MAX_BODY_BYTES, clock });
  addOverview(api, inForce);
  addTrace(api, store, inForce);
  addJobs(api, store.history, inForce);
  addEvents(api, store.history, inForce);
  addStoredFiles(api, { store, snapshots, inForce });
  addFileList(api, store);
  addDeadLetters(api, store, inForce);
  addAudit(api, store.history);
  addQuestions(api, store.watching, inForce);
  addRoutes(api, store.control, inForce);
  addExplain(api, store.history, inForce);
  addEvaluate(api, store.history, inForce, clock);
  addAlerts(api, store.monitoring, () => inForce().alerts);
  addUpkeep(api, () => inForce().upkeep);
  addTokens(api, store.access);
  addReload(api, reload);
  addSend(api, inForce);
  addSubscriptions(api, store.control.subscribers, inForce);
  await api.register(async (exact: App) => addPull(exact, inForce));
  await api.register(async (exact: App) => addLedger(exact, store.effects, new Ledger(store.effects.ledger)));
}

/** A form or a URL template sends `?route=&state=` for filters that were left blank. */
function dropEmptyValues(request: FastifyRequest): void {
  request.query = Object.fromEntries(Object.entries(request.query ?? {}).filter(([, value]) => value !== ""));
}
