// The package's entry point. Handlers import it too, so it loads the service only when `start` is called.
import type { Json } from "../core/handler.ts";

export type {
  FlowOperation,
  FlowOperationReply,
  Handler,
  HandlerContext,
  HandlerEvent,
  HandlerFile,
  Json,
} from "../core/handler.ts";
export { OutcomeUnknown, Rejection, RetryLater } from "../core/handler.ts";

/** The same options as the flags of `onceflow serve`, with the same defaults. */
export interface StartOptions {
  /** The configuration's file. By default `onceflow.yaml`. */
  config?: string | undefined;
  /** The folder where SQLite keeps events and jobs. By default `.onceflow`. */
  data?: string | undefined;
  /** The URL of PostgreSQL, in place of SQLite. By default `ONCEFLOW_DATABASE_URL`. */
  database?: string | undefined;
  /** By default `127.0.0.1`. */
  host?: string | undefined;
  /** By default 8080. Zero takes any free port. */
  port?: number | undefined;
  /** By default `ONCEFLOW_ADMIN_TOKEN`. If neither is set, the first start makes a token. */
  adminToken?: string | undefined;
  /** How long a stop waits for the calls under way. By default `130s`. */
  grace?: string | undefined;
  /** A logger such as pino's, or `console`. By default, JSON lines go to standard output. */
  log?: Record<"info" | "warn" | "error", (fields: object, message: string) => void> | undefined;
}

export interface NewEvent {
  /** An event whose id is already known is a duplicate, and starts no work. */
  eventId?: string | undefined;
  correlationId?: string | undefined;
  type?: string | undefined;
  /** The id of the entity that changed. */
  subject?: string | undefined;
  version?: string | undefined;
  actor?: string | undefined;
  occurredAt?: string | undefined;
  /** Serialised as by `JSON.stringify`, except that a `bigint` is written as its digits. */
  body?: Json | object | undefined;
}

export interface Receipt {
  readonly eventId: string;
  /** For a duplicate, this is the correlation id of the first event. */
  readonly correlationId: string;
  readonly duplicate: boolean;
}

export interface Onceflow {
  /** The address at which Onceflow listens. */
  readonly url: string;
  /** Set if this start made the first admin token. The token cannot be read again later. */
  readonly newAdminToken: string | undefined;
  /** Hands an event to a source of the type `api`, and resolves once the event is stored. */
  send(source: string, event: NewEvent): Promise<Receipt>;
  /** Lets the calls under way finish for the grace period, and resolves once the store is closed. */
  stop(): Promise<void>;
}

/** Resolves once Onceflow is listening and delivering. If it rejects, nothing is left running. */
export async function start(options: StartOptions = {}): Promise<Onceflow> {
  const { embed } = await import("./embed.ts");
  return embed(options);
}
