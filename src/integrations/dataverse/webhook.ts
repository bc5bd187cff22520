// The `dataverse` format of the webhook source, which makes events of the messages that Dataverse posts.

import type { Concern } from "../../core/concern.ts";
import type { IncomingEvent, Trigger } from "../../core/event.ts";
import { type ProbeResult, probeResultOf } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import type { Source, SourceContext } from "../../core/source.ts";
import type { WebhookFormat } from "../webhook/hook.ts";
import { DataverseClient } from "./client.ts";
import { eventOfMessage, type RowReadResult, readDataverseMessage } from "./messages.ts";
import { deletionId, reconciledEvents, withFields, withWebhookEventIds } from "./reconcile.ts";
import { columnsToRead, type DataverseAccessSettings, SDK_MESSAGES, trackTable } from "./source.ts";

/** Dataverse waits 60 seconds for the webhook's answer and never resends after a timeout, so a read must end sooner. */
const READ_TIMEOUT_MS = 5_000;
/** Every environment has this table, so reading its definition shows that the app can sign in. */
const USERS_TABLE = "systemuser";

const TOO_SLOW = new Problem({
  code: "service-unreachable",
  problem: "Dataverse is slow, or has asked to be left alone.",
  mend: "If it lasts, check the environment's limits on requests.",
});

const NOT_CONFIGURED: RowReadResult = {
  kind: "failed",
  why: "Its row cannot be read. Give the source the environment's url and auth, under dataverse.",
};

/** With `settings`, the source reads the row of a truncated message, and can reconcile with change tracking. */
export function dataverseFormat(settings: DataverseAccessSettings | undefined, context: SourceContext): WebhookFormat {
  const reader = settings && new RowReader(settings, context);

  async function receive(trigger: Trigger): Promise<IncomingEvent[]> {
    const message = readDataverseMessage(trigger);
    const { name, table, rowId } = message;
    const isReconciled = table === settings?.reconcile?.table;
    if (rowId && isReconciled && name === SDK_MESSAGES.deleted) {
      const eventId = await deletionId(rowId, context, message.occurredAt);
      return [withFields(eventOfMessage(trigger, message), { eventId })];
    }

    const writesRow = name === SDK_MESSAGES.created || name === SDK_MESSAGES.updated;
    if (!rowId || !writesRow || !(isReconciled || message.isTruncated)) return [eventOfMessage(trigger, message)];

    const read = (await reader?.read(table, rowId)) ?? NOT_CONFIGURED;
    return isReconciled ? reconciledEvents(trigger, message, rowId, read) : [eventOfMessage(trigger, message, read)];
  }

  return {
    receive,
    read: (sample) => eventOfMessage(sample, readDataverseMessage(sample)),
    // Dataverse repeats a message after a 503, but not after a 429.
    refusal: (problem) => (problem.details.status === 429 ? new Problem({ ...problem.details, status: 503 }) : problem),
    background: settings && reader ? { ...watchAndProbe(settings, context), concerns: () => reader.concerns() } : {},
  };
}

function watchAndProbe(settings: DataverseAccessSettings, context: SourceContext): Pick<Source, "watch" | "probe"> {
  if (settings.reconcile) {
    return trackTable(settings, settings.reconcile, context, (feed) => withWebhookEventIds(feed, context));
  }
  return { probe: async (signal) => [await probeSignIn(new DataverseClient(settings, { ...context, signal }))] };
}

function probeSignIn(client: DataverseClient): Promise<ProbeResult> {
  return probeResultOf(async () => {
    await client.table(USERS_TABLE);
    return "The app can sign in to Dataverse. Its right to read a table shows only when a message of it is cut down.";
  });
}

/** Reads the row that a message is about, while Dataverse waits for the answer to that message. */
class RowReader {
  readonly #settings: DataverseAccessSettings;
  readonly #context: SourceContext;
  readonly #client: DataverseClient;
  #concern: Concern | undefined;

  constructor(settings: DataverseAccessSettings, context: SourceContext) {
    this.#settings = settings;
    this.#context = context;
    // The client is never closed: each read ends by its timeout, and an idle connection keeps no process alive.
    const { signal } = new AbortController();
    this.#client = new DataverseClient(settings, { ...context, signal, timeoutMs: READ_TIMEOUT_MS });
  }

  concerns(): Concern[] {
    return this.#concern ? [this.#concern] : [];
  }

  /** Gives a failure as a result, so that the message is stored anyway: Dataverse resends a message once at most. */
  async read(tableName: string, id: string): Promise<RowReadResult> {
    const { reconcile } = this.#settings;
    const timeout = new AbortController();
    const cancelTimeout = this.#context.clock.after(READ_TIMEOUT_MS, () => timeout.abort(TOO_SLOW));
    try {
      const table = await this.#client.table(tableName, timeout.signal);
      const columns = reconcile?.table === tableName ? columnsToRead(reconcile) : undefined;
      const row = await this.#client.row(table, id, columns, timeout.signal);
      this.#concern = undefined;
      return row ? { kind: "row", row } : { kind: "gone", why: "Its row has since been deleted." };
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.#raiseConcern(`It could not read the row of its last message. ${error.message}`);
      return { kind: "failed", why: `Its row could not be read. ${error.message}` };
    } finally {
      cancelTimeout();
    }
  }

  #raiseConcern(text: string): void {
    const { name: source, clock, log } = this.#context;
    if (this.#concern?.text !== text) log.warn({ source, detail: text }, "source degraded");
    const since = this.#concern?.since ?? clock.now();
    this.#concern = { kind: "source", id: "row", source, text, since, needsAction: true };
  }
}
