import type { HttpClient } from "../../../clients/http/client.ts";
import type { Allowances } from "../../../core/allowance.ts";
import type { Clock } from "../../../core/clock.ts";
import type { Flow, Operation } from "../../../wdl/definitions/model.ts";
import type { Reply } from "../../../wdl/interpreter/index.ts";
import type { ConnectionSettings, ConnectionType } from "../../flow/live/settings.ts";
import type { Errand } from "./errand.ts";

export interface ConnectionContext {
  clock: Clock;
  allowances: Allowances;
  http: HttpClient;
  /** Aborted at the close. */
  signal: AbortSignal;
  /** For what the close must wait for. */
  onClose(close: () => Promise<void>): void;
}

/** By their ids. */
type Operations<Link> = Record<string, (link: Link, errand: Errand) => Promise<Reply>>;

interface Definition<Type extends ConnectionType, Link> {
  type: Type;
  /** Makes no request. */
  link(settings: ConnectionSettings<Type>, context: ConnectionContext): Link;
  operations: Operations<Link>;
  /** Why an operation that it has cannot run with these templates, if it cannot. */
  objection?(operation: Operation, flow: Flow): string | undefined;
}

export interface Connector {
  type: ConnectionType;
  ids: string[];
  objection(operation: Operation, flow: Flow): string | undefined;
  /** `settings` are of its `type`, and `id` is one of its `ids`. */
  connect(settings: ConnectionSettings, context: ConnectionContext): (id: string, errand: Errand) => Promise<Reply>;
}

export function connector<Type extends ConnectionType, Link>(definition: Definition<Type, Link>): Connector {
  const { type, operations, objection = () => undefined } = definition;
  return {
    type,
    ids: Object.keys(operations),
    objection,
    connect(settings, context) {
      const link = definition.link(settings as ConnectionSettings<Type>, context);
      return (id, errand) => {
        const perform = operations[id];
        if (!perform) throw new Error(`A connection of type ${type} has no operation ${id}.`);
        return perform(link, errand);
      };
    },
  };
}
