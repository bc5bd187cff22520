import type { IncomingEvent, Trigger } from "../../../../core/event.ts";
import { Problem } from "../../../../core/problem.ts";
import type { Source, SourceContext } from "../../../../core/source.ts";
import type { Watch } from "../../../../core/watch.ts";
import { followFeed } from "../../../shared/changes/follow.ts";
import { Health } from "../../../shared/health.ts";
import type { Format } from "../../../webhook/format.ts";
import { DataverseClient } from "../../client/client.ts";
import { SDK_MESSAGES } from "../body.ts";
import { tableFeed } from "../feed.ts";
import { trySigningIn, tryTracking } from "../probe.ts";
import { deletionId, reconciling } from "../reconcile.ts";
import type { ReadBackSettings } from "../settings.ts";
import { eventOf, type Reading, reconciledEvents, withFields, writesRow } from "./events.ts";
import { readMessage } from "./message.ts";
import { RowReader } from "./row-reader.ts";

const NO_READER: Reading = {
  kind: "failed",
  why: "Its row cannot be read. Give the source the environment's url and auth, under dataverse.",
};

/** The messages of a Dataverse webhook. With `settings`, it can also read the environment. */
export function dataverseFormat(settings: ReadBackSettings | undefined, context: SourceContext): Format {
  const reader = settings && new RowReader(settings, context);

  async function receive(trigger: Trigger): Promise<IncomingEvent[]> {
    const message = readMessage(trigger);
    const { table, rowId } = message;
    const isReconciled = table === settings?.reconcile?.table;
    if (rowId && isReconciled && message.name === SDK_MESSAGES.deleted) {
      return [withFields(eventOf(trigger, message), { eventId: await deletionId(rowId, context, message.occurredAt) })];
    }
    if (!rowId || !writesRow(message) || !(isReconciled || message.isCutDown)) return [eventOf(trigger, message)];

    const reading = (await reader?.read(table, rowId)) ?? NO_READER;
    return isReconciled ? reconciledEvents(trigger, message, rowId, reading) : [eventOf(trigger, message, reading)];
  }

  return {
    receive,
    read: (sample) => eventOf(sample, readMessage(sample)),
    refusal: repeatable,
    behind: settings && reader ? { ...readingBack(settings, context), concerns: () => reader.concerns() } : {},
  };
}

function readingBack(settings: ReadBackSettings, context: SourceContext): Pick<Source, "watch" | "probe"> {
  const { url, reconcile } = settings;
  const connect = (signal: AbortSignal) => new DataverseClient(settings, { ...context, signal });
  if (!reconcile) return { probe: async (signal) => [await trySigningIn(connect(signal))] };
  return {
    async watch(watch: Watch) {
      const health = await Health.begin(context, watch);
      const feed = reconciling(tableFeed(connect(watch.signal), url, reconcile), context);
      await followFeed(feed, reconcile, { watch, health, clock: context.clock });
    },
    probe: async (signal) => [await tryTracking(connect(signal), reconcile)],
  };
}

/** Dataverse repeats a message after a 503, and nothing after a 429. */
function repeatable(problem: Problem): Problem {
  return problem.details.status === 429 ? new Problem({ ...problem.details, status: 503 }) : problem;
}
