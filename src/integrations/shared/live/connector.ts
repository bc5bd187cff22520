// A connector carries out the operations of one Power Automate connector against the real system, for local flows.

import type { z } from "zod";
import type { HttpClient } from "../../../clients/http/client.ts";
import type { ClientContext } from "../../../clients/rest/client.ts";
import type { RateLimiters } from "../../../core/rate-limiter.ts";
import type { ConnectorOperation, Flow } from "../../../wdl/definitions/model.ts";
import type { ActionReply } from "../../../wdl/interpreter/index.ts";
import type { LiveInvocation } from "./invocation.ts";

/** What every connection of one flow target shares. Its `signal` is aborted when the target closes. */
export interface ConnectionContext extends ClientContext {
  rateLimiters: RateLimiters;
  http: HttpClient;
  /** Registers a clean-up that closing the target waits for. */
  onClose(close: () => Promise<void>): void;
}

/** The schema of an entry in a flow target's `connections` setting. */
type ConnectionSchema = z.ZodObject<{ type: z.ZodLiteral<string> }>;

export type PerformOperation<Client> = (client: Client, invocation: LiveInvocation) => Promise<ActionReply>;

export interface Connector<Schema extends ConnectionSchema = ConnectionSchema, Client = unknown> {
  settings: Schema;
  /** Makes the client that the operations of one connection share. It makes no request. */
  connect(settings: z.output<Schema>, context: ConnectionContext): Client;
  /** By operation id. */
  operations: Record<string, PerformOperation<Client>>;
  /** The reason, in whole sentences, if one of the operations cannot run in the way that the flow uses it. */
  whyUnsupported?(operation: ConnectorOperation, flow: Flow): string | undefined;
}

/** Checks that the operations take the client that `connect` makes, and then hides the client's type. */
export function defineConnector<Schema extends ConnectionSchema, Client>(
  connector: Connector<Schema, Client>,
): Connector<Schema> {
  return connector as Connector<Schema>;
}
