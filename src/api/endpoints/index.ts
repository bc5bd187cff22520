import type { FastifyRequest } from "fastify";
import type { Clock } from "../../core/clock.ts";
import { Ledger } from "../../engine/ledger/ledger.ts";
import type { Store } from "../../store/store.ts";
import type { App } from "../app.ts";
import type { InForce } from "../configured.ts";
import { readBodiesAsJson } from "../parsing.ts";
import { addAlerts } from "./alerts.ts";
import { addAudit } from "./audit.ts";
import { addDeadLetters } from "./dead-letters.ts";
import { addStoredFiles, type DownloadEndpointOptions } from "./downloads.ts";
import { addEvaluate } from "./evaluate.ts";
import { addEvents } from "./events.ts";
import { addExplain } from "./explain.ts";
import { addFileList } from "./file-list.ts";
import { addJobs } from "./jobs.ts";
import { addLedger } from "./ledger.ts";
import { addOverview } from "./overview.ts";
import { addPull } from "./pull.ts";
import { addQuestions } from "./questions.ts";
import { addReload, type ReloadConfiguration } from "./reload.ts";
import { addRoutes } from "./routes.ts";
import { addSend } from "./send.ts";
import { addSubscriptions } from "./subscriptions.ts";
import { addTokens } from "./tokens.ts";
import { addTrace } from "./trace.ts";
import { addUpkeep } from "./upkeep.ts";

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
