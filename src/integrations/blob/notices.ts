// Event Grid's notices of changed blobs. A notice only says which path to look at, and the event is made from what is
// found there. So a notice that is late, repeated or out of order does no harm.
import { z } from "zod";
import type { EventReceipt, IncomingEvent } from "../../core/event.ts";
import { Problem } from "../../core/problem.ts";
import type { Hook, SourceContext } from "../../core/source.ts";
import { authSettings } from "../webhook/auth/settings.ts";
import { createHook } from "../webhook/hook.ts";
import { webhookSettings } from "../webhook/settings.ts";
import { type ContainerSettings, isAddressable } from "./settings.ts";

/** Event Grid sends at most 1MB at a time. */
const MAX_BODY_BYTES = 2 * 2 ** 20;
const TOPIC = /\/providers\/Microsoft\.Storage\/storageAccounts\/([^/]+)$/i;
const SUBJECT = /^\/blobServices\/default\/containers\/([^/]+)\/blobs\/(.*)$/s;

export const eventGridSettings = z.strictObject({
  auth: authSettings
    .refine(({ type }) => type === "token" || type === "jwt", "Event Grid proves itself by token or jwt. Choose one.")
    .describe("How Event Grid proves who it is: token or jwt."),
  allow: webhookSettings.shape.allow,
  handshake: webhookSettings.shape.handshake,
});

export function eventGridHook(
  notices: z.output<typeof eventGridSettings>,
  settings: ContainerSettings,
  context: SourceContext,
): Hook {
  const { prefix } = settings;
  async function passOnAsHints(events: IncomingEvent[]): Promise<EventReceipt[]> {
    const names = new Set(events.map((notice) => blobNamedBy(notice, settings)));
    for (const name of names) {
      if (name?.startsWith(prefix) && isAddressable(name)) await context.hint(name.slice(prefix.length));
    }
    // Refused only after the hints have been passed on, since Event Grid drops the whole of a refused batch.
    if (names.has(undefined)) throw foreignNotice(settings.container);
    return events.map(({ fields: { eventId = "" } }) => ({ eventId, correlationId: eventId, duplicate: false }));
  }
  return {
    ...createHook({ ...notices, type: "webhook", maxSize: MAX_BODY_BYTES }, { ...context, accept: passOnAsHints }),
    // A notice never becomes an event, so a sample that is tried on this source is read as a file's description.
    read: (sample) => [{ ...sample, fields: {} }],
  };
}

/**
 * Undefined unless the notice is about a blob of this container. `idScope` names the storage account, both in Event
 * Grid's own schema and in CloudEvents.
 */
function blobNamedBy({ idScope = "", fields }: IncomingEvent, settings: ContainerSettings): string | undefined {
  const [, account] = TOPIC.exec(idScope) ?? [];
  const [, container, name] = SUBJECT.exec(fields.subject ?? "") ?? [];
  const isOurs = account?.toLowerCase() === settings.account.name.toLowerCase() && container === settings.container;
  return isOurs ? name : undefined;
}

function foreignNotice(container: string): Problem {
  return new Problem({
    code: "foreign-notice",
    // Event Grid does not retry a request that was answered with 400.
    status: 400,
    problem: "This is not a notice of a blob in this source's container.",
    mend: `Subscribe to the source's storage account, for subjects that begin with /blobServices/default/containers/${container}/.`,
  });
}
