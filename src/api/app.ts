// What every endpoint is built from: the typed Fastify instance, and the parts of the service that endpoints call.
import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifySchema,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { z } from "zod";
import type { Clock } from "../core/clock.ts";
import type { SnapshotStorage } from "../core/file.ts";
import type { Source } from "../core/source.ts";
import type { TokenScope } from "../core/token.ts";
import type { ApiSources } from "../engine/intake/api-sources.ts";
import type { Explainer } from "../engine/intake/explain.ts";
import type { Callbacks } from "../engine/worker/callbacks.ts";
import type { DownloadLinks } from "../engine/worker/downloads.ts";
import type { PullService } from "../engine/worker/pull.ts";
import type { FlowSubscriptions } from "../engine/worker/subscriptions.ts";
import type { Alerts } from "../operations/alerts/alerts.ts";
import type { RefusalTracker } from "../operations/concerns/refusals.ts";
import type { ConsumerPolls } from "../operations/concerns/route-concerns.ts";
import type { DeadLetters } from "../operations/dead-letters/decisions.ts";
import type { Masks } from "../operations/masks.ts";
import type { Overview } from "../operations/overview.ts";
import type { Upkeep } from "../operations/upkeep/upkeep.ts";
import type { Store } from "../store/store.ts";

/** Fastify, with requests and replies typed by their schemas. */
export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

declare module "fastify" {
  interface FastifyRequest {
    /** Who made the request, as the audit log names them: a token's name, or `Ann Lee <ann@example.com>`. */
    actor: string;
    scopes: TokenScope[];
  }

  interface FastifyContextConfig {
    /** The token scope that the endpoint needs, if it needs one. */
    scope?: TokenScope;
  }
}

/**
 * The components that were built from the current configuration. A reload replaces them, so each request gets them anew
 * from `inForce()`.
 */
export interface ConfiguredParts {
  publicUrl: string | undefined;
  sources: Map<string, Source>;
  /** Maps a renamed source's former name to its current name, since senders may still post to the old URL. */
  renamedSources: Map<string, string>;
  sender: ApiSources;
  explainer: Explainer;
  masks: Masks;
  callbacks: Callbacks;
  downloads: DownloadLinks;
  pull: PullService;
  subscriptions: FlowSubscriptions;
  deadLetters: DeadLetters;
  overview: Overview;
  alerts: Alerts;
  refusals: RefusalTracker;
  consumerPolls: ConsumerPolls;
  upkeep: Upkeep;
  /** Rejects with a problem if an event could not be stored now. */
  checkReady(): Promise<void>;
}

export type InForce = () => ConfiguredParts;

export interface EndpointContext {
  store: Store;
  snapshots: Pick<SnapshotStorage, "read">;
  clock: Clock;
  inForce: InForce;
  /** Reloads the configuration, and names the changed sections that take effect only after a restart. */
  reload(actor: string): Promise<{ needRestart: string[] }>;
}

/**
 * Fastify's options for an endpoint that answers 200 with `response`. `request` holds the schemas of the params, query,
 * headers and body. Fastify validates with these schemas, and the OpenAPI document is made from them.
 */
export function spec<Response extends z.ZodType, Request extends FastifySchema = Record<never, never>>(
  summary: string,
  response: Response,
  request = {} as Request,
) {
  return { schema: { summary, ...request, response: { 200: response } } };
}
