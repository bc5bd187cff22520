import { asName, type Json, type JsonObject, member } from "../../../core/json.ts";

const AS_THEY_ARE = [
  "id",
  "internetMessageId",
  "conversationId",
  "receivedDateTime",
  "subject",
  "bodyPreview",
  "importance",
  "isRead",
  "hasAttachments",
  "categories",
  "flag",
];
const RECIPIENTS = ["toRecipients", "ccRecipients", "bccRecipients", "replyTo"];
const OF_ATTACHMENTS = ["id", "name", "contentType", "size", "isInline"];

/** Graph's message as the Outlook connector's trigger gives it, so that conditions written for a flow work. */
export function connectorShape(message: Json): JsonObject {
  const body = member(message, "body");
  return {
    ...picked(message, AS_THEY_ARE),
    from: senderOf(message) ?? null,
    ...Object.fromEntries(RECIPIENTS.map((key) => [key, addressesOf(member(message, key))])),
    body: member(body, "content") ?? null,
    isHtml: member(body, "contentType") === "html",
    attachments: listOf(member(message, "attachments")).map((attachment) => picked(attachment, OF_ATTACHMENTS)),
  };
}

/** A draft may have none. */
export function senderOf(message: Json): string | undefined {
  return addressOf(member(message, "from"));
}

function addressesOf(recipients: Json | undefined): string | null {
  const addresses = listOf(recipients).flatMap((recipient) => addressOf(recipient) ?? []);
  return addresses.length > 0 ? addresses.join(";") : null;
}

function addressOf(recipient: Json | undefined): string | undefined {
  return asName(member(member(recipient, "emailAddress"), "address"));
}

function picked(from: Json, keys: string[]): JsonObject {
  return Object.fromEntries(keys.map((key) => [key, member(from, key) ?? null]));
}

function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}
