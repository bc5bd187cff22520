// Receives Event Grid's change notifications for blobs. A notification only tells the source which path to check, and
// the event is made from the blob that is there. So a late, repeated or reordered notification does no harm.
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
  hookSettings: z.output<typeof eventGridSettings>,
  settings: ContainerSettings,
  context: SourceContext,
): Hook {
  const { prefix } = settings;
  async function passOnAsHints(events: IncomingEvent[]): Promise<EventReceipt[]> {
    const names = new Set(events.map((notification) => blobNamedBy(notification, settings)));
    for (const name of names) {
      if (name?.startsWith(prefix) && isAddressable(name)) await context.hint(name.slice(prefix.length));
    }
    // Event Grid drops the whole of a refused batch. So a notification about another container is refused only now that
    // the source has been told of its own paths.
    if (names.has(undefined)) throw foreignNotification(settings.container);
    return events.map(({ fields: { eventId = "" } }) => ({ eventId, correlationId: eventId, duplicate: false }));
  }
  return {
    ...createHook({ ...hookSettings, type: "webhook", maxSize: MAX_BODY_BYTES }, { ...context, accept: passOnAsHints }),
    // `read` serves trials with a sample event. For this source, the sample is a file's event and not a notification.
    read: (sample) => [{ ...sample, fields: {} }],
  };
}

/**
 * The blob's name, or undefined if the notification is not about this container. `idScope` is Event Grid's `topic` or
 * CloudEvents' `source`, and both name the storage account.
 */
function blobNamedBy({ idScope = "", fields }: IncomingEvent, settings: ContainerSettings): string | undefined {
  const [, account] = TOPIC.exec(idScope) ?? [];
  const [, container, name] = SUBJECT.exec(fields.subject ?? "") ?? [];
  const isOurs = account?.toLowerCase() === settings.account.name.toLowerCase() && container === settings.container;
  return isOurs ? name : undefined;
}

function foreignNotification(container: string): Problem {
  return new Problem({
    code: "foreign-notice",
    // Event Grid does not retry a request that was answered with 400.
    status: 400,
    problem: "This is not a notice of a blob in this source's container.",
    mend: `Subscribe to the source's storage account, for subjects that begin with /blobServices/default/containers/${container}/.`,
  });
}
