import { type HttpReply, headerOf } from "../../../clients/http/exchange.ts";
import { bodyOf, checkStatus, type Fixes, unreadable } from "../../../clients/rest/replies.ts";
import type { Json } from "../../../core/json.ts";
import type { PastVersion } from "../../../core/merged-edits.ts";
import { GRAPH, type GraphClient } from "../../shared/graph/client.ts";
import { readDelta } from "../../shared/graph/delta.ts";
import { versionsAt } from "../../shared/graph/versions.ts";
import { actorOf, type DriveChange, type DriveItem, ITEM_FIELDS, readChange, readItem } from "./items.ts";

/** `changed` means that the item no longer has the eTag that was given. */
export type WriteResult = "done" | "absent" | "changed";

const grant = (permission: string) =>
  `Give the app the application permission ${permission} with an administrator's consent, or grant it the site under Sites.Selected.`;
export const READING: Fixes = { 403: grant("Files.Read.All") };
const WRITING: Fixes = { 403: grant("Files.ReadWrite.All"), 423: "It is open or checked out, and is tried again." };
const UNMET: Partial<Record<number, WriteResult>> = { 404: "absent", 412: "changed" };
const ON_CONFLICT = "@microsoft.graph.conflictBehavior";

/** A OneDrive or a document library. A method that fails rejects with a problem. */
export class Drive {
  readonly id: string;
  readonly #graph: GraphClient;
  readonly #url: string;

  constructor(graph: GraphClient, id: string) {
    this.id = id;
    this.#graph = graph;
    this.#url = `/drives/${encodeURIComponent(id)}`;
  }

  /** What has changed since the link was given or, without one, every item. Only the last page has a new link. */
  async *changes(link: string | undefined): AsyncGenerator<{ changes: DriveChange[]; link: string | undefined }> {
    const url = link ?? `${this.#url}/root/delta?$select=${ITEM_FIELDS}`;
    for await (const { rows, deltaLink } of readDelta(this.#graph, url, { fixes: READING })) {
      yield { changes: rows.map(readChange), link: deltaLink };
    }
  }

  item(id: string): Promise<DriveItem | undefined> {
    return this.#look(this.#urlOf(id));
  }

  /** The names are from the top of the drive, in any letter case. */
  itemAt(names: string[]): Promise<DriveItem | undefined> {
    return this.#look(`${this.#url}/root${names.length > 0 ? `:/${names.map(encodeURIComponent).join("/")}` : ""}`);
  }

  versions(id: string): Promise<PastVersion[]> {
    return versionsAt(this.#graph, this.#urlOf(id), actorOf);
  }

  /** A link to the content, which works for some minutes without a token. Undefined if the file is gone. */
  async downloadLink(id: string): Promise<string | undefined> {
    const reply = await this.#graph.send({ url: `${this.#urlOf(id)}/content` });
    if (reply.status === 404) return undefined;
    const link = reply.status === 302 && headerOf(reply, "location");
    if (link) return link;
    checkStatus(GRAPH, reply, READING);
    throw unreadable(GRAPH, "it has no link to the file's content", "Check that no proxy follows redirects.");
  }

  /** Puts it in the recycle bin. */
  async remove(id: string, eTag: string): Promise<WriteResult> {
    return resultOf(await this.#graph.send({ method: "DELETE", url: this.#urlOf(id), headers: { "if-match": eTag } }));
  }

  async move(id: string, eTag: string, to: { folderId: string; name: string }): Promise<WriteResult | "name-taken"> {
    const reply = await this.#graph.send({
      method: "PATCH",
      url: `${this.#urlOf(id)}?${ON_CONFLICT}=fail`,
      headers: { "if-match": eTag },
      body: { parentReference: { id: to.folderId }, name: to.name },
    });
    return reply.status === 409 ? "name-taken" : resultOf(reply);
  }

  /** Gives what is at the path, having made the folders that were missing. */
  async makeFolder(names: string[]): Promise<DriveItem> {
    const found = await this.itemAt(names);
    if (found) return found;
    const name = names.at(-1);
    if (name === undefined) throw unreadable(GRAPH, "the drive has no root", "Check that the drive is still there.");

    const parent = await this.makeFolder(names.slice(0, -1));
    const body: Json = { name, folder: {}, [ON_CONFLICT]: "fail" };
    const reply = await this.#graph.send({ method: "POST", url: `${this.#urlOf(parent.id)}/children`, body });
    const madeMeanwhile = reply.status === 409 ? await this.itemAt(names) : undefined;
    return madeMeanwhile ?? readItem(bodyOf(GRAPH, reply, WRITING));
  }

  async #look(url: string): Promise<DriveItem | undefined> {
    const reply = await this.#graph.send({ url: `${url}?$select=${ITEM_FIELDS}` });
    return reply.status === 404 ? undefined : readItem(bodyOf(GRAPH, reply, READING));
  }

  #urlOf(id: string): string {
    return `${this.#url}/items/${encodeURIComponent(id)}`;
  }
}

function resultOf(reply: HttpReply): WriteResult {
  const unmet = UNMET[reply.status];
  if (!unmet) checkStatus(GRAPH, reply, WRITING);
  return unmet ?? "done";
}
