// The types that users' handlers are written against. The package's entry point publishes all of them, so this file
// imports nothing, and nothing can be removed from it.

/** A whole number that a `number` cannot hold exactly is a `bigint`. */
export type Json = null | boolean | number | bigint | string | readonly Json[] | { [key: string]: Json | undefined };

/** Onceflow's copy of a file. It can be read even if the original has since been changed or removed. */
export interface HandlerFile {
  /** The file's name comes from outside: check it before it becomes part of a path. */
  readonly name: string;
  /** Relative to the source's folder, with forward slashes. */
  readonly path: string;
  readonly size: number;
  /** SHA-256, in hex. */
  readonly hash: string;
  readonly contentType: string;
  /** Opens the file's bytes, from the start at each call. They can be read until the handler ends. */
  readonly stream: () => ReadableStream<Uint8Array<ArrayBuffer>>;
}

export interface HandlerEvent<Body = unknown> {
  readonly source: string;
  /** The sender's id for the event, or one that Onceflow made when it gave none. */
  readonly eventId: string;
  readonly correlationId: string;
  readonly type: string | null;
  /** The id of the entity that changed. */
  readonly subject: string | null;
  readonly version: string | null;
  readonly actor: string | null;
  /** When the change happened, in the sender's own format. */
  readonly occurredAt: string | null;
  /** What `triggerBody()` gives, as {@link Json}. Only a source's `contract` checks that it is a `Body`. */
  readonly body: Body;
  /** The body as it was received. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly contentType: string | null;
  /** With lower-case names, and without credentials. */
  readonly headers: Readonly<Record<string, string>>;
  /** The URL's query, without credentials. */
  readonly queries: Readonly<Record<string, string>>;
  /** Set if the event stands for a file, which `body` only describes. */
  readonly file?: HandlerFile | undefined;
}

export interface HandlerContext {
  readonly route: string;
  readonly jobId: number;
  /** Counts from 1. */
  readonly attempt: number;
  /** The same on every attempt, and after reprocessing. */
  readonly idempotencyKey: string;
  /** Aborted when the attempt must end. The handler's process is killed a second later. */
  readonly signal: AbortSignal;
  /**
   * Runs `effect`, unless the ledger already has an effect under this key. Gives the result as the ledger stores it, so
   * `undefined` becomes `null`. An effect that throws is in doubt, unless it throws {@link RetryLater} or {@link
   * Rejection}, or could not connect.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: an effect need not return anything
  readonly once: <Result extends Json | void>(
    key: string | number | bigint,
    effect: () => Result | PromiseLike<Result>,
    /** Routes and flows that name the same `scope` share its keys. By default it is the route's name. */
    options?: { scope?: string | undefined },
  ) => Promise<Result>;
}

/** The default export of a handler's module. What it returns is the reply, if a sender waits for one. */
export type Handler<Body = unknown> = (event: HandlerEvent<Body>, context: HandlerContext) => unknown;

/**
 * The default export of a module that runs in place of one of a flow's operations. The reply's status defaults to 200.
 */
export type FlowOperation<Inputs = Record<string, Json>> = (
  /** A connector's parameters under their names in Power Automate, such as `item/Title`, or an action's inputs. */
  inputs: Inputs,
  context: {
    readonly flow: string;
    readonly action: string;
    /** The same on every retry of this action in this pass of its loops. */
    readonly idempotencyKey: string;
    /** Aborted when the call must end. */
    readonly signal: AbortSignal;
  },
  // biome-ignore lint/suspicious/noConfusingVoidType: an operation need not return anything
) => FlowOperationReply | void | PromiseLike<FlowOperationReply | void>;

export interface FlowOperationReply {
  statusCode?: number | undefined;
  headers?: Record<string, string> | undefined;
  body?: Json | undefined;
}

/** Thrown by a handler to refuse a job for good: it is dead-lettered as `rejected`. */
export class Rejection extends Error {
  override readonly name: string = "Rejection";
  readonly code = "onceflow-rejection";
}

/** Thrown by a handler or an effect to have the job retried. Throw it only if all that was done is safe to repeat. */
export class RetryLater extends Error {
  override readonly name: string = "RetryLater";
  readonly code = "onceflow-retry-later";
}

/** Thrown by a handler or an effect that cannot tell whether its work took place. */
export class OutcomeUnknown extends Error {
  override readonly name: string = "OutcomeUnknown";
  readonly code = "onceflow-outcome-unknown";
}
