import { z } from "zod";
import { changeKeys } from "../../shared/changes/settings.ts";
import { graphKeys } from "../../shared/graph/settings.ts";
import { noticeKeys } from "../../shared/subscriptions/subscribed.ts";

const user = z
  .string()
  .trim()
  .regex(
    /^([^\s@<>:]+@[^\s@<>]+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/i,
    "This is not a user. Write a sign-in name such as orders@contoso.com, or the user's id.",
  );

const folder = z
  .string()
  .regex(/[^\s/]/, "This is empty. Write a folder such as Inbox/Invoices.")
  .transform((path) => path.split("/").flatMap((name) => name.trim() || []));

export const mailboxSettings = z.strictObject({
  type: z.literal("mailbox").describe("Makes an event of each message that arrives in a folder of an Outlook mailbox."),
  user: user.describe("Whose mailbox it is: a sign-in name or an id. A shared mailbox will do."),
  folder: folder.prefault("Inbox").describe("The folder's path from the top. Its subfolders are not included."),
  updates: z.boolean().default(false).describe("Whether a change to a message, such as being read, becomes an event."),
  ...changeKeys({ every: "1m", start: "now", deletes: false }),
  ...noticeKeys,
  ...graphKeys,
});

export type MailboxSettings = z.output<typeof mailboxSettings>;
