import { MAX_PAGE_BYTES } from "../../clients/rest/client.ts";
import { readODataPage } from "../../clients/rest/odata.ts";
import { bodyOf, errorCodeOf, type Fixes } from "../../clients/rest/replies.ts";
import { asName, type Json, member } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { GRAPH, type GraphClient } from "../shared/graph/client.ts";
import { type DeltaPage, readDelta } from "../shared/graph/delta.ts";
import { GraphSubscriptions } from "../shared/graph/subscriptions.ts";

const PERMISSION = "Mail.Read";
const LONGEST_SUBSCRIPTION_MINUTES = 10_080;
/** Graph knows these by name, whatever the mailbox's language. */
const WELL_KNOWN_FOLDERS = ["inbox", "archive", "sentitems", "drafts", "deleteditems", "junkemail"];
/** Any other id changes when its message is moved. */
const IMMUTABLE_IDS = 'IdType="ImmutableId"';
const PAGE_SIZE = 50;

const OUTLINE = "changeKey,isRead,receivedDateTime";
const WHOLE = [
  ...[OUTLINE, "lastModifiedDateTime", "internetMessageId", "conversationId", "subject", "bodyPreview", "body"],
  "from",
  "toRecipients",
  "ccRecipients",
  "bccRecipients",
  "replyTo",
  "importance",
  "categories",
  "flag",
  "hasAttachments",
].join(",");
const ATTACHMENTS = "attachments($select=id,name,contentType,size,isInline)";

const FIXES: Fixes = {
  403: `Give the app the application permission ${PERMISSION}, with an administrator's consent, for this mailbox.`,
  404: "Check that user names a mailbox in Exchange Online, by its sign-in name or its id.",
};

export type MessageRead = { kind: "found"; message: Json } | { kind: "gone" } | { kind: "too-large" };

/** One user's mail. A folder is given as the names that lead to it. */
export class Mailbox {
  readonly #graph: GraphClient;
  readonly #path: string;

  constructor(graph: GraphClient, user: string) {
    this.#graph = graph;
    this.#path = `/users/${encodeURIComponent(user).replace("%40", "@")}`;
  }

  /** Outlines of the messages that have changed since the link was given or, without one, of all in the folder. */
  async *delta(folder: string[], deltaLink: string | undefined): AsyncGenerator<DeltaPage> {
    const url = deltaLink ?? `${this.#pathOf(await this.#idOf(folder))}/messages/delta?$select=${OUTLINE}`;
    const headers = { prefer: `${IMMUTABLE_IDS}, odata.maxpagesize=${PAGE_SIZE}` };
    yield* readDelta(this.#graph, url, { headers, fixes: FIXES });
  }

  /** It is found in whichever folder it now lies. Its attachments come without their content. */
  async message(id: string): Promise<MessageRead> {
    const url = `${this.#path}/messages/${encodeURIComponent(id)}?$select=${WHOLE}&$expand=${ATTACHMENTS}`;
    const reply = await this.#graph.send({ url, headers: { prefer: IMMUTABLE_IDS } });
    // A 404 with another code is about the mailbox, and says nothing of the message.
    if (reply.status === 404 && errorCodeOf(reply) === "ErrorItemNotFound") return { kind: "gone" };
    if (reply.status === 200 && reply.body.length >= MAX_PAGE_BYTES) return { kind: "too-large" };
    return { kind: "found", message: bodyOf(GRAPH, reply, FIXES) };
  }

  /** Rejects with a problem unless the folder's messages can be read, with their bodies. */
  async sample(folder: string[]): Promise<void> {
    const url = `${this.#pathOf(await this.#idOf(folder))}/messages?$select=bodyPreview&$top=1`;
    readODataPage(GRAPH, await this.#graph.get(url, { fixes: FIXES }));
  }

  subscriptions(folder: string[]): GraphSubscriptions {
    return new GraphSubscriptions(this.#graph, {
      resource: async () => `${this.#path}/mailFolders('${await this.#idOf(folder)}')/messages`,
      changeType: "created,updated,deleted",
      longestMinutes: LONGEST_SUBSCRIPTION_MINUTES,
      permission: PERMISSION,
    });
  }

  async #idOf([top = "", ...below]: string[]): Promise<string> {
    const wellKnown = WELL_KNOWN_FOLDERS.find((name) => name === top.replaceAll(" ", "").toLowerCase());
    let id = wellKnown ?? (await this.#find(top, `${this.#path}/mailFolders`));
    for (const name of below) id = await this.#find(name, `${this.#pathOf(id)}/childFolders`);
    return id;
  }

  async #find(name: string, among: string): Promise<string> {
    const read = (link: string): Promise<Json> => this.#graph.get(link, { fixes: FIXES });
    for await (const { rows } of this.#graph.pages(`${among}?$select=displayName&$top=100`, read)) {
      const found = rows.find((row) => asName(member(row, "displayName"))?.toLowerCase() === name.toLowerCase());
      const id = asName(member(found, "id"));
      if (id) return id;
    }
    throw new Problem({
      code: "folder-missing",
      problem: `The mailbox has no folder "${name}" in that place.`,
      mend: "Write the folder's path from the top, as in Inbox/Invoices.",
    });
  }

  #pathOf(folderId: string): string {
    return `${this.#path}/mailFolders/${encodeURIComponent(folderId)}`;
  }
}
