// Delta is asked for outlines alone, and a message is read whole only if it is to become an event. So a first listing
// downloads no old mail, and it does no harm that a message which was marked as read comes with hardly a field.

import { MAX_PAGE_BYTES } from "../../../clients/rest/client.ts";
import { unreadable } from "../../../clients/rest/replies.ts";
import { asName, type Json, member } from "../../../core/json.ts";
import { writeSize } from "../../../core/settings.ts";
import type { Change, Feed, Item } from "../../shared/changes/feed.ts";
import { GRAPH } from "../../shared/graph/client.ts";
import type { Mailbox } from "../client.ts";
import type { MailboxSettings } from "./settings.ts";
import { connectorShape, senderOf } from "./shape.ts";

export function mailFeed(mailbox: Mailbox, { graphUrl, user, folder, deletes }: MailboxSettings): Feed {
  function changeOf(row: Json): Change {
    const outline = outlineOf(row);
    if (member(row, "@removed") !== undefined) return { kind: "removal", id: outline.id };
    return { ...outline, complete: (known) => (known || deletes ? complete(outline) : arrival(outline)) };
  }

  /** A message that comes back is a duplicate. With `deletes`, the routes have heard that it left, so its return is news. */
  async function arrival(outline: Item): Promise<Item | undefined> {
    const whole = await complete(outline);
    return whole && { ...whole, eventId: `${whole.id}:created` };
  }

  async function complete(outline: Item): Promise<Item | undefined> {
    const read = await mailbox.message(outline.id);
    if (read.kind === "gone") return undefined;
    if (read.kind === "found") return wholeOf(read.message);
    return { ...outline, defect: `The message is larger than ${writeSize(MAX_PAGE_BYTES)} without its attachments.` };
  }

  return {
    address: [graphUrl, user, ...folder].join("/").toLowerCase(),
    async *read(cursor) {
      for await (const { rows, deltaLink } of mailbox.delta(folder, cursor)) {
        yield { changes: rows.map(changeOf), cursor: deltaLink };
      }
    },
    removal: (id) => ({ body: { id } }),
  };
}

function outlineOf(row: Json): Item {
  const text = (key: string): string | undefined => asName(member(row, key));
  const id = text("id");
  if (!id) throw unreadable(GRAPH, "a message has no id", "Check graphUrl.");
  // Exchange keeps the read state apart from the message, so the change key need not follow it.
  const stamp = `${text("changeKey") ?? ""}:${member(row, "isRead") === true ? "read" : "unread"}`;
  const modifiedAt = Date.parse(text("receivedDateTime") ?? "") || undefined;
  return { kind: "item", id, stamp, modifiedAt, body: () => ({ id }) };
}

function wholeOf(message: Json): Item {
  const outline = outlineOf(message);
  return {
    ...outline,
    version: outline.stamp,
    actor: senderOf(message)?.toLowerCase(),
    occurredAt: asName(member(message, "lastModifiedDateTime")),
    body: () => connectorShape(message),
  };
}
